//! A steady signal of how full the frames are, for a game's level of detail.

use core::time::Duration;

use crate::time::nanos;

/// How much of the frame the game's work asks for, counting optional tasks whether they run or not.
///
/// Lower the level of detail while it is `Heavy`, and raise it while it is `Light`, a step a second
/// or so. The wide gap between the two keeps the detail from going up and down.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    serde::Serialize,
    serde::Deserialize,
)]
pub enum Load {
    /// Under 50% for two seconds. It ends above 65%.
    Light,
    /// In between, at the start, and always when frames are uncapped.
    #[default]
    Normal,
    /// Over 90% for a quarter of a second. It ends below 75%.
    Heavy,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct LoadGauge {
    pub load: Load,
    /// A moving average of the work that frames ask for, in thousandths of the frame period.
    share: f32,
    /// The load that `share` indicates, and for how many nanoseconds it has. It becomes `load` if
    /// that lasts.
    candidate: Load,
    candidate_for: u64,
}

impl LoadGauge {
    #[inline]
    pub fn add(&mut self, demand: Duration, period: Duration) {
        if period.is_zero() {
            *self = Self::default();
            return;
        }
        // The sample is capped, so that one stall does not look like many busy frames.
        let permille = nanos(demand).saturating_mul(1000) / nanos(period);
        let permille = permille.clamp(1, 1500) as u16;
        self.share += (f32::from(permille) - self.share) / 8.0;
        let candidate = if self.share > if self.load == Load::Heavy { 750.0 } else { 900.0 } {
            Load::Heavy
        } else if self.share < if self.load == Load::Light { 650.0 } else { 500.0 } {
            Load::Light
        } else {
            Load::Normal
        };
        if core::mem::replace(&mut self.candidate, candidate) != candidate {
            self.candidate_for = 0;
        }
        self.candidate_for = self.candidate_for.saturating_add(nanos(period));
        let hold_time = Duration::from_millis(if candidate == Load::Light { 2000 } else { 250 });
        if self.candidate_for >= nanos(hold_time) {
            self.load = candidate;
        } else if self.load == Load::Heavy && candidate == Load::Light {
            self.load = Load::Normal;
        }
    }
}
