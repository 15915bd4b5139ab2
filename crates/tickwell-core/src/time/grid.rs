//! Evenly spaced instants at an exact rate. Ticks and fixed-rate frames both lie on one.

use super::rate::NANOS_PER_SECOND;
use super::{Instant, Rate};

/// The points `origin + floor(k / rate)`, walked in order with the remainder carried.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Grid<I> {
    rate: Rate,
    point: I,
    /// The fraction of a nanosecond that `point` was rounded down by, in units of `1 / count`.
    carry: u64,
    count: u64,
    whole: u64,
    remainder: u64,
}

impl<I: Instant> Grid<I> {
    pub fn new(origin: I, rate: Rate) -> Self {
        let (count, seconds) = rate.into();
        let count = u64::from(count);
        let span = u64::from(seconds) * NANOS_PER_SECOND;
        Self { rate, point: origin, carry: 0, count, whole: span / count, remainder: span % count }
    }

    /// Rebuilds a grid from its saved point and `carry`. Returns `None` if that `carry` is impossible
    /// at this rate.
    pub fn resume(point: I, rate: Rate, carry: u64) -> Option<Self> {
        Some(Self { carry, ..Self::new(point, rate) }).filter(|grid| carry < grid.count)
    }

    pub fn carry(&self) -> u64 {
        self.carry
    }

    pub fn rate(&self) -> Rate {
        self.rate
    }

    /// The current point.
    pub fn point(&self) -> I {
        self.point
    }

    /// The point after the present one.
    #[inline]
    pub fn next(&self) -> I {
        let extra = u64::from(self.carry + self.remainder >= self.count);
        I::from_raw(self.point.raw().saturating_add(self.whole + extra))
    }

    #[inline]
    pub fn step(&mut self) {
        self.point = self.next();
        self.carry += self.remainder;
        if self.carry >= self.count {
            self.carry -= self.count;
        }
    }

    /// Goes to the last point at or before `limit`, and returns the number of steps that took.
    #[inline]
    pub fn skip_to(&mut self, limit: I) -> u64 {
        if limit < self.next() {
            return 0;
        }
        if limit.raw() - self.next().raw() < self.whole {
            self.step();
            return 1;
        }
        let count = u128::from(self.count);
        let span = u128::from(self.whole) * count + u128::from(self.remainder);
        let room = (u128::from(limit.raw() - self.point.raw()) + 1) * count - 1;
        let steps = (room - u128::from(self.carry)) / span;
        let moved = steps * span + u128::from(self.carry);
        self.point = I::from_raw(self.point.raw() + (moved / count) as u64);
        self.carry = (moved % count) as u64;
        steps as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::time::GameInstant;

    #[test]
    fn skipping_and_stepping_visit_the_same_points() {
        for rate in [Rate::hz(60), Rate::hz(7), Rate::new(60_000, 1001).unwrap()] {
            let mut stepped = Grid::new(GameInstant::ZERO, rate);
            let mut skipped = stepped;
            for k in 1..=3000 {
                stepped.step();
                assert_eq!(stepped.point().since_start(), rate.span_of(k));
                if k % 7 == 0 {
                    let just_before = GameInstant::from_nanos(stepped.point().as_nanos() - 1);
                    assert_eq!(skipped.skip_to(just_before), 6);
                    assert_eq!(skipped.skip_to(stepped.point()), 1);
                    assert_eq!(skipped.next(), stepped.next());
                }
            }
        }
    }
}
