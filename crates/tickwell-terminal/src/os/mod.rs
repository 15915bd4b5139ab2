//! What differs between systems. Each system's module offers the same items.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// What the terminal replied when it was asked how it reports keys.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct KeyboardSupport {
    /// Whether any reply came in time.
    pub replied: bool,
    pub reports_releases: bool,
}
