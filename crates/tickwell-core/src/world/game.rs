//! What a game implements.

use alloc::vec::Vec;
use core::time::Duration;

use super::{Context, FrameContext, Tick};
use crate::failure::Failure;
use crate::input::{Event, Input};
use crate::replay::{Fields, Seeking};
use crate::stats::Report;
use crate::time::GameInstant;

/// A game's state and rules. Every hook is optional.
///
/// Keep the simulation in [`tick`](Self::tick) and in timers on game time. It is then the same at
/// any frame rate.
#[allow(unused_variables)]
pub trait Game: Sized + 'static {
    /// Runs once, before the first frame: the place to start timers and tasks.
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        Ok(())
    }

    /// Sees each event before any tick does. Return true to keep it from the ticks, as a menu does
    /// with the press that it acts on; the frame still sees it. Releases cannot be kept back.
    ///
    /// The ticks that end before the event's moment have usually run by then. A pause made here
    /// takes effect at the event's own moment. Claiming
    /// [`Event::CloseRequested`] refuses to close the window.
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        false
    }

    /// Implement this in place of [`claim`](Self::claim) to ask about the input as it is just after
    /// the event: where the [pointer](Input::pointer) is, which [window](Input::window) the event
    /// is from, or which [chord](crate::Bindings::chord_pressed_by) it completes.
    fn claim_with_input(&mut self, event: &Event, input: &Input, cx: &mut Context<Self>) -> bool {
        self.claim(event, cx)
    }

    /// Runs before each tick and its timers, while the game is between two states: the place to
    /// [save](Context::make_save), load, take [snapshots](Context::snapshot) and
    /// [rewind](crate::History). `input` is the coming tick's.
    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        Ok(())
    }

    /// Advances the game by one fixed step.
    fn tick(&mut self, tick: &mut Tick<Self>) {}

    /// Runs once in every frame, after its ticks, and also while the game is paused: the place for
    /// menus, the camera and variable-step work.
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        frame.state.has_frame_hook = false;
    }

    /// For an engine whose own schedule has the ticks in the middle of it. Every host calls this first
    /// in a frame, and so do the harness and check mode. They then run the phases that it has left.
    ///
    /// It is not called where the host has begun the frame itself. If it begins one, a replay plays one
    /// recorded frame in each of the host's.
    fn run_phases(phases: &mut dyn Phases<Self>) {}

    /// Runs once when the loop ends, also after a failure, provided that `start` succeeded.
    fn exit(&mut self, cx: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        Ok(())
    }

    /// A hash of the state, such as [`checksum`](crate::checksum) gives. With one, a replay finds
    /// the first tick at which it goes wrong.
    fn checksum(&self) -> Option<u64> {
        None
    }

    /// The state by name, as [`Fields::of`] gives it. Check mode and `tickwell replay diff` can
    /// then say which field differs.
    fn state_fields(&self) -> Option<Fields> {
        None
    }

    /// Lets a replay go back, and a search for bugs branch quickly. It is asked before `start`.
    fn seeking(&self) -> Option<Seeking<Self>> {
        None
    }

    /// All of the state that any hook changes, in any format. With this and
    /// [`load_state`](Self::load_state), a [rolling recording](crate::host::RollingJournal) can
    /// begin in the middle of a run. The game's tasks must be those that a
    /// [save](Context::make_save) can hold.
    fn save_state(&self) -> Option<Vec<u8>> {
        None
    }

    /// Takes on a state that [`save_state`](Self::save_state) gave. The start hook has run.
    fn load_state(&mut self, state: &[u8]) -> Result<(), Failure> {
        Err("the game has no `load_state`".into())
    }

    /// What recordings call this game. One of another name is refused. The default is the name of
    /// the type, so give this before you rename that.
    fn name(&self) -> &str {
        let path = core::any::type_name::<Self>();
        path.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(path)
    }

    /// The game's version, for recordings. A replay of another version is tried, with a warning.
    fn version(&self) -> Option<&str> {
        None
    }
}

/// A frame of the [`Loop`](crate::host::Loop), as [`Game::run_phases`] runs it.
///
/// What it tells is recorded, so a game may depend on it.
pub trait Phases<G>: Sealed {
    /// See [`Loop::begin_frame`](crate::host::Loop::begin_frame).
    fn begin_frame(&mut self) -> bool;

    /// See [`Loop::run_tick`](crate::host::Loop::run_tick).
    fn run_tick(&mut self) -> bool;

    /// The game. A replay is exact only if it changes the game in the same way.
    fn game_mut(&mut self) -> &mut G;

    /// The number of the frame that has begun. It comes again if a replay stops between two ticks.
    fn frame_number(&self) -> u64;

    /// That frame's [`smoothed_delta`](FrameContext::smoothed_delta).
    fn smoothed_delta(&self) -> Duration;

    /// How far game time has come, with what the frame's ticks have yet to run. With
    /// [`Delivery::NextTick`](crate::Delivery::NextTick) it is at the frame's end from the beginning.
    fn game_time(&self) -> GameInstant;
}

pub trait Sealed {}
