//! Asks whether a window has been put away: minimised, or left on another workspace.

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;
use x11rb::protocol::xproto::{ConnectionExt, MapState};
use x11rb::rust_connection::RustConnection;

/// The connection is made when it is first needed.
#[derive(Default)]
pub struct Sight(Option<Option<RustConnection>>);

impl Sight {
    pub fn is_put_away(&mut self, window: &Window) -> bool {
        window.is_minimized() == Some(true) || self.is_unmapped(window) == Some(true)
    }

    fn is_unmapped(&mut self, window: &Window) -> Option<bool> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        let connection =
            self.0.get_or_insert_with(|| Some(x11rb::connect(None).ok()?.0)).as_ref()?;
        let attributes =
            connection.get_window_attributes(handle.window as u32).ok()?.reply().ok()?;
        Some(attributes.map_state != MapState::VIEWABLE)
    }
}
