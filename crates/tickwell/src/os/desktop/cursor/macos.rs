//! The cursor on macOS.

use winit::window::Window;

const COMBINED_SESSION_STATE: i32 = 0;

#[link(name = "CoreGraphics", kind = "framework")]
unsafe extern "C" {
    safe fn CGEventSourceButtonState(state: i32, button: u32) -> bool;
}

/// Whether the left or the right button is down, wherever the cursor is.
pub fn is_button_down() -> bool {
    [0, 1].into_iter().any(|button| CGEventSourceButtonState(COMBINED_SESSION_STATE, button))
}

pub fn set_held_cursor_hidden(window: &Window, hidden: bool) {
    window.set_cursor_visible(!hidden);
}

/// winit ends a grab here whether or not the window has focus.
pub fn release_clip() {}
