//! The usual easing curves.
//!
//! They use only addition, multiplication and division, so they give the same bits on every platform
//! and in every release. Replays depend on that, which is why they are not taken from a crate.

use core::f64::consts::{LN_2, PI};

use serde::{Deserialize, Serialize};

use crate::input::square_root;

/// How a tween's progress follows its time.
///
/// ```
/// use tickwell_core::{Curve, Ease};
///
/// assert_eq!(Ease::In(Curve::Quad).apply(0.5), 0.25);
/// assert_eq!(Ease::Out(Curve::Quad).apply(0.5), 0.75);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[doc(alias = "Easing")]
#[non_exhaustive]
pub enum Ease {
    /// At an even pace.
    #[default]
    Linear,
    /// With the curve at the start.
    In(Curve),
    /// With the curve at the end.
    Out(Curve),
    /// With the curve at both ends.
    InOut(Curve),
}

/// The shape of an [`Ease`]. The first seven go from the gentlest to the sharpest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Curve {
    /// A quarter of a sine wave.
    Sine,
    /// The square of the time.
    Quad,
    /// Its third power.
    Cubic,
    /// Its fourth power.
    Quart,
    /// Its fifth power.
    Quint,
    /// It doubles in each tenth of the time.
    Expo,
    /// A quarter of a circle.
    Circ,
    /// It overshoots by a tenth.
    Back,
    /// It swings like a spring.
    Elastic,
    /// It bounces like a ball.
    Bounce,
}

impl Ease {
    /// The progress after a share of the `time`: exactly 0 up to 0, and exactly 1 from 1 on.
    pub fn apply(self, time: f32) -> f32 {
        if time >= 1.0 {
            return 1.0;
        }
        if time <= 0.0 || time.is_nan() {
            return 0.0;
        }
        let time = f64::from(time);
        (match self {
            Self::Linear => time,
            Self::In(curve) => curve.ease_in(time),
            Self::Out(curve) => 1.0 - curve.ease_in(1.0 - time),
            Self::InOut(curve) if time < 0.5 => curve.ease_in(2.0 * time) / 2.0,
            Self::InOut(curve) => 1.0 - curve.ease_in(2.0 - 2.0 * time) / 2.0,
        }) as f32
    }
}

impl Curve {
    fn ease_in(self, time: f64) -> f64 {
        const OVERSHOOT: f64 = 1.70158;
        let square = time * time;
        let left = 1.0 - time;
        match self {
            Self::Sine => 1.0 - cosine(time / 4.0),
            Self::Quad => square,
            Self::Cubic => square * time,
            Self::Quart => square * square,
            Self::Quint => square * square * time,
            Self::Expo => halved(10.0 * left),
            Self::Circ => 1.0 - square_root(1.0 - square),
            Self::Back => square * ((OVERSHOOT + 1.0) * time - OVERSHOOT),
            Self::Elastic => halved(10.0 * left) * cosine(left / 0.3),
            Self::Bounce => bounce_height(left),
        }
    }
}

/// The height of a ball that is dropped from 1, and bounces three times to a quarter of the height before.
fn bounce_height(time: f64) -> f64 {
    // In units of the time that the first fall takes.
    let time = 2.75 * time;
    let (top, height) = match time {
        ..1.0 => (0.0, 1.0),
        ..2.0 => (1.5, 1.0 / 4.0),
        ..2.5 => (2.25, 1.0 / 16.0),
        _ => (2.625, 1.0 / 64.0),
    };
    height - (time - top) * (time - top)
}

/// The cosine of an angle that is given in whole `turns` and is not negative, by its power series.
fn cosine(turns: f64) -> f64 {
    let angle = 2.0 * PI * (turns - f64::from((turns + 0.5) as u32));
    let term = |rest: f64, n: u32| 1.0 - rest * angle * angle / f64::from(2 * n * (2 * n - 1));
    (1..=12).rev().fold(1.0, term)
}

/// One, halved `times` times, by the power series of the exponential. `times` is from 0 to 10.
fn halved(times: f64) -> f64 {
    let whole = times as u32;
    let exponent = (f64::from(whole) - times) * LN_2;
    let term = |rest: f64, n: u32| 1.0 + rest * exponent / f64::from(n);
    (1..=12).rev().fold(1.0, term) / f64::from(1_u32 << whole)
}
