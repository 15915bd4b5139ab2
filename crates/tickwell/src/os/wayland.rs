//! Joins winit's connection to a Wayland compositor, for requests that winit does not make.

use std::io::ErrorKind;
use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle, RawDisplayHandle, RawWindowHandle};
use wayland_client::backend::{Backend, ObjectId, WaylandError};
use wayland_client::protocol::wl_surface::WlSurface;
use wayland_client::{Connection, Proxy};
use winit::window::Window;

/// Whether `owner` is on Wayland, and its compositor has gone. It blocks until a living one answers.
pub(super) fn is_compositor_lost(owner: &impl HasDisplayHandle) -> bool {
    let Ok(RawDisplayHandle::Wayland(handle)) = owner.display_handle().map(|it| it.as_raw()) else {
        return false;
    };
    // SAFETY: this is a live `wl_display`. It lasts as long as `owner`, which outlives this call.
    let backend = unsafe { Backend::from_foreign_display(handle.display.as_ptr().cast()) };
    // A full socket is no loss, and a breach of the protocol is best told by whoever has met it.
    let answer = Connection::from_backend(backend).roundtrip();
    matches!(answer, Err(WaylandError::Io(error)) if error.kind() != ErrorKind::WouldBlock)
}

/// Keep this as a struct's last field, so that it outlives all that is made from it.
pub(super) struct WaylandWindow {
    pub surface: WlSurface,
    pub connection: Connection,
    /// Keeps the display and the surface alive. Being last, it is dropped last.
    _window: Arc<Window>,
}

impl WaylandWindow {
    /// `None` if the window is not on Wayland.
    pub fn of(window: Arc<Window>) -> Option<Self> {
        let handles =
            (window.display_handle().ok()?.as_raw(), window.window_handle().ok()?.as_raw());
        let (RawDisplayHandle::Wayland(display), RawWindowHandle::Wayland(surface)) = handles
        else {
            return None;
        };
        // SAFETY: these are winit's live `wl_display` and `wl_surface`. They last as long as the
        // window, which is kept here.
        let (backend, surface) = unsafe {
            let backend = Backend::from_foreign_display(display.display.as_ptr().cast());
            (backend, ObjectId::from_ptr(WlSurface::interface(), surface.surface.as_ptr().cast()))
        };
        let connection = Connection::from_backend(backend);
        let surface = WlSurface::from_id(&connection, surface.ok()?).ok()?;
        Some(Self { surface, connection, _window: window })
    }
}
