//! Makes the run of a find short enough to read.

mod cuts;
mod find;
mod recording;
mod reroute;
mod stand_in;

use std::time::Instant;

use tickwell_core::Random;

pub(crate) use self::find::shrink_find;
pub(crate) use self::recording::shrink_recording;
use crate::cause::{Cause, Stop, attempt};
use crate::cells::Eye;
use crate::controls::Controls;
use crate::play::Play;
use crate::subject::Mode;
use crate::timeline::{Original, Timeline};
use crate::trail::Trail;

/// A changed run may take this many steps longer to show its find.
const SPARE_STEPS: u32 = 30;
/// A run with more events than this is worth finding another way for.
const FEW_EVENTS: u32 = 12;
const MANY_EVENTS: u32 = 300;
/// Shrinking ends after this many searches in a row for another way that have saved nothing.
const VAIN_REROUTINGS: u32 = 2;

/// The time has run out.
pub(crate) struct OutOfTime;

pub(crate) struct Shrinker<'a> {
    play: Play,
    cause: &'a Cause,
    best: Trail,
    original: Original,
    deadline: Option<Instant>,
    /// Whether the exit hook is run in a game that ends.
    finishes: bool,
    /// It is told of each shorter run.
    on_gain: &'a mut dyn FnMut(&Play, &Trail),
}

impl<'a> Shrinker<'a> {
    /// It is `None` if the run does not show its find again. With an `eye`, the find counts as shown in the cell
    /// that the run ends in.
    pub fn new(
        (like, memory): (&Play, usize),
        (cause, trail): (&'a Cause, &Trail),
        eye: Option<Eye>,
        deadline: Option<Instant>,
        on_gain: &'a mut dyn FnMut(&Play, &Trail),
    ) -> Option<Self> {
        let play_in = |mode| {
            let mut play = Play::new(like.subject(), mode, like.pulse(), memory);
            play.stop_at(Some(cause));
            play
        };
        let original = Original::new(trail.root(), Timeline::of(trail.moves()));
        let mut this = Self {
            play: play_in(Mode::Quick),
            cause,
            best: trail.clone(),
            original,
            deadline,
            finishes: false,
            on_gain,
        };
        if let Some(mut eye) = eye {
            attempt(|| this.play.go_to(trail)).ok()?;
            let cell = eye.look(&mut this.play).cell();
            // Its copies lie beyond the first arrival in that cell.
            this.play = play_in(Mode::Quick);
            let cause = cause.clone();
            this.play.stop_when(move |play| (eye.look(play).cell() == cell).then(|| cause.clone()));
            let arrival = this.shows(|play| play.go_to(trail))?;
            this.offer(arrival, 0);
        } else if this.shows(|play| play.go_to(trail)).is_none() {
            (this.play, this.finishes) = (play_in(Mode::Whole), true);
            this.shows(|play| play.go_to(trail))?;
        }
        Some(this)
    }

    pub fn best(&self) -> &Trail {
        &self.best
    }

    /// Cuts what the run can do without, and looks for other ways along it, in turns.
    pub fn shrink(
        &mut self,
        eye: &mut Eye,
        controls: &Controls,
        random: &mut Random,
    ) -> Result<(), OutOfTime> {
        let mut vain = 0;
        self.check_time()?;
        // Each cut plays the rest of the run again, which is slow in a long one.
        if self.best.length().events <= MANY_EVENTS {
            self.cut_once()?;
        }
        while vain < VAIN_REROUTINGS && self.best.length().events > FEW_EVENTS {
            let before = self.best.length().events;
            self.reroute(eye, controls, random)?;
            if self.best.length().events > before - before / 8 {
                self.cut_once()?;
            }
            vain = if self.best.length().events < before { 0 } else { vain + 1 };
        }
        while self.cut_once()? || self.cut_between_presses()? {}
        Ok(())
    }

    fn check_time(&self) -> Result<(), OutOfTime> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late || self.play.pulse().must_stop() { Err(OutOfTime) } else { Ok(()) }
    }

    /// Plays a run, and returns its trail if it shows the find.
    fn shows(&mut self, run: impl FnOnce(&mut Play) -> Result<(), Stop>) -> Option<Trail> {
        let outcome = attempt(|| match run(&mut self.play) {
            Err(Stop::Ended) if self.finishes => Ok(self.play.finish()?),
            other => other,
        });
        matches!(outcome, Err(Stop::Found(cause)) if cause.is_like(self.cause))
            .then(|| self.play.trail())
    }

    /// Keeps a timeline that differs from the step `changed` on, if it is shorter and shows the find.
    fn tries(&mut self, timeline: &Timeline, changed: u32) -> Result<bool, OutOfTime> {
        self.check_time()?;
        let original = std::mem::take(&mut self.original);
        let shown = self.shows(|play| {
            let from = original.go_before(changed, play)?;
            timeline
                .between(from..timeline.end + SPARE_STEPS)
                .iter()
                .try_for_each(|next| play.make(next))
        });
        self.original = original;
        Ok(shown.is_some_and(|trail| self.offer(trail, changed)))
    }

    fn offer(&mut self, trail: Trail, changed: u32) -> bool {
        let is_shorter = trail.length() < self.best.length();
        if is_shorter {
            self.original.replace(
                Timeline::of(trail.moves()),
                changed.min(trail.length().steps.saturating_sub(1)),
            );
            (self.on_gain)(&self.play, &trail);
            self.best = trail;
        }
        is_shorter
    }
}
