//! The desktop of Windows.

use windows_sys::Win32::UI::Shell::SetCurrentProcessExplicitAppUserModelID;
use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::platform::windows::{EventLoopBuilderExtWindows, WindowAttributesExtWindows};
use winit::window::{Icon, WindowAttributes};

use super::Quirks;
use crate::Result;

pub fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<()> {
    builder.with_any_thread(true);
    Ok(())
}

pub fn quirks(_: &ActiveEventLoop) -> Quirks {
    Quirks {
        can_warp: true,
        keypad_lifts_shift: true,
        passes_on_alt_shortcuts: true,
        raw_motion_may_be_absolute: true,
        locks_cursor_in_place: true,
        layout_changes_silently: true,
        sixth_button: 3,
        ..Quirks::NONE
    }
}

/// The taskbar groups and pins windows by this id, which belongs to the whole process.
pub fn with_app_id(attributes: WindowAttributes, id: &str) -> WindowAttributes {
    let wide: Vec<u16> = id.encode_utf16().chain([0]).collect();
    // SAFETY: the text ends in a zero, and the call copies it.
    unsafe { SetCurrentProcessExplicitAppUserModelID(wide.as_ptr()) };
    attributes
}

/// Windows has one icon for the title bar, and another for the taskbar.
pub fn with_icon(attributes: WindowAttributes, icon: Icon) -> WindowAttributes {
    attributes.with_taskbar_icon(Some(icon.clone())).with_window_icon(Some(icon))
}
