//! The cursor on Windows.

use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetActiveWindow, GetAsyncKeyState, VK_LBUTTON, VK_RBUTTON,
};
use windows_sys::Win32::UI::WindowsAndMessaging::{ClipCursor, ShowCursor};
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

/// winit frees the cursor only while its window has focus, and Windows only when another program comes
/// to the front. Neither does so when the focus has gone to another of our own windows.
pub fn release_clip() {
    // SAFETY: the first call takes nothing, and for the second a null rectangle means no clip.
    unsafe {
        // With no active window of ours, any clip is another program's.
        if !GetActiveWindow().is_null() {
            ClipCursor(std::ptr::null());
        }
    }
}
