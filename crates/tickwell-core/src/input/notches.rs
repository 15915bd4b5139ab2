//! Adds up a wheel's fractions into whole notches.

use super::Vec2;

/// On each axis, the turn that has not yet made a whole notch.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(super) struct Notches([f32; 2]);

impl Notches {
    /// The notches that `turn` completes, as `[x, y]`.
    pub fn add(&mut self, turn: Vec2) -> [i32; 2] {
        [0, 1].map(|axis| {
            let remainder = &mut self.0[axis];
            let turn = [turn.x, turn.y][axis];
            // A change of direction drops the remainder, which would swallow the first click back.
            let sum = if *remainder * turn < 0.0 { turn } else { *remainder + turn };
            // The small bias makes ten tenths count as a notch, although they add up to 0.99999994.
            let whole = (sum + 0.0001_f32.copysign(sum)) as i32;
            *remainder = (sum - whole as f32).clamp(-1.0, 1.0);
            whole
        })
    }
}
