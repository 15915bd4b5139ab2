//! Hosts feed the core and wait for it. Start at [`Runner`] to write one of your own.

mod build;
pub(crate) mod crash_recording;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) mod desktop;
mod files;
#[cfg(feature = "window")]
mod focus_keys;
#[cfg(all(feature = "gamepad", not(all(windows, feature = "xinput"))))]
mod gamepad;
pub(crate) mod headless;
mod key_watch;
mod landmark;
pub(crate) mod mailbox;
#[cfg(not(any(feature = "gamepad", all(windows, feature = "xinput"))))]
mod no_gamepads;
#[cfg(feature = "clap")]
pub(crate) mod options;
mod pad_queue;
#[cfg(any(
    test,
    feature = "gamepad",
    all(windows, feature = "xinput"),
    all(target_family = "wasm", feature = "window")
))]
mod pad_seats;
mod parker;
mod pool;
mod presenter;
#[cfg(feature = "window")]
mod remapping;
pub(crate) mod renderer;
mod run;
mod runner;
mod saves;
#[cfg(feature = "window")]
mod screen_saver;
pub(crate) mod setup;
#[cfg(feature = "tracing")]
mod spans;
mod watched;
#[cfg(all(feature = "window", target_family = "wasm"))]
pub(crate) mod web;
#[cfg(feature = "window")]
pub(crate) mod window;
#[cfg(feature = "window")]
mod window_attributes;
mod window_policy;
#[cfg(any(test, all(windows, feature = "xinput")))]
mod xinput;

pub use build::build_number;
pub use crash_recording::keep_desync;
#[cfg(feature = "clap")]
pub use files::write_output;
pub use files::{RecordFile, check_output, open_replay};
pub use parker::Parker;
pub use presenter::Presenter;
pub use runner::{Next, Runner};
pub use setup::Setup;
#[cfg(feature = "tracing")]
use spans::Spans;
pub use tickwell_core::host::*;
pub use window_policy::WindowPolicy;

#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(crate) use self::desktop as window_system;
#[cfg(all(feature = "gamepad", not(all(windows, feature = "xinput"))))]
use self::gamepad::Gamepads;
#[cfg(not(any(feature = "gamepad", all(windows, feature = "xinput"))))]
use self::no_gamepads::Gamepads;
#[cfg(all(feature = "window", target_family = "wasm"))]
pub(crate) use self::web as window_system;
#[cfg(all(windows, feature = "xinput"))]
use self::xinput::Gamepads;
#[cfg(all(feature = "timestamps", not(target_family = "wasm")))]
pub use crate::os::timestamps::{ButtonChange, Timestamps};
pub use crate::overlay::{Overlay, OverlayPicture};

/// Tells the user of a fault that no returned error will name.
fn warn(message: impl std::fmt::Display) {
    tell(format_args!("warning: {message}"));
}

/// A page has no standard error.
#[cfg(target_family = "wasm")]
fn tell(message: impl std::fmt::Display) {
    web_sys::console::warn_1(&message.to_string().into());
}

/// Unlike `eprintln!` this cannot panic.
#[cfg(not(target_family = "wasm"))]
fn tell(message: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "{message}");
}
