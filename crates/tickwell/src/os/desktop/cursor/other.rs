//! The cursor on X11 and Wayland.

use winit::window::Window;

/// Nothing needs to know here: a grab simply fails while the desktop has the pointer.
pub fn is_button_down() -> bool {
    false
}

pub fn set_held_cursor_hidden(window: &Window, hidden: bool) {
    window.set_cursor_visible(!hidden);
}

/// winit ends a grab here whether or not the window has focus.
pub fn release_clip() {}
