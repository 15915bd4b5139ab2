//! Two numbers: a position, a motion or a direction.

use core::ops::{Add, AddAssign, Div, Mul, MulAssign, Neg, Sub, SubAssign};

/// A point or a direction. `x` grows to the right and `y` downward.
///
/// It converts to and from `[f32; 2]`, and so to the vectors of any maths crate.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Vec2 {
    /// To the right.
    pub x: f32,
    /// Downward.
    pub y: f32,
}

impl Vec2 {
    /// The origin, or no motion.
    pub const ZERO: Self = Self::new(0.0, 0.0);

    /// A vector from its parts.
    pub const fn new(x: f32, y: f32) -> Self {
        Self { x, y }
    }

    /// The distance from the origin. It is the same on every platform, to the last bit.
    pub fn length(self) -> f32 {
        let [x, y] = [self.x, self.y].map(f64::from);
        square_root(x * x + y * y) as f32
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

/// `core` has no square root. Halving the exponent is within 6% of it, and each of Newton's steps
/// squares the error.
pub(crate) fn square_root(square: f64) -> f64 {
    if !square.is_normal() {
        return square;
    }
    let guess = f64::from_bits((square.to_bits() + 1.0_f64.to_bits()) / 2);
    (0..4).fold(guess, |root, _| (root + square / root) / 2.0)
}

impl Add for Vec2 {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl AddAssign for Vec2 {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Vec2 {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f32> for Vec2 {
    type Output = Self;
    fn mul(self, factor: f32) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

impl SubAssign for Vec2 {
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

impl Neg for Vec2 {
    type Output = Self;
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y)
    }
}

impl Mul<Vec2> for f32 {
    type Output = Vec2;
    fn mul(self, vector: Vec2) -> Vec2 {
        vector * self
    }
}

impl MulAssign<f32> for Vec2 {
    fn mul_assign(&mut self, factor: f32) {
        *self = *self * factor;
    }
}

impl Div<f32> for Vec2 {
    type Output = Self;
    fn div(self, divisor: f32) -> Self {
        Self::new(self.x / divisor, self.y / divisor)
    }
}

impl From<[f32; 2]> for Vec2 {
    fn from([x, y]: [f32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Vec2> for [f32; 2] {
    fn from(vector: Vec2) -> Self {
        [vector.x, vector.y]
    }
}
