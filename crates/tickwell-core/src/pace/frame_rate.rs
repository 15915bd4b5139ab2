//! The choices that a game has about how often frames come.

use core::num::NonZeroU32;

use super::{Calibration, RateRange};
use crate::time::Rate;

/// How often frames come. Ticks keep their own rate whatever this is.
///
/// # Following the display
///
/// The loop takes the times of vblanks from a present that blocks, or else from the window system:
/// X11 Present (but not on XWayland), Wayland's presentation time, the Desktop Window Manager or
/// Core Video. After 30 vblanks that fit one period, frames are aimed at them, and
/// `Report::refresh` has the measured rate. A move to another monitor starts that afresh.
///
/// - Until then the loop uses the rate that the system claims. It ignores a claim under 20 Hz, and
///   reads exactly 59 Hz as 59.94, and likewise 23, 29, 47, 119, 143 and 239.
/// - A blocking present sets the pace by itself, unless a lower rate is asked for. A present counts
///   as blocking if it takes 0.5 ms, or 0.15 ms with low latency, even if that time was work.
/// - A present that only joins a queue is no vblank. If the window system gives no times either,
///   frames keep their rate by the clock, and can drift against the display.
/// - On a display with a variable rate, frames are paced by the clock and deltas are not smoothed.
///   They stay just under its top rate `r`, at `r − r²/3600`, so that no picture waits in a queue. A game
///   whose ticks are [kept in phase](crate::TickSync) with the top rate keeps that rate.
/// - To tell such a display from a fixed one, the loop tries that cap at the start, and whenever the
///   vblanks lose their beat. That takes a dozen frames, or a second and a half at 60 Hz behind a present that
///   blocks. It needs a claimed rate, and vblank times from the window system or the renderer.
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
    ///
    /// The last choice is the minimum of the range. If even that is too fast, the report has
    /// `below_minimum`.
    Calibrated(RateRange, Calibration),
    /// The fastest whole divisor of the display's rate, within a range, that recent frames allow.
    /// It slows down after a bad second, and speeds up only after a longer time with room to spare.
    ///
    /// A bad second is one in which over 10% of the frames missed. The rate rises after two seconds
    /// in which all frames but one a second would have fitted it. Each time that a faster rate
    /// fails within ten seconds, that wait doubles, up to 64 s.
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

impl FrameRate {
    pub(crate) fn never_resting(self) -> Self {
        if self == Self::OnDemand { Self::Display } else { self }
    }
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
