//! Percentiles of durations, in fixed memory.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use crate::time::nanos;

/// Each doubling of the duration is divided into 2^4 buckets.
const FINE_BITS: u32 = 4;
/// Everything from 2^36 ns (69 s) up shares the last bucket.
const TOP_BITS: u32 = 36;
const BUCKETS: usize = ((TOP_BITS - FINE_BITS + 1) << FINE_BITS) as usize;

/// A distribution of durations. It takes 4 KiB however many it has seen.
///
/// The count, the total and the maximum are exact. Percentiles are within 3.2%, up to a minute.
#[derive(Clone, PartialEq, Eq)]
pub struct Histogram {
    buckets: Box<[u64; BUCKETS]>,
    count: u64,
    total: u64,
    max: u64,
}

impl Default for Histogram {
    fn default() -> Self {
        Self { buckets: Box::new([0; BUCKETS]), count: 0, total: 0, max: 0 }
    }
}

impl Histogram {
    /// Adds one duration.
    #[inline]
    pub fn record(&mut self, span: Duration) {
        self.record_nanos(nanos(span));
    }

    #[inline]
    pub(crate) fn record_nanos(&mut self, span: u64) {
        self.record_many(span, 1);
    }

    #[inline]
    pub(crate) fn record_many(&mut self, span: u64, count: u64) {
        let shift = (span >> (FINE_BITS + 1)).checked_ilog2().map_or(0, |log| log + 1);
        let bucket = (u64::from(shift) << FINE_BITS) + (span >> shift);
        self.buckets[(bucket as usize).min(BUCKETS - 1)] += count;
        self.count += count;
        self.total = self.total.saturating_add(span.saturating_mul(count));
        self.max = self.max.max(span);
    }

    /// How many durations it has seen.
    pub fn count(&self) -> u64 {
        self.count
    }

    /// Their sum.
    pub fn total(&self) -> Duration {
        Duration::from_nanos(self.total)
    }

    /// Their mean, or zero if there are none.
    pub fn mean(&self) -> Duration {
        Duration::from_nanos(self.total / self.count.max(1))
    }

    /// The longest, or zero if there are none.
    pub fn max(&self) -> Duration {
        Duration::from_nanos(self.max)
    }

    /// The duration that `percent` of them (0 to 100) do not exceed, or zero if there are none.
    pub fn percentile(&self, percent: f64) -> Duration {
        let wanted = self.count as f64 * percent / 100.0;
        let mut seen = 0;
        let found = self.buckets.iter().position(|&count| {
            seen += count;
            count > 0 && seen as f64 >= wanted
        });
        let middle = found.filter(|_| percent < 100.0).map_or(u64::MAX, |bucket| {
            let shift = (bucket as u64 >> FINE_BITS).saturating_sub(1);
            ((bucket as u64 - (shift << FINE_BITS)) << shift) + (1 << shift >> 1)
        });
        Duration::from_nanos(middle.min(self.max))
    }
}

impl fmt::Debug for Histogram {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Histogram")
            .field("count", &self.count)
            .field("median", &self.percentile(50.0))
            .field("max", &self.max())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn percentiles_are_within_the_stated_error_at_every_scale() {
        for unit in [1, 13, 1_000, 777_777, 60_000_000] {
            let mut histogram = Histogram::default();
            (1..=1000).for_each(|n| histogram.record_nanos(n * unit));
            for percent in [1, 50, 90, 99, 100] {
                let exact = (percent * 10 * unit) as f64;
                let found = histogram.percentile(percent as f64).as_nanos() as f64;
                assert!((found / exact - 1.0).abs() <= 0.032, "{found} for {exact}");
            }
        }
    }

    #[test]
    fn nothing_and_for_ever_are_both_ordinary() {
        let mut histogram = Histogram::default();
        assert_eq!(histogram.percentile(50.0), Duration::ZERO);
        histogram.record(Duration::MAX);
        assert_eq!((histogram.count(), histogram.max().as_nanos()), (1, u64::MAX.into()));
    }
}
