//! The system's clipboard, for text. Reading it waits for the program that owns it.

#[cfg(target_os = "linux")]
mod linux;
mod shared;

#[cfg(target_os = "linux")]
pub use linux::LinuxClipboard as SystemClipboard;
#[cfg(not(target_os = "linux"))]
pub use shared::SharedClipboard as SystemClipboard;
