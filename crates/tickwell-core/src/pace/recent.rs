//! The last few hundred durations of some kind, and how bad they get.

use core::time::Duration;

use crate::time::nanos;

/// A ring of recent durations, each cut off at four seconds.
#[derive(Clone, Debug)]
pub(crate) struct Recent<const N: usize> {
    samples: [u32; N],
    count: usize,
    next: usize,
}

impl<const N: usize> Default for Recent<N> {
    fn default() -> Self {
        Self { samples: [0; N], count: 0, next: 0 }
    }
}

impl<const N: usize> Recent<N> {
    pub fn push(&mut self, span: Duration) {
        self.samples[self.next] = u32::try_from(nanos(span)).unwrap_or(u32::MAX);
        self.next = (self.next + 1) % N;
        self.count = (self.count + 1).min(N);
    }

    /// The duration that only `per_mille` in a thousand exceed. Zero if there are none.
    pub fn exceeded_by(&self, per_mille: usize) -> Duration {
        let Some(last) = self.count.checked_sub(1) else { return Duration::ZERO };
        let mut samples = self.samples;
        let rank = last - (self.count * per_mille / 1000).min(last);
        Duration::from_nanos((*samples[..self.count].select_nth_unstable(rank).1).into())
    }
}
