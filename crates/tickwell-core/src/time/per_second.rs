//! Speeds that mean the same at any frame rate.

use core::time::Duration;

use super::Rate;

/// An amount of anything in each second: pixels, degrees, hit points.
///
/// It also carries over a speed that was tuned by the frame, at some rate, to any other.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{PerSecond, Rate};
///
/// assert_eq!(PerSecond(200.0).over(Duration::from_millis(15)), 3.0);
///
/// let bullet = PerSecond::per_frame(40.0, Rate::hz(100));
/// assert_eq!(bullet.over(Rate::hz(50).period()), 80.0);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd)]
pub struct PerSecond(pub f32);

impl PerSecond {
    /// `amount` in each frame of a game that ran at `rate`.
    pub const fn per_frame(amount: f32, rate: Rate) -> Self {
        Self((amount as f64 * rate.as_hz()) as f32)
    }

    /// The amount in `span`, which is usually a tick's or a frame's delta.
    pub const fn over(self, span: Duration) -> f32 {
        (self.0 as f64 * span.as_secs_f64()) as f32
    }
}
