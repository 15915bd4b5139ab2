//! A seeded source of random numbers whose sequence never changes.

use core::ops::{Bound, RangeBounds};

/// Seeded random numbers for games. Not for secrets.
///
/// A seed gives the same numbers on every platform and in every release, because replays depend on
/// it. That is also why the generator (PCG32, XSH-RR) and the mapping to ranges are kept here and
/// not taken from a crate.
///
/// ```
/// let mut random = tickwell_core::Random::new(7);
/// let die = random.range(1..=6);
/// assert!((1..=6).contains(&die));
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Random {
    state: u64,
    stream: u64,
}

impl Random {
    /// A generator that starts from `seed`.
    pub fn new(seed: u64) -> Self {
        Self::on_stream(seed, 0)
    }

    /// One of many unrelated sequences from the same seed.
    pub(crate) fn on_stream(seed: u64, stream: u64) -> Self {
        let mut random = Self { state: 0, stream };
        random.next_u32();
        random.state = random.state.wrapping_add(seed);
        random.next_u32();
        random
    }

    /// 32 random bits.
    pub fn next_u32(&mut self) -> u32 {
        let old = self.state;
        self.state = old.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(self.stream << 1 | 1);
        ((((old >> 18) ^ old) >> 27) as u32).rotate_right((old >> 59) as u32)
    }

    /// 64 random bits, enough to seed another generator.
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) << 32 | u64::from(self.next_u32())
    }

    /// A whole number in `range`, each as likely as any other. An empty range gives its start.
    pub fn range(&mut self, range: impl RangeBounds<i32>) -> i32 {
        let first = match range.start_bound() {
            Bound::Included(&n) => i64::from(n),
            Bound::Excluded(&n) => i64::from(n) + 1,
            Bound::Unbounded => i64::from(i32::MIN),
        };
        let last = match range.end_bound() {
            Bound::Included(&n) => i64::from(n),
            Bound::Excluded(&n) => i64::from(n) - 1,
            Bound::Unbounded => i64::from(i32::MAX),
        };
        (first + self.below((last - first + 1).max(1) as u64) as i64) as i32
    }

    /// A number from 0 up to, but never reaching, 1.
    pub fn fraction(&mut self) -> f32 {
        (self.next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number from `low` to `high`.
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    /// True with the given probability, from 0 to 1.
    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// One of `items`, or `None` if there are none.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len() as u64) as usize)
    }

    /// A number in `0..bound`. It scales 64 random bits, so that the bias for a 32-bit bound is
    /// below one part in four billion.
    fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_sequence_is_the_reference_pcg32() {
        let mut random = Random::on_stream(42, 54);
        let first = [(); 4].map(|()| random.next_u32());
        assert_eq!(first, [0xa15c_02b7, 0x7b47_f409, 0xba1d_3330, 0x83d2_f293]);
    }

    #[test]
    fn a_range_gives_each_of_its_numbers_equally_and_no_other() {
        let mut random = Random::new(1);
        let mut seen = [0; 5];
        (0..50_000).for_each(|_| seen[(random.range(-2..=2) + 2) as usize] += 1);
        assert!(seen.iter().all(|n| (9_600..10_400).contains(n)), "{seen:?}");
        assert_eq!(random.range(3..3), 3);
        assert_eq!(random.pick::<u8>(&[]), None);
    }
}
