//! Reaches winit's own connection to the X server, and the functions that x11-dl lacks.

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use x11_dl::xlib::Display;

/// It is open for as long as the window or the event loop is. Under Wayland there is none.
pub fn display_of(owner: &impl HasDisplayHandle) -> Option<*mut Display> {
    let RawDisplayHandle::Xlib(handle) = owner.display_handle().ok()?.as_raw() else {
        return None;
    };
    Some(handle.display?.as_ptr().cast())
}

/// A function of libX11, if the installed version has it.
///
/// # Safety
/// `F` must be the type of a pointer to that function.
pub unsafe fn function<F: Copy>(name: &str) -> Option<F> {
    // SAFETY: winit has already loaded this library, and it is never unloaded. The caller has
    // promised the type.
    unsafe {
        let library = std::mem::ManuallyDrop::new(libloading::Library::new("libX11.so.6").ok()?);
        library.get::<F>(name.as_bytes()).ok().map(|function| *function)
    }
}
