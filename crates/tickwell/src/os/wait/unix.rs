//! Waiting on systems whose ordinary timeouts are already exact.

use std::io;
use std::thread::{self, Thread};
use std::time::Duration;

/// Blocks the thread that made it, until a waker is called. A wait may also end for no reason.
pub struct Parker(Thread);

impl Parker {
    pub fn new() -> io::Result<Self> {
        Ok(Self(thread::current()))
    }

    pub fn waker(&self) -> impl Fn() + Send + Sync + use<> {
        let thread = self.0.clone();
        move || thread.unpark()
    }

    pub fn park(&self) {
        thread::park();
    }

    pub fn park_timeout(&self, span: Duration) {
        thread::park_timeout(span);
    }
}

/// There is no resolution to raise here.
#[cfg(not(all(target_os = "macos", feature = "window")))]
pub struct TimerResolution;

#[cfg(not(all(target_os = "macos", feature = "window")))]
impl TimerResolution {
    pub fn new() -> Self {
        Self
    }

    pub fn before_wait(&mut self, span: Duration) -> Duration {
        span
    }

    pub fn restore(&mut self) {}
}
