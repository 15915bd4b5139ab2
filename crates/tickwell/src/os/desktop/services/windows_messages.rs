//! Notes the time of each key or mouse message before winit sees it.
//!
//! It is too late to ask in winit's handler. By then winit has peeked at the next message, and it
//! tells of a press only with the character that follows.

use std::cell::Cell;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use windows_sys::Win32::Foundation::{HWND, LPARAM, LRESULT, WPARAM};
use windows_sys::Win32::System::SystemInformation::GetTickCount;
use windows_sys::Win32::UI::Shell::{DefSubclassProc, RemoveWindowSubclass, SetWindowSubclass};
use windows_sys::Win32::UI::WindowsAndMessaging as win;
use winit::window::Window;

thread_local!(static LATEST: Cell<Option<u32>> = const { Cell::new(None) });

/// Watches a window's messages for as long as it lives.
pub fn watch(window: &Window) {
    if let Ok(RawWindowHandle::Win32(handle)) = window.window_handle().map(|it| it.as_raw()) {
        // SAFETY: winit gives a handle only on the window's own thread, and the procedure has no data.
        unsafe { SetWindowSubclass(handle.hwnd.get() as HWND, Some(note_time), 0, 0) };
    }
}

/// The milliseconds since this thread's latest key or mouse message was made.
pub fn age_of_latest() -> Option<u32> {
    // SAFETY: the call takes no argument.
    LATEST.get().map(|made| unsafe { GetTickCount() }.wrapping_sub(made))
}

unsafe extern "system" fn note_time(
    window: HWND,
    message: u32,
    wparam: WPARAM,
    lparam: LPARAM,
    id: usize,
    _: usize,
) -> LRESULT {
    // SAFETY: Windows calls this on the window's thread, and the message is passed on as it came.
    unsafe {
        match message {
            win::WM_KEYDOWN
            | win::WM_KEYUP
            | win::WM_SYSKEYDOWN
            | win::WM_SYSKEYUP
            | win::WM_MOUSEFIRST..=win::WM_MOUSELAST => {
                LATEST.set(Some(win::GetMessageTime() as u32))
            }
            win::WM_NCDESTROY => _ = RemoveWindowSubclass(window, Some(note_time), id),
            _ => {}
        }
        DefSubclassProc(window, message, wparam, lparam)
    }
}
