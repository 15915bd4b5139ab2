//! Learns how long before a vblank the compositor takes the picture for it.

use core::time::Duration;

/// An error of measurement that is allowed for. A picture that seems late by less than this counts as
/// in time.
pub(super) const TIMING_ERROR: Duration = Duration::from_micros(150);
/// The lead grows after this many misses. `PICTURES_TO_FORGET` pictures in time in a row reset the
/// count.
const MISSES_TO_RAISE: u8 = 3;
const PICTURES_TO_FORGET: u32 = 32;
/// The lead grows by no more than this at once, because a compositor can also just stall.
const MAX_RAISE: Duration = Duration::from_millis(2);
const STEP: Duration = Duration::from_micros(250);
/// After this many pictures in time, a shorter lead is tried. The number doubles with each try that
/// fails.
const PICTURES_TO_TRY: u32 = 600;
const MAX_DOUBLINGS: u32 = 6;
/// A try goes one step further after this many pictures in time.
const PICTURES_A_STEP: u32 = 64;

#[derive(Clone, Debug, Default)]
pub(super) struct CompositorLead {
    value: Duration,
    misses: u8,
    /// The least time by which one of those misses was ready before its vblank.
    least_missed: Duration,
    in_time: u32,
    is_trying_shorter: bool,
    failed_tries: u32,
}

impl CompositorLead {
    pub fn value(&self) -> Duration {
        self.value
    }

    /// Takes in the time from a picture being ready to its being shown.
    pub fn add(&mut self, delay: Duration, period: Duration) {
        // The picture was ready this long before the vblank that came before its own.
        let missed = delay.saturating_sub(period);
        if missed <= self.value + TIMING_ERROR {
            return self.note_in_time();
        }
        self.least_missed = if self.misses == 0 { missed } else { self.least_missed.min(missed) };
        self.misses += 1;
        self.in_time = 0;
        if self.misses >= MISSES_TO_RAISE || self.is_trying_shorter {
            self.raise_to(self.least_missed + 2 * STEP, period);
        }
    }

    /// Lengthens the lead after a miss of unknown size, and says whether it could.
    pub fn raise(&mut self, period: Duration) -> bool {
        let before = self.value;
        self.raise_to(before + 4 * STEP, period);
        self.value > before
    }

    fn raise_to(&mut self, wanted: Duration, period: Duration) {
        // Some compositors draw just after one vblank for the next, which is over a period ahead.
        self.value = wanted.min(self.value + MAX_RAISE).min(2 * period);
        self.misses = 0;
        self.in_time = 0;
        if core::mem::take(&mut self.is_trying_shorter) {
            self.failed_tries = MAX_DOUBLINGS.min(self.failed_tries + 1);
        }
    }

    fn note_in_time(&mut self) {
        self.in_time += 1;
        if self.in_time >= PICTURES_TO_FORGET {
            self.misses = 0;
        }
        let needed = match self.is_trying_shorter {
            true => PICTURES_A_STEP,
            false => PICTURES_TO_TRY << self.failed_tries,
        };
        if self.in_time >= needed {
            self.in_time = 0;
            self.value = self.value.saturating_sub(STEP);
            self.is_trying_shorter = !self.value.is_zero();
        }
    }
}
