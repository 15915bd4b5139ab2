//! Frames that are timed by the display: each is aimed at a vblank.

use core::num::NonZeroU32;
use core::time::Duration;

use super::fixed_rate::Start;
use super::predictor::Predictor;
use super::refresh::RefreshEstimator;
use super::smoother::{Slack, Smoother};
use crate::time::{RealInstant, nanos};

/// Left free before the vblank in low-latency mode, for the wake-up and the estimate of the phase.
const LOW_LATENCY_MARGIN: Duration = Duration::from_micros(300);
/// The shortest time between frames when presents block and the display reports no rate.
const MIN_FRAME_TIME: Duration = Duration::from_millis(1);

#[derive(Clone, Debug)]
pub(super) struct Synced {
    pub divisor: NonZeroU32,
    /// The vblank that the frame in progress, or else the next one, is aimed at.
    target: RealInstant,
    /// How long before that vblank the frame must end, for the GPU and the compositor.
    compositor_lead: Duration,
    /// The vblank that the last finished frame was aimed at.
    reached: RealInstant,
    pub deadline: RealInstant,
    /// False where a blocking present does the waiting, and `deadline` is only a floor.
    timed: bool,
    /// How many refreshes before its vblank a frame starts, unless low latency is on.
    lead_periods: u32,
    smoother: Smoother,
}

impl Synced {
    /// Starts as if a frame had begun at `last`.
    pub fn new(divisor: NonZeroU32, last: RealInstant, refresh: &RefreshEstimator) -> Self {
        let target = refresh.after(last + refresh.period() / 2);
        let smoother = Smoother::default();
        Self {
            divisor,
            target,
            compositor_lead: Duration::ZERO,
            reached: target,
            deadline: last,
            timed: false,
            lead_periods: 1,
            smoother,
        }
    }

    /// When the picture of the frame in progress, or else of the next one, must be ready.
    #[inline]
    pub fn due(&self) -> RealInstant {
        self.target - self.compositor_lead
    }

    /// Whether frames start by the clock, and not when a present returns.
    pub fn is_timed(&self) -> bool {
        self.timed
    }

    /// Keeps later frames from aiming at the vblanks up to `vblank`, which queued pictures will use.
    pub fn skip_to(&mut self, vblank: RealInstant) {
        self.reached = self.reached.max(vblank);
    }

    /// Starts a frame, given the moment that the last one stood for.
    pub fn begin(
        &mut self,
        last: RealInstant,
        now: RealInstant,
        refresh: &RefreshEstimator,
        slack: Slack,
    ) -> Start {
        let mut start = Start::unplanned(now);
        if self.timed {
            start = Start::against(self.deadline, refresh.period(), now);
            if start.late {
                let soonest = now + self.compositor_lead + refresh.period() / 4;
                self.target = self.target.max(refresh.after(soonest));
            }
        }
        if refresh.seems_fixed() {
            start.time = self.smoother.next(last, start.time, refresh.period_nanos(), slack);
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
    /// frame still keeps a minimum distance from the one at `last`. The minimum is not based on the
    /// measured period, because faster frames would shorten that period, and so the minimum.
    pub fn follow_present(
        &mut self,
        last: RealInstant,
        now: RealInstant,
        refresh: &RefreshEstimator,
    ) {
        let floor = refresh.claimed().map_or(MIN_FRAME_TIME, |rate| rate.period() / 3);
        self.timed = false;
        self.compositor_lead = Duration::ZERO;
        self.deadline = last + floor;
        self.target = now + refresh.period();
    }

    /// Picks the next frame's vblank, and how long before it to start.
    pub fn aim(
        &mut self,
        now: RealInstant,
        refresh: &RefreshEstimator,
        cost: &Predictor,
        low_latency: bool,
        compositor_lead: Duration,
    ) {
        let period = refresh.period();
        let spacing = period.saturating_mul(self.divisor.get());
        // Starting more whole periods ahead than the frame needs would show it a vblank too soon.
        // So would starting right on a vblank, for a quick frame and a phase that is a little off.
        let guard = period / 16;
        let periods_for = |cost: Duration| {
            u32::try_from(nanos(cost + guard) / nanos(period).max(1) + 1).unwrap_or(u32::MAX)
        };
        // Each change shows one frame a refresh early or late, so the lead shrinks only with room to spare.
        let needed = cost.high();
        self.lead_periods =
            self.lead_periods.clamp(periods_for(needed), periods_for(needed + needed / 2));
        let whole_periods = period.saturating_mul(self.lead_periods) - guard;
        let lead =
            if low_latency { cost.high() + LOW_LATENCY_MARGIN } else { whole_periods }.min(spacing);
        let earliest_target = self.reached + (spacing - period / 2);
        self.compositor_lead = if low_latency { compositor_lead } else { Duration::ZERO };
        let soonest = now + self.compositor_lead + (lead - lead / 4);
        self.target = refresh.after(earliest_target.max(soonest));
        self.timed = true;
        self.deadline = self.due() - lead;
    }
}
