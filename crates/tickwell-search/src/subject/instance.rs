//! One game in its loop, on a manual clock.

use std::any::Any;
use std::sync::Arc;
use std::time::Duration;

use tickwell_core::host::{Branch, Door, Loop, Numbers, Wake};
use tickwell_core::{
    Clock, Event, Game, ManualClock, RealInstant, SaveError, Settings, Unrecorded,
};

use super::{After, HintedCells, Hints, Running, Setup, Status};
use crate::cause::Cause;
use crate::pulse::Pulse;

/// If slices were free, a job without an end would keep the next frame from ever coming.
const SLICE: Duration = Duration::from_micros(100);
/// Uncapped frames that cost nothing would never let time pass.
const UNCAPPED_FRAME: Duration = Duration::from_millis(4);

pub(super) struct Instance<G> {
    setup: Arc<Setup<G>>,
    pub running: Loop<G>,
    clock: ManualClock,
    /// The earliest start of the next frame.
    not_before: RealInstant,
}

struct Moment<G> {
    branch: Branch<G>,
    now: RealInstant,
    not_before: RealInstant,
}

impl<G: Game> Instance<G> {
    pub fn start(
        setup: Arc<Setup<G>>,
        game: G,
        settings: Settings,
        door: Door,
    ) -> Result<Self, Cause> {
        let clock = ManualClock::new();
        let running = Loop::start_with(game, clock.clone(), settings, door)?;
        Ok(Self { setup, running, clock, not_before: RealInstant::ZERO })
    }

    /// Runs a frame now and judges the game. Returns how many ticks the frame had.
    #[inline]
    pub fn frame(&mut self) -> Result<u64, Cause> {
        let Self { setup, running, clock, not_before } = self;
        let report = running.frame(|game, frame| {
            setup.drawing.iter().for_each(|draw| _ = draw.in_turn(game, frame));
            if frame.rate().is_none() {
                *not_before = clock.now() + UNCAPPED_FRAME;
            }
        });
        if running.has_missed_history() {
            // What follows from a rewind with no history is not the true game.
            return Ok(report.ticks);
        }
        if let Some(failure) = running.failure() {
            return Err(Cause::Failure(failure.to_string()));
        }
        let broken = setup.invariants.iter().find(|(_, holds)| !holds(running.game()));
        broken.map_or(Ok(report.ticks), |(name, _)| Err(Cause::Invariant(name)))
    }
}

impl<G: Game> Running for Instance<G> {
    fn event(&mut self, event: Event) {
        self.running.event(event);
    }

    fn stall(&mut self, span: Duration) {
        self.clock.advance(span);
    }

    fn step(&mut self, pulse: &Pulse) -> Result<After, Cause> {
        let period = self.running.tick_rate().period();
        let end = self.clock.now() + period;
        // A frame that follows the ticks may be due a little after its tick.
        let latest = end + period / 8;
        loop {
            while self.clock.now() < end && self.running.run_slice() {
                self.clock.advance(SLICE);
                pulse.show_life();
            }
            let start = match self.running.next_frame() {
                Wake::At(deadline) => deadline.max(self.not_before).max(self.clock.now()),
                Wake::OnArrival => RealInstant::MAX,
                Wake::Never => return Ok(After::Ended),
            };
            if start > latest {
                self.clock.set(end.max(self.clock.now()));
                return Ok(After::GoesOn);
            }
            self.clock.set(start);
            let ticks = self.frame()?;
            pulse.show_life();
            if self.running.has_missed_history() {
                return Ok(After::NeedsHistory);
            }
            if ticks > 0 {
                return Ok(After::GoesOn);
            }
        }
    }

    fn is_at_goal(&self, goal: usize) -> bool {
        self.setup.goals[goal].1(self.running.game())
    }

    fn status(&self) -> Status {
        Status {
            tick_number: self.running.tick_number(),
            is_paused: self.running.is_paused(),
            wants_text: self.running.wishes().text_entry,
        }
    }

    fn ticks(&self) -> u64 {
        self.running.report().ticks
    }

    fn ticks_a_second(&self) -> f32 {
        self.running.tick_rate().as_hz() as f32
    }

    fn read_numbers(&mut self, numbers: &mut Numbers) {
        self.running.read_numbers(numbers);
    }

    fn read_cells(&self, cells: &mut HintedCells) {
        cells.0.clear();
        self.setup.cells.iter().for_each(|read| read(self.running.game(), cells));
    }

    fn hints(&self) -> Hints {
        let (setup, game) = (&self.setup, self.running.game());
        Hints {
            progress: setup.progress.as_ref().map(|measure| measure(game)),
            preference: setup.preference.as_ref().map_or(0, |measure| measure(game)),
        }
    }

    fn branch(&mut self, bytes: Option<&mut usize>) -> Option<Box<dyn Any>> {
        let mut branch = self.running.branch()?;
        bytes.into_iter().for_each(|bytes| *bytes = self.running.bytes_of(&mut branch));
        Some(Box::new(Moment { branch, now: self.clock.now(), not_before: self.not_before }))
    }

    fn go_to(&mut self, branch: &dyn Any) -> Result<(), Cause> {
        let moment: &Moment<G> = branch.downcast_ref().expect("a search has only one type of game");
        self.clock.set(moment.now);
        self.not_before = moment.not_before;
        Ok(self.running.go_to(&moment.branch)?)
    }

    fn save(&mut self) -> Result<Vec<u8>, SaveError> {
        self.running.save_bytes()
    }

    fn finish(self: Box<Self>) -> Result<(), Cause> {
        // A recording that stops short lacks the values that the exit hook reads.
        let failure = self.running.finish().failure;
        let failure = failure.filter(|it| it.downcast_ref() != Some(&Unrecorded::Missing));
        failure.map_or(Ok(()), |failure| Err(failure.into()))
    }
}
