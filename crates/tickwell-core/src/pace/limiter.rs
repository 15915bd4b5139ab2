//! A frame limiter for a loop of your own.

use core::time::Duration;

use super::fixed_rate::FixedRate;
use super::waiter::{Sleeper, Waiter};
use crate::time::{Rate, RealInstant};

/// Holds any loop to a rate. Its deadlines are absolute, so it does not drift, and after a stall it
/// does not hurry to catch up.
#[derive(Clone, Debug)]
pub struct Limiter<S> {
    waiter: Waiter<S>,
    fixed: FixedRate,
    last: RealInstant,
}

impl<S: Sleeper + Default> Limiter<S> {
    /// A limiter whose first deadline is one period from now.
    pub fn new(rate: Rate) -> Self {
        Self::with_waiter(rate, Waiter::default())
    }
}

impl<S: Sleeper> Limiter<S> {
    /// As [`new`](Self::new), on a waiter that has been set up already.
    pub fn with_waiter(rate: Rate, waiter: Waiter<S>) -> Self {
        let last = waiter.sleeper().now();
        Self { waiter, fixed: FixedRate::new(last, rate), last }
    }

    /// Waits for the next frame, and returns the time since the last one.
    pub fn wait(&mut self) -> Duration {
        let deadline = self.fixed.deadline();
        let mut now = self.waiter.sleeper().now();
        if now >= self.last {
            now = self.waiter.wait_until(deadline);
        }
        if now < deadline {
            // The clock has stepped back.
            self.fixed = FixedRate::new(now, self.fixed.rate());
        } else {
            self.fixed.begin(now);
        }
        now - core::mem::replace(&mut self.last, now)
    }
}
