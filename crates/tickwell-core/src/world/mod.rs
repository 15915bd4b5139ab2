//! The deterministic half of the loop: given a frame's record, it always does the same.
//!
//! A [`World`] holds no clock, thread or file, and shares nothing with the loop that runs it. The
//! door and the meter are lent to it for one call, and the loop collects what it asks for afterwards.

mod context;
mod game;
mod input;
mod states;
mod ticks;

use core::time::Duration;

pub(crate) use self::context::{
    Budget, FrameTime, JobId, Jobs, Lifecycle, Phase, RecordedValues, Spent, State, WorkerResult,
    describe_result,
};
pub use self::context::{
    Context, Due, FrameContext, FrameTask, MouseMode, Rumble, TaskId, Tick, Unrecorded, Wishes,
};
pub use self::game::Game;
pub(crate) use self::input::InputViews;
pub use self::states::{Flow, States};
pub(crate) use self::ticks::{CatchUp, TickOutcome};
use crate::failure::Failure;
use crate::input::Event;
use crate::message::Envelope;
use crate::replay::{Arrival, Door, FrameRecord, Header};
use crate::settings::Settings;
use crate::stats::{AccountId, Meter, Report};
use crate::time::GameInstant;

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
            game,
            cx: Context::new(State::new(header, settings), values),
            input: InputViews { delivery: header.delivery, ..InputViews::default() },
            is_behind: false,
            was_stepped: false,
        }
    }

    pub fn start(&mut self) -> Result<(), Failure> {
        self.game.start(&mut self.cx)
    }

    pub fn exit(&mut self, report: &Report) -> Result<(), Failure> {
        self.cx.state.phase = Phase::Exit;
        self.game.exit(&mut self.cx, report)
    }

    /// Advances game time over the frame's interval, taking each arrival at its own moment.
    /// `join` gives the result of a worker that has been started outside.
    #[inline]
    pub fn advance(
        &mut self,
        record: &FrameRecord,
        join: &mut dyn FnMut(JobId) -> WorkerResult,
    ) -> CatchUp {
        let state = &mut self.cx.state;
        state.frame.number += 1;
        state.frame.real_now += record.gap;
        state.frame.raw_delta = record.gap;
        state.frame.smoothed_delta = record.paced;
        state.pacing.frame_requested = false;
        state.clock.begin_frame(record.allowance);
        // Rumbles that the start hook asked for belong to the first frame.
        if state.frame.number > 1 {
            state.wishes.rumbles.clear();
        }
        self.cx.scheduler.begin_frame(state.frame.real_now);
        self.input.begin_frame(record.gap);

        let mut reached = Duration::ZERO;
        for (at, arrival) in &record.arrivals {
            let within = (*at).min(record.paced).max(reached);
            self.run_clock(within - reached);
            reached = within;
            let game_time = self.cx.state.clock.after(at.saturating_sub(within));
            self.admit(*at, game_time, arrival, join);
        }
        self.run_clock(record.paced - reached);

        let state = &mut self.cx.state;
        state.clock.plan_slew(record.paced.min(record.allowance));
        if record.idle {
            state.steps.skip_idle_ticks(state.clock.now());
        }
        self.begin_ticks()
    }

    #[inline]
    fn run_clock(&mut self, real: Duration) {
        let clock = &mut self.cx.state.clock;
        if clock.is_running() {
            self.input.queue.resume(clock.now());
            clock.run(real);
            self.was_stepped = false;
        }
    }

    fn admit(
        &mut self,
        at: Duration,
        game_time: GameInstant,
        arrival: &Arrival,
        join: &mut dyn FnMut(JobId) -> WorkerResult,
    ) {
        let state = &mut self.cx.state;
        let jobs = &mut self.cx.scheduler.jobs;
        match arrival {
            Arrival::Input(event) => self.admit_event(at, game_time, event),
            // A live loop refuses messages well before this.
            Arrival::Message(_) if state.messages.len() > 2 * Envelope::MAX_WAITING => {
                self.cx.fail("the recording holds more messages than the game takes");
            }
            Arrival::Message(envelope) => state.messages.push(game_time, envelope.clone()),
            Arrival::Command(command) => state.obey(*command),
            Arrival::Suspended(suspended) => state.clock.suspended = *suspended,
            Arrival::Nudge(nanos) => state.clock.nudge = *nanos,
            Arrival::Load(load) => state.load = *load,
            Arrival::Progress(id, share) => jobs.admit_progress(*id, *share),
            Arrival::Returned(id, returned) => jobs.admit_result(*id, returned, join),
        }
    }

    fn admit_event(&mut self, at: Duration, game_time: GameInstant, event: &Event) {
        self.input.frame.apply(at, event.clone());
        let state = &mut self.cx.state;
        let in_play = state.clock.is_running();
        if let Event::Fullscreen(on) = *event {
            state.wishes.follow_fullscreen(on);
        }
        state.enter(Phase::Claim { at: game_time }, state.clock.now());
        let claimed = self.game.claim(event, &mut self.cx);
        match event {
            Event::CloseRequested if claimed => {}
            Event::CloseRequested => self.cx.state.end(Lifecycle::Closing),
            _ => self.input.route(event, claimed, at, in_play.then_some(game_time)),
        }
    }

    /// Runs the frame hook, the real-time timers, jobs' results and the frame tasks.
    #[inline]
    pub fn run_frame(
        &mut self,
        budget: impl FnOnce() -> Budget,
        door: &mut Door,
        meter: &mut Meter,
    ) -> Spent {
        self.cx.state.enter_frame(door.record.forecast);
        let mut frame = FrameContext::new(&mut self.cx, &self.input.frame, &self.input.unclaimed);
        meter.announce(AccountId::FRAME);
        self.game.frame(&mut frame);
        meter.charge(AccountId::FRAME);
        frame.run_tasks(&mut self.game, budget, door, meter)
    }

    /// For a loop at rest: the real time from the last frame until there is something to do.
    pub fn next_work(&self) -> Option<Duration> {
        let Context { state, scheduler, .. } = &self.cx;
        let tick_wanted = !self.input.queue.is_empty() || state.messages.wait_for_a_tick();
        let on_game_time = state.clock.is_running().then(|| {
            let due =
                if tick_wanted { state.clock.now() } else { scheduler.next_on_game_time()? };
            state.clock.until(due.max(state.steps.next_end()))
        });
        let on_real_time = scheduler.next_on_real_time().map(|due| due - state.frame.real_now);
        [on_game_time.flatten(), on_real_time].into_iter().flatten().min()
    }
}
