//! The library's tests, in one executable, which builds much sooner than many.
//!
//! Tests that need more than Rust are ignored, and `cargo xtask` picks them by their module's name.

#[cfg(target_os = "linux")]
mod backlog;
#[cfg(feature = "files")]
mod bindings;
mod crashes;
#[cfg(all(target_os = "linux", feature = "gamepad", feature = "window"))]
mod gamepad;
mod headless;
#[cfg(target_os = "linux")]
mod installed;
mod periodic;
#[cfg(all(target_os = "linux", feature = "canvas"))]
mod programs;
mod recording;
#[cfg(feature = "files")]
mod release_files;
#[cfg(all(target_os = "linux", feature = "canvas"))]
mod reporter;
#[cfg(feature = "files")]
mod saving;
#[cfg(unix)]
mod signals;
#[cfg(target_os = "linux")]
mod sluggard;
mod trace;
mod watched;
#[cfg(all(target_os = "linux", feature = "canvas"))]
mod wayland;
#[cfg(target_os = "linux")]
mod web;
#[cfg(all(target_os = "linux", feature = "canvas"))]
mod window;
#[cfg(target_os = "linux")]
mod wine;
#[cfg(all(target_os = "linux", feature = "canvas"))]
mod witness;
mod workers;

/// The arguments with which this executable runs the calling test alone, in a new process.
fn only_this_test() -> [String; 2] {
    ["--exact".into(), std::thread::current().name().expect("a test's thread").into()]
}
