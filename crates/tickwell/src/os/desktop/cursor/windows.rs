//! The cursor on Windows.

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{GetAsyncKeyState, VK_LBUTTON, VK_RBUTTON};
use windows_sys::Win32::UI::WindowsAndMessaging::ShowCursor;
use winit::window::Window;

/// Whether the left or the right button is down, wherever the cursor is.
pub fn is_button_down() -> bool {
    // SAFETY: the call takes an integer.
    [VK_LBUTTON, VK_RBUTTON].into_iter().any(|key| unsafe { GetAsyncKeyState(key.into()) } < 0)
}

/// winit clips a confined cursor to one pixel if it knows that to be hidden, and the cursor's moves
/// are then lost. So it is hidden behind winit's back. Windows counts these calls: they must alternate.
pub fn set_held_cursor_hidden(_: &Window, hidden: bool) {
    // SAFETY: the call takes an integer.
    unsafe { ShowCursor((!hidden).into()) };
}
