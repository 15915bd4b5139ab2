//! The frame rates that a game accepts, and which of them suit a display.

use core::num::NonZeroU32;
use core::time::Duration;

use crate::time::Rate;

/// A display of "60 Hz" may run at 60.05 or 59.94, and still counts as 60 at either end of a range.
const TOLERANCE: f64 = 1.005;

/// How frames are spaced.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Pace {
    Free,
    Fixed(Rate),
    /// One frame in so many refreshes.
    Divided(NonZeroU32),
}

impl Pace {
    pub fn rate(self, display: Rate) -> Option<Rate> {
        match self {
            Self::Free => None,
            Self::Fixed(rate) => Some(rate),
            Self::Divided(divisor) => Some(display.divided_by(divisor)),
        }
    }

    pub fn period(self, display: Rate) -> Duration {
        self.rate(display).map_or(Duration::ZERO, Rate::period)
    }
}

/// The slowest and the fastest frame rate that a game accepts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RateRange {
    min: Rate,
    max: Rate,
}

impl RateRange {
    /// All rates between these two, given in either order.
    pub const fn new(one: Rate, other: Rate) -> Self {
        let in_order = one.as_hz() <= other.as_hz();
        if in_order { Self { min: one, max: other } } else { Self { min: other, max: one } }
    }

    /// The choices on a display, fastest first: its divisors within the range, or else the maximum,
    /// and last of all the minimum.
    pub(super) fn levels(self, display: Rate) -> RateLevels {
        let first = (display.as_hz() / (self.max.as_hz() * TOLERANCE)) as u32;
        let last = (display.as_hz() * TOLERANCE / self.min.as_hz()) as u32;
        RateLevels {
            range: self,
            display,
            first: NonZeroU32::MIN.saturating_add(first),
            divisors: last.saturating_sub(first),
        }
    }
}

/// The frame rates to choose from on one display, as numbered levels. Level 0 is the fastest.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct RateLevels {
    range: RateRange,
    display: Rate,
    first: NonZeroU32,
    divisors: u32,
}

impl RateLevels {
    pub fn slowest(&self) -> u32 {
        let last_divisor = self.divisors.saturating_sub(1);
        let at_minimum = self.period(last_divisor).mul_f64(TOLERANCE) >= self.range.min.period();
        last_divisor + u32::from(!at_minimum)
    }

    pub fn pace(&self, level: u32) -> Pace {
        if level < self.divisors {
            Pace::Divided(self.first.saturating_add(level))
        } else if level == 0 && self.range.max < self.display {
            Pace::Fixed(self.range.max)
        } else {
            Pace::Fixed(self.range.min)
        }
    }

    pub fn period(&self, level: u32) -> Duration {
        self.pace(level).period(self.display)
    }

    /// The fastest level with room for a frame of `cost` and a safety margin, if there is one.
    pub fn fit(&self, cost: Duration) -> Option<u32> {
        let needed = cost.saturating_add(cost / 10).saturating_add(Duration::from_micros(500));
        let divisor = needed.div_duration_f64(self.display.period()) as u32;
        let nearly = divisor.saturating_sub(self.first.get()).min(self.divisors.saturating_sub(1));
        (nearly..=self.slowest()).find(|&level| self.period(level) >= needed)
    }
}
