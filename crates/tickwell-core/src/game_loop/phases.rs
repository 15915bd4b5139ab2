//! The public ways to run a frame: all at once, or a phase at a time.

use core::time::Duration;

use super::open_frame::{FrameProgress, OpenFrame, Stage};
use super::source::Source;
use super::{Loop, run_hooks};
use crate::draw::Frame;
use crate::stats::{AccountId, FrameReport};
use crate::time::GameInstant;
use crate::world::{Context, Game, Outside, Phases, Sealed, TickOutcome};

impl<G: Game> Loop<G> {
    /// Runs one frame: time, ticks, the frame hook, tasks, and then `draw`. If some of its phases
    /// have been [called one by one](Self::begin_frame), this runs the rest.
    ///
    /// A replay runs as many recorded frames as are due, draws once, and reports on the last.
    pub fn frame(&mut self, draw: impl FnOnce(&G, &Frame)) -> FrameReport {
        if matches!(self.progress, FrameProgress::BetweenFrames) {
            G::run_phases(self);
        }
        let mut open = None;
        self.run_up_to_drawing(&mut open);
        if open.is_some() {
            self.meter.announce(AccountId::DRAW);
        }
        if self.draw(draw) {
            self.planner.keep_running();
        }
        self.end_host_frame(open.as_ref())
    }

    /// Begins a frame, for an engine that has work of its own to do between the phases: reads the
    /// clock, and advances game time to the first tick. [`Game::claim`] sees the events on the way.
    ///
    /// No order of calls is wrong. Each phase first runs those before it that have not run, and
    /// none runs twice, until [`frame`](Self::frame) draws and ends the frame. The time between
    /// the calls counts towards the frame's cost and its budget.
    ///
    /// A replay then plays one recorded frame at most. This returns false if none is due.
    ///
    /// ```
    /// use std::time::Duration;
    /// use tickwell_core::host::Loop;
    /// use tickwell_core::{Game, ManualClock, Settings};
    /// # struct Pong;
    /// # impl Game for Pong {}
    ///
    /// let clock = ManualClock::new();
    /// let mut game = Loop::start(Pong, clock.clone(), Settings::new())?;
    /// let mut physics_steps = 0;
    /// for _frame in 0..3 {
    ///     game.begin_frame();
    ///     while game.run_tick() {
    ///         physics_steps += 1; // The engine's own fixed step.
    ///     }
    ///     game.run_tasks();
    ///     game.frame(|_pong, _frame| { /* draw */ });
    ///     clock.advance(Duration::from_millis(50));
    /// }
    /// assert_eq!(physics_steps, 6);
    /// # Ok::<(), tickwell_core::Failure>(())
    /// ```
    pub fn begin_frame(&mut self) -> bool {
        if matches!(self.progress, FrameProgress::NothingToPlay) {
            self.progress = FrameProgress::BetweenFrames;
        }
        let open = self.continue_frame();
        self.leave_open(open)
    }

    /// Runs the frame's next tick, with its timers. Returns false if the frame has none left.
    pub fn run_tick(&mut self) -> bool {
        self.run_next_tick() == TickOutcome::Ran
    }

    fn run_next_tick(&mut self) -> TickOutcome {
        let mut open = self.continue_frame();
        let outcome = open.as_mut().map_or(TickOutcome::NoneLeft, |open| self.run_due_tick(open));
        self.keep_if_unfinished(&mut open, outcome);
        self.leave_open(open);
        outcome
    }

    /// The game, for a test to change. It is then no state of a recorded run.
    pub(crate) fn alter_game(&mut self) -> &mut G {
        self.seeker.iter_mut().for_each(|seeker| seeker.is_altered = true);
        self.game_mut()
    }

    /// Runs all that lies between the frame's ticks and its drawing: [`Game::frame`], the real-time
    /// timers, jobs' results and the frame tasks.
    ///
    /// Returns false if a replay has no frame due, or has stopped between two of its ticks.
    pub fn run_tasks(&mut self) -> bool {
        let mut open = self.continue_frame();
        self.run_stages(&mut open);
        self.leave_open(open)
    }

