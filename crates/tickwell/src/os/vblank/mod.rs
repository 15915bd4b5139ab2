//! Vblank times from the window system, for renderers whose present does not wait for them.

#[cfg_attr(target_os = "linux", path = "linux.rs")]
#[cfg_attr(windows, path = "dwm.rs")]
#[cfg_attr(not(any(target_os = "linux", windows)), path = "none.rs")]
mod system;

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

/// A source is only ever asked, once a frame. It never blocks and never wakes the loop.
pub(crate) trait Vblanks {
    /// Called just before each picture is presented.
    fn before_present(&mut self) {}

    /// The latest vblank that has not been reported yet.
    fn latest(&mut self) -> Option<Vblank>;
}
