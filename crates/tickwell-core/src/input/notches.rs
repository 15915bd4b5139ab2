//! Adds up a wheel's fractions into whole notches.

use super::Vec2;

/// On each axis, the turn that has not yet made a whole notch.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Notches([f32; 2]);

impl Notches {
    /// The notches that `turn` completes, as `[x, y]`.
    pub fn add(&mut self, turn: Vec2) -> [i32; 2] {
        [0, 1].map(|axis| {
            let (part, turn) = (&mut self.0[axis], [turn.x, turn.y][axis]);
            // Going back starts afresh, or the first click of a reversal would be swallowed.
            let sum = if *part * turn < 0.0 { turn } else { *part + turn };
            // The nudge lets ten tenths, which floats make 0.99999994, be a notch.
            let whole = (sum + 0.0001_f32.copysign(sum)) as i32;
            *part = (sum - whole as f32).clamp(-1.0, 1.0);
            whole
        })
    }
}
