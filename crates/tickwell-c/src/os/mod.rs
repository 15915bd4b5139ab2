//! What differs between systems: crashes, addresses, strings, and the loop that drags a window.

#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use self::unix::{
    ADDRESSES, CrashHandlers, Pump, begins_block, fresh_pages, is_in_use, is_mapped, low_heap,
    program_memory, string_of,
};
#[cfg(windows)]
pub use self::windows::{
    ADDRESSES, CrashHandlers, Pump, begins_block, fresh_pages, is_in_use, is_mapped, low_heap,
    program_memory, string_of,
};
