//! Waiting in a browser, where nothing may block.

use std::io;
use std::time::Duration;

/// This type has no values, because `new` always fails in a browser.
pub enum Parker {}

impl Parker {
    pub fn new() -> io::Result<Self> {
        let advice = "a browser cannot block, so Headless cannot run there; use a Window";
        Err(io::Error::new(io::ErrorKind::Unsupported, advice))
    }

    pub fn waker(&self) -> fn() {
        match *self {}
    }

    pub fn park(&self) {
        match *self {}
    }

    pub fn park_timeout(&self, _: Duration) {
        match *self {}
    }
}

/// There is no resolution to raise here.
pub struct TimerResolution;

impl TimerResolution {
    pub fn new() -> Self {
        Self
    }

    pub fn before_wait(&mut self, span: Duration) -> Duration {
        span
    }

    pub fn restore(&mut self) {}
}
