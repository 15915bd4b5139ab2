//! Tells a present that waits for the display from one that has stopped waiting, as those of a
//! covered window do.

use core::time::Duration;

use crate::time::RealInstant;

/// A present that returns sooner than this after its frame has not waited.
const WAIT: Duration = Duration::from_micros(500);
/// Early returns in a row that an empty swap chain does not explain.
const MOST_EARLY: u8 = 4;
/// Stands in for the period of a display that nothing is known of.
const FAST_DISPLAY: Duration = Duration::from_millis(4);

#[derive(Clone, Debug, Default)]
pub(super) struct Present {
    pub frame_end: RealInstant,
    last: Option<RealInstant>,
    early: u8,
    /// The display's period when a present last waited for it.
    period: Option<Duration>,
}

impl Present {
    /// Takes in a return, and says whether it may mark a vblank. A slow frame on a variable-refresh
    /// display does not wait either, but it never comes sooner than the display's period allows.
    pub fn returned(
        &mut self,
        now: RealInstant,
        claimed: Option<Duration>,
        measured: Option<Duration>,
    ) -> bool {
        let period = claimed.or(self.period).unwrap_or(FAST_DISPLAY);
        let too_soon = self.last.replace(now).is_some_and(|last| now - last < period - period / 8);
        if now - self.frame_end >= WAIT {
            (self.early, self.period) = (0, measured.or(self.period));
        } else if !self.has_stopped_waiting() {
            self.early = if too_soon { self.early + 1 } else { 0 };
        }
        self.early == 0
    }

    pub fn has_stopped_waiting(&self) -> bool {
        self.early >= MOST_EARLY
    }
}
