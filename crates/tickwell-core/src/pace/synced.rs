//! Frames that are timed by the display: each is aimed at a vblank.

use core::num::NonZeroU32;
use core::time::Duration;

use super::metronome::Start;
use super::predictor::Predictor;
use super::refresh::Refresh;
use super::smoother::Smoother;
use crate::time::{RealInstant, nanos};

/// Left free before the vblank in low-latency mode, for the wake-up and the estimate of the phase.
const SAFETY: Duration = Duration::from_micros(300);
/// The shortest frame behind a blocking present, on a display that claims no rate.
const LEAST_FLOOR: Duration = Duration::from_millis(1);

#[derive(Clone, Debug)]
pub(super) struct Synced {
    pub divisor: NonZeroU32,
    /// The vblank that the frame in progress, or else the next one, is aimed at.
    pub target: RealInstant,
    /// The vblank that the last finished frame was aimed at.
    reached: RealInstant,
    pub deadline: RealInstant,
    /// False where a blocking present does the waiting, and `deadline` is only a floor.
    timed: bool,
    smoother: Smoother,
}

impl Synced {
    /// As if a frame had started at `last`.
    pub fn new(divisor: NonZeroU32, last: RealInstant, refresh: &Refresh) -> Self {
        let target = refresh.after(last + refresh.period() / 2);
        let smoother = Smoother::default();
        Self { divisor, target, reached: target, deadline: last, timed: false, smoother }
    }

    /// Starts a frame, given the moment that the last one stood for.
    pub fn begin(&mut self, last: RealInstant, now: RealInstant, refresh: &Refresh) -> Start {
        let mut start = Start::unplanned(now);
        if self.timed {
            start = Start::against(self.deadline, refresh.period(), now);
            if start.late {
                self.target = self.target.max(refresh.after(now + refresh.period() / 4));
            }
        }
        if refresh.seems_fixed() {
            start.time = self.smoother.next(last, start.time, refresh.period_nanos());
        }
        start
    }

    /// Ends a frame, whose picture was shown at `shown` if a blocking present has said so.
    pub fn end(&mut self, shown: Option<RealInstant>) {
        self.reached = match shown {
            None => self.target,
            // A quick frame that is shown before its vblank must not bring the later ones forward.
            Some(shown) if self.timed => shown.max(self.reached),
            Some(shown) => shown,
        };
    }

    /// Leaves the waiting to a blocking present. In case that does not block after all, the next
    /// frame still comes some time after the one at `last`. That floor does not depend on the
    /// measured period, which would follow it down.
    pub fn follow_present(&mut self, last: RealInstant, now: RealInstant, refresh: &Refresh) {
        let floor = refresh.claimed().map_or(LEAST_FLOOR, |rate| rate.period() / 3);
        (self.timed, self.deadline, self.target) = (false, last + floor, now + refresh.period());
    }

    /// Picks the next frame's vblank, and how long before it to start.
    pub fn aim(
        &mut self,
        now: RealInstant,
        refresh: &Refresh,
        cost: &Predictor,
        low_latency: bool,
    ) {
        let period = refresh.period();
        let spacing = period.saturating_mul(self.divisor.get());
        // Starting more whole periods ahead than the frame needs would show it a vblank too soon.
        // So would starting right on a vblank, for a quick frame and a phase that is a little off.
        let guard = period / 16;
        let periods = u32::try_from(nanos(cost.high() + guard) / nanos(period).max(1) + 1);
        let roomy = period.saturating_mul(periods.unwrap_or(u32::MAX)) - guard;
        let lead = if low_latency { cost.high() + SAFETY } else { roomy }.min(spacing);
        let in_rhythm = self.reached + (spacing - period / 2);
        self.target = refresh.after(in_rhythm.max(now + (lead - lead / 4)));
        (self.timed, self.deadline) = (true, self.target - lead);
    }
}
