//! Tells a present that waited for the display from one that did not, and detects when presenting
//! stops blocking altogether, as it does in a covered window.

use core::time::Duration;

use crate::time::RealInstant;

/// A present that returns sooner than this after its frame has not waited.
const MIN_BLOCKING_TIME: Duration = Duration::from_micros(500);
/// The same for a frame that is aimed to end just before its vblank, with no queue to take it.
const MIN_AIMED_BLOCKING_TIME: Duration = Duration::from_micros(150);
/// After this many early returns in a row, presents have stopped blocking. Fewer can just be an empty
/// swap chain filling up.
const MAX_EARLY_RETURNS: u8 = 4;
/// The period assumed for an unknown display, which is that of a fast one.
const FALLBACK_PERIOD: Duration = Duration::from_millis(4);

#[derive(Clone, Debug, Default)]
pub(super) struct PresentMonitor {
    pub frame_end: RealInstant,
    last: Option<RealInstant>,
    early_returns: u8,
    waited: bool,
    /// The display's period when a present last waited for it.
    period: Option<Duration>,
}

impl PresentMonitor {
    /// Records that a present has returned, and says whether it waited. Only then is `now` a vblank
    /// time. A slow frame does not block either, behind a queue or on a variable-refresh display, so
    /// a return counts as early only if it also comes sooner than the display's period allows.
    pub fn returned(
        &mut self,
        now: RealInstant,
        claimed: Option<Duration>,
        measured: Option<Duration>,
        expects_short_wait: bool,
    ) -> bool {
        let period = claimed.or(self.period).unwrap_or(FALLBACK_PERIOD);
        let too_soon = self.last.replace(now).is_some_and(|last| now - last < period - period / 8);
        let least = if expects_short_wait { MIN_AIMED_BLOCKING_TIME } else { MIN_BLOCKING_TIME };
        self.waited = now - self.frame_end >= least;
        if self.waited {
            self.early_returns = 0;
            self.period = measured.or(self.period);
        } else if !self.has_stopped_waiting() {
            self.early_returns = if too_soon { self.early_returns + 1 } else { 0 };
        }
        self.waited
    }

    pub fn last_waited(&self) -> bool {
        self.waited
    }

    pub fn last_was_early(&self) -> bool {
        self.early_returns > 0
    }

    pub fn has_stopped_waiting(&self) -> bool {
        self.early_returns >= MAX_EARLY_RETURNS
    }
}
