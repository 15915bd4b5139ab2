//! Predicts the next frame's cost, from recent ones and from the game's hint of their complexity.

use core::time::Duration;

use crate::stats::Estimate;
use crate::time::{nanos, span};

/// The cost is taken to be `base + slope × hint`. With no hint, the slope stays 0.
#[derive(Clone, Debug, Default)]
pub(super) struct Predictor {
    /// The complexity of the coming frame.
    pub hint: f32,
    base: Estimate,
    slope: f32,
    /// The last frame's hint and cost.
    last: Option<(f32, f32)>,
    /// Decaying sums of `Δhint × Δcost` and of `Δhint²`, whose ratio is the slope. They are updated
    /// only when the hint changes, so the slope is remembered while the hint is constant.
    covariance: f32,
    variance: f32,
}

impl Predictor {
    #[inline]
    pub fn add(&mut self, cost: Duration) {
        let cost = nanos(cost) as f32;
        if let Some((hint, before)) = self.last.replace((self.hint, cost))
            && hint != self.hint
        {
            let change = self.hint - hint;
            self.covariance = self.covariance * 0.98 + change * (cost - before);
            self.variance = self.variance * 0.98 + change * change;
            let slope = (self.covariance / self.variance).max(0.0);
            self.base.shift((self.slope - slope) * hint);
            self.slope = slope;
        }
        self.base.add_nanos(cost - self.slope * self.hint);
    }

    /// The likeliest cost.
    #[inline]
    pub fn typical(&self) -> Duration {
        span((self.base.mean_nanos() + self.slope * self.hint) as u64)
    }

    /// A cost that the frame is unlikely to exceed.
    pub fn high(&self) -> Duration {
        self.typical() + span(self.base.spread_nanos() as u64)
    }
}
