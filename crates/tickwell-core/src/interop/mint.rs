//! mint's vectors and points blend along a line, and its quaternions along the shorter arc.

use mint::{Point2, Point3, Quaternion, Vector2, Vector3, Vector4};

use crate::{Blend, Vec2};

macro_rules! blend_each_part {
    ($($type:ident { $($part:ident),+ }),+) => {$(
        impl<T: Blend> Blend for $type<T> {
            fn blend(self, to: Self, amount: f32) -> Self {
                Self { $($part: self.$part.blend(to.$part, amount)),+ }
            }
        }
    )+};
}

blend_each_part!(
    Point2 { x, y },
    Point3 { x, y, z },
    Vector2 { x, y },
    Vector3 { x, y, z },
    Vector4 { x, y, z, w }
);

/// A straight blend, brought back to length 1. Over one tick's turn that is as good as an arc.
impl Blend for Quaternion<f32> {
    fn blend(self, to: Self, amount: f32) -> Self {
        let dot = |a: [f32; 4], b: [f32; 4]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
        let [from, to]: [[f32; 4]; 2] = [self.into(), to.into()];
        let nearer = if dot(from, to) < 0.0 { to.map(|part| -part) } else { to };
        let mixed = from.blend(nearer, amount);
        let length = libm::sqrtf(dot(mixed, mixed)).max(f32::MIN_POSITIVE);
        mixed.map(|part| part / length).into()
    }
}

macro_rules! convert {
    ($($type:ident),+) => {$(
        impl From<$type<f32>> for Vec2 {
            fn from($type { x, y }: $type<f32>) -> Self {
                Self { x, y }
            }
        }

        impl From<Vec2> for $type<f32> {
            fn from(Vec2 { x, y }: Vec2) -> Self {
                Self { x, y }
            }
        }
    )+};
}

convert!(Point2, Vector2);

impl mint::IntoMint for Vec2 {
    type MintType = Vector2<f32>;
}
