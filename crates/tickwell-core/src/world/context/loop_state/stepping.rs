//! Game time that passes because it was asked for, as when a paused game goes on by one tick.

use core::time::Duration;

use crate::time::{GameInstant, Steps};

#[derive(Clone, Copy, Default)]
pub(crate) struct Stepping {
    /// The ticks and the time that have been asked for, and that the next frame adds.
    ticks: u32,
    time: Duration,
    /// How much of the game time that ticks are owed came from steps, and not from real time.
    pub time_owed: Duration,
}

impl Stepping {
    pub fn add_ticks(&mut self, count: u32) {
        self.ticks = self.ticks.saturating_add(count);
    }

    pub fn add_time(&mut self, span: Duration) {
        self.time = self.time.saturating_add(span);
    }

    #[inline]
    pub fn is_asked_for(&self) -> bool {
        self.ticks > 0 || !self.time.is_zero()
    }

    /// Takes what has been asked for, and returns where that moves game time from `now`.
    pub fn take(&mut self, steps: &Steps, now: GameInstant) -> GameInstant {
        let then = steps.ahead_of(now, self.ticks).max(now) + self.time;
        let added = steps.floor(then) - steps.floor(now);
        *self = Self { time_owed: self.time_owed.saturating_add(added), ..Self::default() };
        then
    }

    /// The end of the last tick that steps are owed, now that game time has come to `now`.
    pub fn end_of_time_owed(&self, steps: &Steps, now: GameInstant) -> GameInstant {
        if self.time_owed.is_zero() {
            return steps.last_end();
        }
        // It is rounded up, but not for the nanoseconds by which the lengths of ticks differ.
        let nearly_a_tick = steps.rate().period() * 3 / 4;
        steps.floor((steps.last_end() + self.time_owed + nearly_a_tick).min(now))
    }
}
