//! Modal loops: those that a system runs in place of ours while the user holds the window.

#[cfg_attr(windows, path = "windows/mod.rs")]
#[cfg_attr(not(windows), path = "none.rs")]
mod system;

pub(crate) use system::ModalLoops;
