//! Where files are kept: on a disk, or in a browser's `localStorage`.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod disk;

#[cfg(target_family = "wasm")]
pub(super) use browser::{READ_REMEDY, WRITE_REMEDY, open, open_bytes, write, write_bytes};
#[cfg(not(target_family = "wasm"))]
pub(super) use disk::{READ_REMEDY, WRITE_REMEDY, open, open_bytes, write, write_bytes};
