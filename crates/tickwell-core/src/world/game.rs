//! What a game implements.

use core::time::Duration;

use super::{Context, FrameContext, Tick};
use crate::failure::Failure;
use crate::input::{Event, Input};
use crate::state::State;
use crate::stats::Report;
use crate::time::GameInstant;

/// A game's state and rules. Every hook is optional.
///
/// Keep the simulation in [`tick`](Self::tick) and in timers on game time. It is then the same at
/// any frame rate.
#[allow(unused_variables)]
pub trait Game: Sized + 'static {
    /// Says what the game's state is, so that the loop can save, rewind, check and seek it. By default
    /// there is none.
    const STATE: State<Self> = State::NONE;

    /// Marks a game whose one job is to play a [`Rollback`](crate::host::Rollback) in step with other
    /// machines, as the `Match` of the crate `tickwell-online` does. No other game should set it.
    ///
    /// Nothing then pauses the loop or changes its speed, not even a hidden window. Its recording, its
    /// count of ticks and its [fields](crate::host::Loop::fields) are those of the match.
    const IS_ONLINE: bool = false;

    /// Runs once, before the first frame: the place to start timers and tasks.
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        Ok(())
    }

    /// Sees each event before any tick does. Return true to keep it from the ticks, as a menu does
    /// with the press that it acts on; the frame still sees it. Releases cannot be kept back.
    ///
    /// While a press that it has taken stays down, it is asked again before each tick, with
    /// [`Event::Held`], or for a finger with a move to the same place. A menu that takes every event
    /// takes those too. Once it has closed, the ticks find the button held. The last one that was
    /// pressed counts as having closed it, and stays hidden, if that was within a quarter of a second.
    ///
    /// The ticks that end before the event's moment have usually run by then. A pause made here
    /// takes effect at the event's own moment. Claiming
    /// [`Event::CloseRequested`] refuses to close the window. [`Context::event_input`] says what else
    /// is held, and where the pointer is.
    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        false
    }

    /// Runs before each tick and its timers. `input` is the coming tick's. A [load](Context::load_save) or a
    /// [rewind](Context::rewind) that is asked for here comes before that tick, and not after it.
    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        Ok(())
    }

    /// Advances the game by one fixed step.
    fn tick(&mut self, tick: &mut Tick<Self>) {}

    /// Runs once in every frame, after its ticks, and also while the game is paused: the place for
    /// menus, the camera and variable-step work.
    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        frame.keep_prediction();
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

    /// A hash of the state, such as [`checksum`](crate::checksum) gives, in place of the one that
    /// follows from [`STATE`](Self::STATE). A replay finds the first tick at which it differs.
    fn checksum(&self) -> Option<u64> {
        None
    }

    /// What recordings and saves call this game. One of another name is refused. The default is the name of
    /// the type, so give this before you rename that.
    fn name(&self) -> &str {
        let path = core::any::type_name::<Self>();
        path.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(path)
    }

    /// The game's version, for recordings and saves. A replay of another version is tried, with a
    /// warning. A save of another is loaded as after a change of the state's [version](State::version).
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

    /// Runs `hook` between two phases of the frame that has begun, as if it were one of the game's.
    fn run_hook(&mut self, hook: &mut dyn FnMut(&mut G, &mut Context<G>));

    /// For an engine that counts its own steps and keeps its own view of the input. Shows all of the
    /// frame's events to [`Game::claim`], and returns the game time that the frame has added. No tick
    /// is then owed, and none gets those events. Game time goes on with each
    /// [`force_tick`](Self::force_tick).
    fn take_time(&mut self) -> Duration;

    /// Runs a tick whether or not it is due.
    fn force_tick(&mut self) -> TickOutcome;

    /// Reports game time that the engine has given up in this frame.
    fn note_dropped(&mut self, span: Duration);
}

/// What came of asking for a frame's next tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TickOutcome {
    /// The tick has run, or a rewind or a hit-stop has taken its place.
    Ran,
    /// The frame has no more ticks.
    NoneLeft,
    /// The frame has another, but a replay stops before it, and goes on with this frame later.
    HeldBack,
}

pub trait Sealed {}
