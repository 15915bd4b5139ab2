//! What the relative mouse modes need of the cursor, beyond what winit offers.

#[cfg(target_os = "macos")]
mod macos;
#[cfg(not(any(windows, target_os = "macos")))]
mod other;
#[cfg(windows)]
mod windows;

#[cfg(target_os = "macos")]
pub(crate) use macos::{is_button_down, release_clip, set_held_cursor_hidden};
#[cfg(not(any(windows, target_os = "macos")))]
pub(crate) use other::{is_button_down, release_clip, set_held_cursor_hidden};
#[cfg(windows)]
pub(crate) use windows::{is_button_down, release_clip, set_held_cursor_hidden};
