//! Plays in the terminal, on the systems that have one.

#[cfg(not(target_family = "wasm"))]
mod native;
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
pub use native::{is_available, play};
#[cfg(target_family = "wasm")]
pub use web::{is_available, play};
