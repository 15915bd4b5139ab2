//! Rounds noisy frame times to whole refresh periods, without drifting from real time.

use core::time::Duration;

use super::fixed_rate::TICK_LEAD;
use crate::time::RealInstant;

/// How far smoothed time may lie from real time.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Slack {
    Wide,
    /// Next to no steady lag is kept, since lag delays input and blurs its stamps.
    LittleLag,
    /// The same, for frames that start by the clock and so have next to no noise.
    Narrow,
}

/// Both fields are in nanoseconds.
#[derive(Clone, Debug)]
pub(super) struct Smoother {
    /// What rounding to whole nanoseconds has left over.
    carry: f64,
    /// How far smoothed time has lately been behind real time.
    lag: f64,
}

impl Default for Smoother {
    fn default() -> Self {
        Self { carry: TICK_LEAD as f64, lag: 0.0 }
    }
}

impl Smoother {
    /// Returns the smoothed time of a frame that started at `now`. `last` is that of the frame before.
    pub fn next(
        &mut self,
        last: RealInstant,
        now: RealInstant,
        period: f64,
        slack: Slack,
    ) -> RealInstant {
        let since = now.as_nanos().wrapping_sub(last.as_nanos()) as i64 as f64;
        let whole = ((since / period + 0.5) as u64).max(1) as f64 * period;
        let error = since - whole;
        if error.abs() > period / if slack == Slack::Narrow { 40.0 } else { 3.0 } {
            // Too far off to be noise: this frame really was late or early.
            *self = Self::default();
            return now;
        }
        // A steady lag beyond what noise explains is paid back, too slowly to be seen.
        self.lag += (error - self.lag) / 16.0;
        let kept = period / if slack == Slack::Wide { 12.0 } else { 200.0 };
        let repaid = (self.lag - self.lag.clamp(-kept, kept)) / 32.0;
        let step = whole + repaid + self.carry;
        self.carry = step - step as u64 as f64;
        last + Duration::from_nanos(step as u64)
    }
}
