//! Reads the system's best monotonic clock, and sleeps.

use std::time::Duration;

use tickwell_core::host::Sleeper;
use tickwell_core::{Clock, RealInstant};

use super::system::{self, ClockSource};

/// The best monotonic clock that this system has, or else a coarser one. Every value of this type
/// reads the same time.
#[derive(Clone, Copy, Debug)]
pub struct SystemClock(ClockSource);

impl SystemClock {
    /// Picks the clock.
    pub fn new() -> Self {
        let working = system::CLOCK_SOURCES.into_iter().find(|source| source.read().is_some());
        Self(working.unwrap_or(system::CLOCK_SOURCES[0]))
    }

    /// The system's own name for the clock that was picked.
    pub fn name(&self) -> &'static str {
        self.0.name
    }

    /// The smallest step by which the clock is seen to move. This takes up to 20 ms, or two steps.
    pub fn resolution(&self) -> Duration {
        let began = self.now();
        let mut smallest = Duration::MAX;
        let mut last = began;
        let mut steps = 0;
        // The number of readings is bounded in case the clock does not move at all.
        for _ in 0..50_000_000 {
            let now = self.now();
            if now > last {
                smallest = smallest.min(now - last);
                steps += 1;
            }
            last = now;
            if steps >= 1000 || (steps >= 2 && now - began > Duration::from_millis(20)) {
                break;
            }
        }
        smallest
    }

    /// What one reading costs: the best of ten batches, each long enough for the clock to time it.
    pub fn cost(&self) -> Duration {
        let length = self.resolution().clamp(Duration::from_micros(200), Duration::from_millis(20));
        let batch = |_| {
            let began = self.now();
            let readings = (1..10_000_000).find(|_| self.now() - began >= length);
            (self.now() - began) / readings.unwrap_or(1)
        };
        (0..10).map(batch).min().unwrap_or_default()
    }
}

impl Default for SystemClock {
    fn default() -> Self {
        Self::new()
    }
}

impl Clock for SystemClock {
    #[inline]
    fn now(&self) -> RealInstant {
        RealInstant::from_nanos(self.0.read().unwrap_or(0))
    }
}

impl Sleeper for SystemClock {
    fn sleep(&mut self, span: Duration) {
        system::sleep(span);
    }

    /// Apple's kernel may put a timer off by a quarter of its length, up to 5 ms.
    fn stretches_sleeps(&self) -> bool {
        cfg!(target_vendor = "apple")
    }
}
