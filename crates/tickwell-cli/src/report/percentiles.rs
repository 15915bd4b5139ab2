//! Percentiles to three digits, so that frames of 16.7 ms are not shown as 16.5.

use std::collections::BTreeMap;
use std::time::Duration;

/// Counts how often each time occurs. Times are rounded to three digits, so each power of ten has
/// at most 900 entries.
#[derive(Default)]
pub struct Percentiles {
    counts: BTreeMap<Duration, u64>,
    count: u64,
}

impl Percentiles {
    pub fn record(&mut self, time: Duration) {
        let nanos = time.as_nanos();
        let unit = 10_u128.pow(nanos.max(100).ilog10() - 2);
        let rounded = ((nanos + unit / 2) / unit * unit).try_into().unwrap_or(u64::MAX);
        *self.counts.entry(Duration::from_nanos(rounded)).or_default() += 1;
        self.count += 1;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    /// The time that `percent` of them do not exceed, or zero if there are none.
    pub fn percentile(&self, percent: f64) -> Duration {
        let wanted = self.count as f64 * percent / 100.0;
        let mut seen = 0;
        let reached = self.counts.iter().find(|(_, count)| {
            seen += *count;
            seen as f64 >= wanted
        });
        reached.map_or(Duration::ZERO, |(time, _)| *time)
    }
}
