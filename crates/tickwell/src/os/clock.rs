//! The system's best clock, and its sleep.

use std::time::Duration;

use tickwell_core::{Clock, RealInstant, Sleeper};

use super::system::{self, Source};

/// The best monotonic clock that this system has, or else a coarser one. All agree on the time.
#[derive(Clone, Copy, Debug)]
pub struct SystemClock(Source);

impl SystemClock {
    /// Picks the clock.
    pub fn new() -> Self {
        let working = system::SOURCES.into_iter().find(|source| source.read().is_some());
        Self(working.unwrap_or(system::SOURCES[0]))
    }

    /// The system's own name for the clock that was picked.
    pub fn name(&self) -> &'static str {
        self.0.name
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
}
