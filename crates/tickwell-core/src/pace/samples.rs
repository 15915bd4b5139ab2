//! A ring buffer of recent durations, with its percentiles.

use core::time::Duration;

use crate::time::nanos;

/// A ring of recent durations, each cut off at four seconds.
#[derive(Clone, Debug)]
pub(crate) struct RecentSamples<const N: usize> {
    samples: [u32; N],
    count: usize,
    next: usize,
}

impl<const N: usize> Default for RecentSamples<N> {
    fn default() -> Self {
        Self { samples: [0; N], count: 0, next: 0 }
    }
}

impl<const N: usize> RecentSamples<N> {
    pub fn push(&mut self, span: Duration) {
        self.samples[self.next] = u32::try_from(nanos(span)).unwrap_or(u32::MAX);
        self.next = (self.next + 1) % N;
        self.count = (self.count + 1).min(N);
    }

    /// The margin that minimises `margin + penalty × (the share of samples that exceed it)`. Whatever
    /// the penalty, it covers at least three samples in four.
    pub fn cheapest_margin(&self, penalty: Duration) -> Duration {
        let mut samples = self.samples;
        let Some(last) = self.count.checked_sub(1) else { return Duration::ZERO };
        let (samples, least) = (&mut samples[..self.count], last - self.count / 4);
        samples.select_nth_unstable(least).2.sort_unstable();
        let penalty = nanos(penalty) / self.count as u64;
        let choices = samples[least..].iter().rev().map(|&sample| u64::from(sample)).zip(0_u64..);
        let best = choices.min_by_key(|&(margin, exceeding)| margin + exceeding * penalty);
        Duration::from_nanos(best.map_or(0, |(margin, _)| margin))
    }

    /// The duration that only `per_mille` in a thousand exceed. Zero if there are none.
    pub fn exceeded_by(&self, per_mille: usize) -> Duration {
        let Some(last) = self.count.checked_sub(1) else { return Duration::ZERO };
        let mut samples = self.samples;
        let rank = last - (self.count * per_mille / 1000).min(last);
        Duration::from_nanos((*samples[..self.count].select_nth_unstable(rank).1).into())
    }
}
