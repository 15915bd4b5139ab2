//! glam's vectors blend along a line, and its quaternions along the shorter arc.

use crate::{Blend, Vec2};

/// Unlike glam's `lerp`, this keeps a value that does not change exactly as it is.
macro_rules! blend_linearly {
    ($scalar:ty: $($type:ident),+) => {$(
        impl Blend for glam::$type {
            fn blend(self, to: Self, amount: f32) -> Self {
                self + (to - self) * <$scalar>::from(amount)
            }
        }
    )+};
}

blend_linearly!(f32: Vec2, Vec3, Vec3A, Vec4);
blend_linearly!(f64: DVec2, DVec3, DVec4);

impl Blend for glam::Quat {
    fn blend(self, to: Self, amount: f32) -> Self {
        self.slerp(to, amount)
    }
}

impl Blend for glam::DQuat {
    fn blend(self, to: Self, amount: f32) -> Self {
        self.slerp(to, amount.into())
    }
}

impl From<glam::Vec2> for Vec2 {
    fn from(vector: glam::Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

impl From<Vec2> for glam::Vec2 {
    fn from(vector: Vec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}
