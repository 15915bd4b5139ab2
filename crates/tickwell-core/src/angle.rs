//! A direction in the plane.

use core::f32::consts::TAU;
use core::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

use crate::draw::Blend;
use crate::input::Vec2;

/// A turn from the direction of `x` towards that of `y`, which on a screen is clockwise.
///
/// It [blends](Blend) the short way round. Its sines and cosines are the same on every platform,
/// unlike the standard library's, so a game that aims with it replays anywhere.
///
/// ```
/// use tickwell_core::{Angle, Blend};
///
/// let halfway = Angle::from_degrees(350.0).blend(Angle::from_degrees(30.0), 0.5);
/// assert_eq!(halfway.degrees().round(), 10.0);
///
/// let mut wheel = Angle::from_degrees(360.0);
/// assert_eq!(wheel, Angle::ZERO);
/// wheel -= Angle::from_degrees(720.0) * 0.125;
/// assert_eq!(wheel.degrees().round(), -90.0);
/// ```
#[derive(Clone, Copy, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Angle(f32);

impl Angle {
    /// To the right.
    pub const ZERO: Self = Self(0.0);

    /// A whole turn is 2π.
    pub const fn from_radians(radians: f32) -> Self {
        Self(radians)
    }

    /// A whole turn is 360.
    pub const fn from_degrees(degrees: f32) -> Self {
        Self(degrees.to_radians())
    }

    /// The way that a vector points. That of zero is zero.
    pub fn of(vector: impl Into<Vec2>) -> Self {
        let Vec2 { x, y } = vector.into();
        Self(libm::atan2f(y, x))
    }

    /// From −π to π.
    pub fn radians(self) -> f32 {
        libm::remainderf(self.0, TAU)
    }

    /// From −180 to 180.
    pub fn degrees(self) -> f32 {
        self.radians().to_degrees()
    }

    /// The vector of length 1 that points this way.
    pub fn direction(self) -> Vec2 {
        let (sin, cos) = libm::sincosf(self.0);
        Vec2::new(cos, sin)
    }
}

/// Whole turns make no difference.
impl PartialEq for Angle {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.radians() == other.radians()
    }
}

impl Blend for Angle {
    fn blend(self, to: Self, amount: f32) -> Self {
        self + Self((to - self).0 * amount)
    }
}

impl Add for Angle {
    type Output = Self;
    /// Whole turns are taken out, so that what spins for hours loses no precision.
    fn add(self, other: Self) -> Self {
        Self(Self(self.0 + other.0).radians())
    }
}

impl AddAssign for Angle {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Neg for Angle {
    type Output = Self;
    fn neg(self) -> Self {
        Self(-self.0)
    }
}

impl Sub for Angle {
    type Output = Self;
    /// The shortest turn from `other` to this.
    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl SubAssign for Angle {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Mul<f32> for Angle {
    type Output = Self;
    /// Whole turns count here, so that a spin of 720 degrees a second can be scaled to a tick.
    fn mul(self, factor: f32) -> Self {
        Self(self.0 * factor)
    }
}
