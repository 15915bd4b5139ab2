//! Sets the system's priorities. It keeps no record of them: the caller says what is in force.

mod levels;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(target_vendor = "apple")]
mod mach;
#[cfg(all(unix, not(target_os = "linux"), not(target_vendor = "apple")))]
mod no_mach;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
#[cfg(target_family = "wasm")]
mod web;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(all(unix, not(target_os = "linux")))]
use other_unix as system;
#[cfg(target_family = "wasm")]
use web as system;
#[cfg(windows)]
use windows as system;

pub use levels::{PriorityError, ProcessClass, ThreadPriority};
pub(crate) use system::{Thread, can_starve, set_class, set_level, this_thread};
