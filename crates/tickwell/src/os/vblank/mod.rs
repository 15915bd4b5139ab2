//! Vblank times from the window system, for renderers whose present does not wait for them.

#[cfg(windows)]
mod dwm;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(any(target_os = "linux", windows)))]
mod none;

#[cfg(windows)]
use dwm as system;
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(any(target_os = "linux", windows)))]
use none as system;

pub(crate) use system::open;
use tickwell_core::{Rate, RealInstant};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Vblank {
    pub at: RealInstant,
    /// The display's own count of refreshes.
    pub count: Option<u64>,
    /// The display's exact rate, where the source tells it.
    pub rate: Option<Rate>,
}

/// A source of vblank times, which is polled once a frame. It never blocks or wakes the loop.
pub(crate) trait Vblanks {
    /// Called just before each picture is presented.
    fn before_present(&mut self) {}

    /// The latest vblank that has not been reported yet.
    fn latest(&mut self) -> Option<Vblank>;
}
