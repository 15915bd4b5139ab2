//! Tests that start the real program. `cargo xtask` picks the ignored ones by their module's name.

mod command_line;
#[cfg(all(target_os = "linux", feature = "sound"))]
mod speaker;
#[cfg(target_os = "linux")]
mod terminal;
#[cfg(target_os = "linux")]
mod web;
#[cfg(target_os = "linux")]
mod window;
#[cfg(target_os = "linux")]
mod wine;
