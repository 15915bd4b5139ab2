//! Modal loops: event loops that the system runs in place of ours, such as during a window drag.

#[cfg(not(windows))]
mod none;
#[cfg(windows)]
mod windows;

#[cfg(not(windows))]
pub(crate) use none::ModalLoops;
#[cfg(windows)]
pub(crate) use windows::ModalLoops;
