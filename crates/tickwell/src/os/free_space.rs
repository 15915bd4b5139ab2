//! How much room is left on a disk.

use std::path::Path;

/// The bytes that this user may still write on the disk that holds `path`, if that is known. Some
/// network file systems answer 0 to say that they do not know.
#[cfg(not(target_family = "wasm"))]
pub fn free_space(path: &Path) -> Option<u64> {
    fs4::available_space(path).ok().filter(|bytes| *bytes > 0)
}

/// A browser has no disk.
#[cfg(target_family = "wasm")]
pub fn free_space(_: &Path) -> Option<u64> {
    None
}
