//! Tests that start the real program.

mod headless;
#[cfg(target_os = "linux")]
mod recording;
#[cfg(target_os = "linux")]
mod report;
#[cfg(target_os = "linux")]
mod web;
