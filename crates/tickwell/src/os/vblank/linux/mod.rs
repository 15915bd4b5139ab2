//! Picks the source of vblank times that suits the window.

mod wayland;
mod x11;
mod xwayland;

use std::sync::Arc;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

use super::Vblanks;

pub fn open(window: &Arc<Window>) -> Option<Box<dyn Vblanks>> {
    Some(match window.window_handle().ok()?.as_raw() {
        RawWindowHandle::Xlib(handle) => Box::new(x11::Present::open(handle.window as u32)?),
        _ => Box::new(wayland::Presentation::open(Arc::clone(window))?),
    })
}