    /// Leaves the frame to draw in `open`. A replay may have none, and then the last is drawn again.
    fn run_up_to_drawing(&mut self, open: &mut Option<OpenFrame>) {
        match (&self.progress, &self.source) {
            (FrameProgress::BetweenFrames, Source::Live(_)) => *open = Some(self.open_frame()),
            (FrameProgress::BetweenFrames, Source::Replay(_)) => return self.play_due_frames(open),
            _ => *open = self.continue_frame(),
        }
        self.run_stages(open);
    }

    fn end_host_frame(&mut self, open: Option<&OpenFrame>) -> FrameReport {
        let report = open.map(|open| {
            self.planner.note_drawing(self.meter.charge(AccountId::DRAW) + open.guessing);
            self.end_frame(open)
        });
        if let Source::Replay(player) = &mut self.source {
            player.end_host_frame();
            if player.is_ready_to_go_live() {
                self.go_live();
            }
        }
        report.unwrap_or_default()
    }

    /// Takes the frame that is open, or begins one.
    #[inline]
    fn continue_frame(&mut self) -> Option<OpenFrame> {
        match (core::mem::take(&mut self.progress), &self.source) {
            (FrameProgress::Open(open), _) => {
                // The host's own time since the last phase is not charged to the next one.
                self.meter.mark = self.meter.mark.max(self.now());
                Some(open)
            }
            (FrameProgress::NothingToPlay, _) => None,
            (FrameProgress::BetweenFrames, Source::Live(_)) => Some(self.open_frame()),
            (FrameProgress::BetweenFrames, Source::Replay(_)) => self.open_due_frame(),
        }
    }

    fn leave_open(&mut self, open: Option<OpenFrame>) -> bool {
        self.progress = open.map_or(FrameProgress::NothingToPlay, FrameProgress::Open);
        matches!(self.progress, FrameProgress::Open(_))
    }

    /// Runs what is left of a frame up to its drawing. If a replay stops between two ticks, it
    /// takes the frame.
    #[inline]
    pub(super) fn run_stages(&mut self, slot: &mut Option<OpenFrame>) {
        let Some(open) = slot else { return };
        let mut outcome = TickOutcome::Ran;
        while outcome == TickOutcome::Ran {
            outcome = self.run_due_tick(open);
        }
        self.keep_if_unfinished(slot, outcome);
        if let Some(open @ OpenFrame { next: Stage::Tasks, .. }) = slot {
            self.run_frame_tasks(open);
        }
    }
}

impl<G> Sealed for Loop<G> {}

impl<G: Game> Phases<G> for Loop<G> {
    fn begin_frame(&mut self) -> bool {
        self.begin_frame()
    }

    fn run_tick(&mut self) -> bool {
        self.run_tick()
    }

    fn game_mut(&mut self) -> &mut G {
        self.look_ahead.outdate();
        &mut self.world.game
    }

    fn frame_number(&self) -> u64 {
        self.world.cx.state.frame.number
    }

    fn smoothed_delta(&self) -> Duration {
        self.world.cx.state.frame.smoothed_delta
    }

    fn game_time(&self) -> GameInstant {
        self.world.cx.state.clock.now()
    }

    fn run_hook(&mut self, hook: &mut dyn FnMut(&mut G, &mut Context<G>)) {
        run_hooks(&mut self.world, &mut self.door, |world, _| world.run_hook(hook));
    }

    fn take_time(&mut self) -> Duration {
        let mut open = self.continue_frame();
        let time = open.as_mut().map_or(Duration::ZERO, |open| {
            run_hooks(&mut self.world, &mut self.door, |world, door| {
                let join = &mut |job| self.jobs.join(job);
                let outside = &mut Outside { door, meter: &mut self.meter, join };
                world.take_time(&mut open.catch_up, outside)
            })
        });
        self.leave_open(open);
        time
    }

    fn force_tick(&mut self) -> TickOutcome {
        let state = &mut self.world.cx.state;
        state.clock.set(state.steps.next_end());
        self.run_next_tick()
    }

    fn note_dropped(&mut self, span: Duration) {
        self.world.cx.state.clock.note_dropped(span);
    }
}
