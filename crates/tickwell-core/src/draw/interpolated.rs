//! Values that ticks set and frames draw in between.

use super::Frame;
use crate::input::Vec2;
use crate::world::Tick;

/// A value that has states in between two others.
pub trait Blend: Copy {
    /// `self` at 0, `to` at 1, and a mixture in between.
    fn blend(self, to: Self, amount: f32) -> Self;
}

impl Blend for f32 {
    fn blend(self, to: Self, amount: f32) -> Self {
        self + (to - self) * amount
    }
}

impl Blend for f64 {
    fn blend(self, to: Self, amount: f32) -> Self {
        self + (to - self) * f64::from(amount)
    }
}

impl Blend for Vec2 {
    fn blend(self, to: Self, amount: f32) -> Self {
        self + (to - self) * amount
    }
}

impl<T: Blend, const N: usize> Blend for [T; N] {
    fn blend(self, to: Self, amount: f32) -> Self {
        core::array::from_fn(|index| self[index].blend(to[index], amount))
    }
}

impl<A: Blend, B: Blend> Blend for (A, B) {
    fn blend(self, to: Self, amount: f32) -> Self {
        (self.0.blend(to.0, amount), self.1.blend(to.1, amount))
    }
}

/// A value that is set in ticks and drawn smoothly at any frame rate, up to one tick behind.
///
/// It knows the tick that last set it. So one that is left alone is drawn at rest, and one that is
/// set twice in a tick still glides from where that tick found it.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Interpolated<T> {
    before: T,
    value: T,
    tick: u64,
}

impl<T: Blend> Interpolated<T> {
    /// A value at rest.
    pub const fn new(value: T) -> Self {
        Self { before: value, value, tick: 0 }
    }

    /// The latest value, for the game's rules.
    pub fn get(&self) -> T {
        self.value
    }

    /// Moves to `value` over this tick.
    pub fn set<G>(&mut self, tick: &Tick<G>, value: T) {
        if self.tick != tick.number() {
            self.before = self.value;
            self.tick = tick.number();
        }
        self.value = value;
    }

    /// As [`set`](Self::set). With the tick last, the value can be worked out from it in place, as
    /// in `x.move_to(tick.random().fraction(), tick)`.
    pub fn move_to<G>(&mut self, value: T, tick: &Tick<G>) {
        self.set(tick, value);
    }

    /// Jumps to `value`, without being drawn on the way.
    pub fn teleport(&mut self, value: T) {
        self.before = value;
        self.value = value;
    }

    /// The value to draw.
    pub fn at(&self, frame: &Frame) -> T {
        if self.tick == frame.ticks() {
            self.before.blend(self.value, frame.blend())
        } else {
            self.value
        }
    }
}
