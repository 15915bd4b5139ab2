//! The choices that a game has about how often frames come.

use core::num::NonZeroU32;

use super::{Calibration, RateRange};
use crate::time::Rate;

/// How often frames come. Ticks keep their own rate whatever this is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameRate {
    /// The display's rate. That is 60 Hz for a window whose display does not say, and the tick rate
    /// where there is no window.
    #[default]
    Display,
    /// Every so many refreshes of the display: 2 gives 45 frames a second at 90 Hz.
    DisplayDivided(NonZeroU32),
    /// The fastest whole divisor of the display's rate, within a range, that a measured worst scene
    /// allows. It is chosen again only if the display changes.
    Calibrated(RateRange, Calibration),
    /// The fastest whole divisor of the display's rate, within a range, that recent frames allow.
    /// It slows down after a bad second, and speeds up only after a longer time with room to spare.
    Adaptive(RateRange),
    /// A fixed rate, on a grid of absolute deadlines, so that it never drifts. Behind a present that
    /// blocks, a rate within 1% of a divisor of the display's, or above it, becomes that divisor.
    Fixed(Rate),
    /// As fast as frames can be made, or whenever an outside loop asks for one.
    Uncapped,
    /// Only after input, a message, a timer or a request, and while a button is held. Frames then
    /// come at the display's rate at most. Time spent idle advances the timers but owes no ticks.
    OnDemand,
}

impl From<Rate> for FrameRate {
    fn from(rate: Rate) -> Self {
        Self::Fixed(rate)
    }
}

/// What the loop does while its window is unfocused, or hidden.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Inactive {
    /// Goes on as usual.
    Run,
    /// Game time goes on, with at most ten frames a second.
    Throttle,
    /// Game time stops, and the loop blocks until something arrives.
    Pause,
}

impl Inactive {
    /// This rate still looks alive, and its period is well below the default stall limit.
    pub(crate) const THROTTLED: Rate = Rate::hz(10);
}
