//! Reaches winit's own connection to the X server.

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;
use x11_dl::xlib::Display;

/// It is open for as long as the window is. Under Wayland there is none.
pub fn display_of(window: &Window) -> Option<*mut Display> {
    let RawDisplayHandle::Xlib(handle) = window.display_handle().ok()?.as_raw() else {
        return None;
    };
    Some(handle.display?.as_ptr().cast())
}
