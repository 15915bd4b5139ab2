//! Tests that start the real program.

mod headless;
#[cfg(target_os = "linux")]
mod recording;
#[cfg(unix)]
mod web;
