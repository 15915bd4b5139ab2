//! The deterministic half of the loop: given a frame's record, it always does the same.
//!
//! A [`World`] holds no clock or thread, and reaches the player's saves only as recorded values. The
//! door and the meter are lent to it for one call, and the loop collects what it asks for afterwards.

mod arrivals;
mod checksums;
mod context;
mod copy;
mod game;
mod guess;
mod input;
mod keyframe;
mod loading;
mod rewinding;
mod save_text;
mod saving;
mod states;
mod store;
mod ticks;
mod withheld;

use core::time::Duration;

pub(crate) use self::context::{
    Budget, Closure, ClosureId, Copier, Extent, JobId, Jobs, Lifecycle, LoopState, Moment,
    OnlineRun, Phase, Picture, Played, Provenance, RecordedValues, Spent, WorkerResult,
    describe_result, mask_save,
};
pub use self::context::{
    Context, Due, FrameContext, FrameTask, LostJob, MouseMode, Request, Rumble, TaskId, Tick,
    Unrecorded, Wishes,
};
pub(crate) use self::copy::{GameCopy, WorldCopy};
pub(crate) use self::game::Sealed;
pub use self::game::TickOutcome;
pub use self::game::{Game, Phases};
pub(crate) use self::guess::Guess;
pub(crate) use self::input::InputViews;
pub use self::save_text::SaveText;
pub use self::states::{Flow, States};
use self::store::Store;
pub(crate) use self::ticks::CatchUp;
use crate::failure::Failure;
use crate::replay::{Door, Header, TickSum};
use crate::saves::Saves;
use crate::settings::Settings;
use crate::state::History;
use crate::stats::{AccountId, Meter};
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
    pub store: Store<G>,

    /// The last checksum of the random numbers that was recorded.
    last_random_sum: Option<TickSum>,
    /// Whether the last frame left ticks owed, for this one to try.
    is_behind: bool,
    /// Whether game time last moved by a manual step, whose result should be drawn as it is.
    pub was_stepped: bool,
}

impl<G: Game> World<G> {
    /// Where this is tested, no code for saving or rewinding is generated for a game without a state.
    pub const HAS_STATE: bool = G::STATE.can_be_saved();

    pub fn new(
        game: G,
        header: Header,
        settings: &Settings,
        values: RecordedValues,
        mut saves: Saves,
    ) -> Self {
        let mut cx = Context::new(game.name(), Self::first_state(header, settings), values);
        if Self::HAS_STATE && (settings.look_ahead || settings.run_ahead > 0) {
            cx.copier = Some(G::STATE.cloner.map_or(Copier::Declaration, Copier::Cloner));
        }
        saves.may_write = !cx.is_replaying();
        Self {
            cx,

            game,
            input: InputViews::new(header.delivery),
            store: Store::new(saves),
            last_random_sum: None,
            is_behind: false,
            was_stepped: false,
        }
    }

    /// A world whose ticks are run from outside, one by one. It keeps no history, and saves to memory.
    pub fn without_frames(game: G, settings: &Settings) -> Self {
        let mut world =
            Self::new(game, settings.header(), settings, RecordedValues::LIVE, Saves::default());
        world.store.history = History::new(Duration::ZERO);
        world
    }

    fn first_state(header: Header, settings: &Settings) -> LoopState {
        let mut state = LoopState::new(header, settings);
        state.pacing.look_ahead &= Self::HAS_STATE;
        state
    }

    /// Forgets all but the game and the effects that wait, so that the game can be started again.
    pub fn reset(&mut self, header: Header, settings: &Settings, values: RecordedValues) {
        let mut cx = Context::new(&self.cx.game_name, Self::first_state(header, settings), values);
        cx.effects = core::mem::take(&mut self.cx.effects);
        cx.copier = self.cx.copier;
        self.cx = cx;
        self.input = InputViews::new(header.delivery);
        self.store = Store::new(self.store.saves.for_new_run());
        (self.is_behind, self.was_stepped) = (false, false);
    }

    pub fn start(&mut self) -> Result<(), Failure> {
        if Self::HAS_STATE {
            self.cx.begin_start_hook();
        }
        self.game.start(&mut self.cx)?;
        if Self::HAS_STATE {
            self.cx.end_start_hook();
        }
        let jobs = &mut self.cx.scheduler.jobs;
        jobs.last_of_start = jobs.last_id();
        self.grant_requests();
        self.follow_jump();
        Ok(())
    }

    /// After a hook that may have made game time jump. Returns the jump, if it did.
    #[inline]
    pub fn follow_jump(&mut self) -> Option<Shift> {
        self.cx.state.flow.shift.take().inspect(|shift| self.input.follow(*shift))
    }

    pub fn exit(&mut self, meter: &mut Meter) -> Result<(), Failure> {
        self.cx.state.phase = Phase::Exit;
        self.wait_for_saves();
        let outcome = self.game.exit(&mut self.cx, &meter.report);
        // A save cannot be made in the middle of a tick, and there is no later frame to end that one.
        if !self.cx.requests.is_empty()
            && let Some(span) = self.cx.state.unfinished_tick.take()
        {
            self.run_tick(span, meter, |_| false);
        }
        self.grant_requests();
        self.wait_for_saves();
        outcome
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
        self.cx.change_sides();
        self.cx.state.enter_frame(door.record.forecast);
        if self.cx.state.is_match {
            self.fire_players_timers(meter);
        }
        let was_typing = self.cx.state.wishes.text_entry;
        self.cx.fresh_presses = self.input.presses.of_frame();
        self.cx.state.pacing.keeps_prediction = false;
        let mut frame = FrameContext::new(&mut self.cx, &self.input.frame, &self.input.unclaimed);
        meter.announce(AccountId::FRAME);
        self.game.frame(&mut frame);
        self.grant_requests();
        meter.charge(AccountId::FRAME);
        let mut frame = FrameContext::new(&mut self.cx, &self.input.frame, &self.input.unclaimed);
        let spent = frame.run_tasks(&mut self.game, catch_up_limit, budget, door, meter);
        self.grant_requests();
        if self.cx.state.wishes.text_entry && !was_typing {
            let events = self.input.frame.events().iter();
            self.input.text_opener = input::first_press(events.map(|timed| &timed.event));
        }
        self.follow_jump();
        self.cx.change_sides();
        spent
    }

    /// On the player's side of a match, moves time on, and fires the timers on game time as a frame begins.
    pub fn fire_players_timers(&mut self, meter: &mut Meter) {
        let Context { state, scheduler, .. } = &mut self.cx;
        scheduler.begin_frame(state.frame.real_now);
        scheduler.begin_tick(state.steps.last_end());
        let span = state.steps.peek();
        let mut tick = Tick { cx: &mut self.cx, input: &self.input.tick, span };
        tick.fire_timers(&mut self.game, meter, |_| false);
    }

    /// For a loop at rest: the real time from the last frame until there is something to do.
    pub fn next_work(&self) -> Option<Duration> {
        let Context { state, scheduler, .. } = &self.cx;
        let tick_wanted = !self.input.queue.is_empty()
            || state.messages.wait_for_a_tick()
            || state.flow.stands_still();
        let on_game_time = state.clock.is_running().then(|| {
            let due =
                if tick_wanted { state.clock.now() } else { scheduler.next_on_game_time()? };
            state.clock.until(due.max(state.steps.next_end()))
        });
        let on_real_time = scheduler.next_on_real_time().map(|due| due - state.frame.real_now);
        [on_game_time.flatten(), on_real_time].into_iter().flatten().min()
    }
}
