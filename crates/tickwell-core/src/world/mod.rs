//! The deterministic half of the loop: given a frame's record, it always does the same.
//!
//! A [`World`] holds no clock, thread or file, and shares nothing with the loop that runs it. The
//! door and the meter are lent to it for one call, and the loop collects what it asks for afterwards.

mod arrivals;
mod context;
mod game;
mod guess;
mod input;
mod keyframe;
mod states;
mod ticks;

use core::time::Duration;

pub(crate) use self::context::{
    Budget, Copier, Extent, JobId, Jobs, Lifecycle, Moment, Phase, Picture, Played, RecordedValues,
    Spent, State, WorkerResult, describe_result,
};
pub use self::context::{
    Context, Due, FrameContext, FrameTask, MouseMode, Rumble, SnapshotError, TaskId, Tick,
    Unrecorded, Wishes,
};
pub(crate) use self::game::Sealed;
pub use self::game::{Game, Phases};
pub(crate) use self::guess::Guess;
pub(crate) use self::input::InputViews;
pub use self::states::{Flow, States};
pub(crate) use self::ticks::{CatchUp, TickOutcome};
use crate::failure::Failure;
use crate::replay::{Door, Header};
use crate::settings::Settings;
use crate::stats::{AccountId, Meter, Report};
use crate::time::Shift;

/// What the loop lends the world for one call.
pub(crate) struct Outside<'a> {
    pub door: &'a mut Door,
    pub meter: &'a mut Meter,
    /// Gives the result of a worker that the loop has started.
    pub join: &'a mut dyn FnMut(JobId) -> WorkerResult,
}

/// A running game, as one value.
pub(crate) struct World<G> {
    pub game: G,
    pub cx: Context<G>,
    pub input: InputViews,
    /// Whether the last frame left ticks owed, for this one to try.
    is_behind: bool,
    /// Whether game time last moved by a manual step, whose result should be drawn as it is.
    pub was_stepped: bool,
}

impl<G: Game> World<G> {
    pub fn new(game: G, header: Header, settings: &Settings, values: RecordedValues) -> Self {
        Self {
            cx: Context::new(game.name(), State::new(header, settings), values),
            game,
            input: InputViews::new(header.delivery),
            is_behind: false,
            was_stepped: false,
        }
    }

    /// An exact copy, between two frames. There is none while a task has state of its own.
    pub fn try_clone(&self, clone: fn(&G) -> G) -> Option<Self> {
        let cx = self.cx.try_clone()?;
        Some(Self { game: clone(&self.game), cx, input: self.input.clone(), ..*self })
    }

    pub fn start(&mut self) -> Result<(), Failure> {
        let started = self.game.start(&mut self.cx);
        self.cx.closures.end_start_hook();
        self.follow_jump();
        started
    }

    /// After a hook that may have made game time jump. Returns the jump, if it did.
    #[inline]
    pub fn follow_jump(&mut self) -> Option<Shift> {
        self.cx.state.shift.take().inspect(|shift| self.input.follow(*shift))
    }

    pub fn exit(&mut self, report: &Report) -> Result<(), Failure> {
        self.cx.state.phase = Phase::Exit;
        self.game.exit(&mut self.cx, report)
    }

    /// Runs the frame hook, the real-time timers, jobs' results and the frame tasks.
    #[inline]
    pub fn run_frame(
        &mut self,
        catch_up_limit: Duration,
        budget: impl FnOnce() -> Budget,
        door: &mut Door,
        meter: &mut Meter,
    ) -> Spent {
        self.cx.state.enter_frame(door.record.forecast);
        let was_typing = self.cx.state.wishes.text_entry;
        let mut frame = FrameContext::new(&mut self.cx, &self.input.frame, &self.input.unclaimed);
        meter.announce(AccountId::FRAME);
        self.game.frame(&mut frame);
        meter.charge(AccountId::FRAME);
        let spent = frame.run_tasks(&mut self.game, catch_up_limit, budget, door, meter);
        if self.cx.state.wishes.text_entry && !was_typing {
            let events = self.input.frame.events().iter();
            self.input.text_opener = input::first_press(events.map(|timed| &timed.event));
        }
        self.follow_jump();
        spent
    }

    /// For a loop at rest: the real time from the last frame until there is something to do.
    pub fn next_work(&self) -> Option<Duration> {
        let Context { state, scheduler, .. } = &self.cx;
        let tick_wanted = !self.input.queue.is_empty()
            || state.messages.wait_for_a_tick()
            || state.stands_still();
        let on_game_time = state.clock.is_running().then(|| {
            let due =
                if tick_wanted { state.clock.now() } else { scheduler.next_on_game_time()? };
            state.clock.until(due.max(state.steps.next_end()))
        });
        let on_real_time = scheduler.next_on_real_time().map(|due| due - state.frame.real_now);
        [on_game_time.flatten(), on_real_time].into_iter().flatten().min()
    }
}
