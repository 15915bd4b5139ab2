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
    /// The thousandths of the frame that have lately been asked for.
    share: f32,
    /// What `share` points to, and for how long it has.
    leaning: Load,
    leaning_for: Duration,
}

impl LoadGauge {
    #[inline]
    pub fn add(&mut self, asked: Duration, period: Duration) {
        if period.is_zero() {
            *self = Self::default();
            return;
        }
        // One stall must not look like many busy frames.
        let permille = nanos(asked).saturating_mul(1000) / nanos(period);
        let permille = permille.clamp(1, 1500) as u16;
        self.share += (f32::from(permille) - self.share) / 8.0;
        let leaning = if self.share > if self.load == Load::Heavy { 750.0 } else { 900.0 } {
            Load::Heavy
        } else if self.share < if self.load == Load::Light { 650.0 } else { 500.0 } {
            Load::Light
        } else {
            Load::Normal
        };
        if core::mem::replace(&mut self.leaning, leaning) != leaning {
            self.leaning_for = Duration::ZERO;
        }
        self.leaning_for = self.leaning_for.saturating_add(period);
        let proof = Duration::from_millis(if leaning == Load::Light { 2000 } else { 250 });
        if self.leaning_for >= proof {
            self.load = leaning;
        } else if self.load == Load::Heavy && leaning == Load::Light {
            self.load = Load::Normal;
        }
    }
}
