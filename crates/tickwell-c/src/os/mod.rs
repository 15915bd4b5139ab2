//! What differs between systems: crashes, addresses, strings, and the loop that drags a window.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::{ADDRESSES, CrashHandlers, Pump, is_mapped, program_memory, string_of};
#[cfg(windows)]
pub use self::windows::{ADDRESSES, CrashHandlers, Pump, is_mapped, program_memory, string_of};
