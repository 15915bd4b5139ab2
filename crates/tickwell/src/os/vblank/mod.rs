//! Vblank times from the window system, for renderers whose present does not wait for them.

#[cfg(target_os = "macos")]
mod display_link;
#[cfg(windows)]
mod dwm;
#[cfg(any(target_os = "macos", test))]
mod forecast;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
mod none;

#[cfg(target_os = "macos")]
use display_link as system;
#[cfg(windows)]
use dwm as system;
#[cfg(target_os = "linux")]
use linux as system;
#[cfg(not(any(target_os = "linux", target_os = "macos", windows)))]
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
    /// When the picture that it first showed was presented, where the source tells which that was.
    pub picture_ready: Option<RealInstant>,
}

/// A source of vblank times, which is polled once a frame. It never blocks or wakes the loop.
pub(crate) trait Vblanks {
    /// Called just before each picture is presented.
    fn before_present(&mut self) {}

    /// Called when the window may have moved to another display.
    fn follow_window(&mut self) {}

    /// Called when no vblanks are needed until the next call of `latest`.
    fn rest(&mut self) {}

    /// The latest vblank that has not been reported yet.
    fn latest(&mut self) -> Option<Vblank>;
}
