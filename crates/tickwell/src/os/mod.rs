//! Code that differs between systems: each has its own file, behind one set of names.
//! This is the only module that may use `unsafe`.

#![allow(unsafe_code)]

mod clock;
#[cfg(any(windows, all(target_os = "macos", feature = "window"), test))]
mod counter;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) mod desktop;
mod disk;
#[cfg(all(feature = "gamepad", target_os = "linux"))]
pub(crate) mod force_feedback;
mod free_space;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) mod modal;
#[cfg(all(unix, not(target_os = "linux")))]
mod other_unix;
#[cfg(unix)]
mod posix;
pub(crate) mod priority;
#[cfg(all(feature = "timestamps", not(target_family = "wasm")))]
pub(crate) mod timestamps;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) mod vblank;
mod wait;
#[cfg(all(feature = "window", target_os = "linux"))]
mod wayland;
#[cfg(target_family = "wasm")]
mod web;
#[cfg(windows)]
mod windows;
#[cfg(all(windows, feature = "xinput"))]
pub(crate) mod xinput;

#[cfg(target_os = "linux")]
use linux as system;
#[cfg(all(unix, not(target_os = "linux")))]
use other_unix as system;
#[cfg(target_family = "wasm")]
use web as system;
#[cfg(windows)]
use windows as system;

pub use clock::SystemClock;
pub(crate) use disk::{rename_over, sync_file};
pub(crate) use free_space::free_space;
pub(crate) use system::exceeds_file_size_limit;
#[cfg_attr(not(feature = "clap"), allow(unused_imports))]
pub(crate) use system::processor_time;
pub(crate) use system::{Interrupts, survive_file_size_limit};
#[cfg(all(feature = "window", target_family = "wasm"))]
pub(crate) use system::{canvas_handle, page_instant};
pub(crate) use wait::{Parker, TimerResolution};
