//! The desktop of macOS and the BSDs.

use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::window::{Icon, WindowAttributes};

use super::Quirks;
use crate::Result;

/// Nothing needs checking here.
pub fn prepare(_: &mut EventLoopBuilder<()>) -> Result<()> {
    Ok(())
}

pub fn quirks(_: &ActiveEventLoop) -> Quirks {
    Quirks {
        locks_cursor_in_place: cfg!(target_os = "macos"),
        warp_adds_to_motion: cfg!(target_os = "macos"),
        loses_modifier_releases: cfg!(target_os = "macos"),
        shortcuts_use_command: cfg!(target_os = "macos"),
        has_exact_stamps: cfg!(target_os = "macos"),
        remaps_by_layout: !cfg!(target_os = "macos"),
        sixth_button: if cfg!(target_os = "macos") { 5 } else { 10 },
        ..Quirks::NONE
    }
}

/// On macOS an application has the id of its bundle.
pub fn with_app_id(attributes: WindowAttributes, _: &str) -> WindowAttributes {
    attributes
}

/// macOS takes the icon from the bundle, and not from here.
pub fn with_icon(attributes: WindowAttributes, icon: Icon) -> WindowAttributes {
    attributes.with_window_icon(Some(icon))
}
