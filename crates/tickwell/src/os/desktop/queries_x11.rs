//! Asks whether a window is hidden (minimised, or on another workspace) or fullscreen. On X11 this
//! asks the server, because winit misses fullscreen changes that the window manager makes.

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::{Fullscreen, Window};
use x11rb::connection::Connection;
use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask, MapState};
use x11rb::rust_connection::RustConnection;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        _NET_WM_STATE,
        _NET_WM_STATE_FULLSCREEN,
    }
}

/// Connects to the X server on first use. The inner `None` means that the window is not on X11, or
/// that connecting failed.
#[derive(Default)]
pub struct WindowQueries(Option<Option<X11Window>>);

struct X11Window {
    connection: RustConnection,
    atoms: Atoms,
    root: u32,
    window: u32,
}

impl WindowQueries {
    pub fn is_minimised(&mut self, window: &Window) -> bool {
        window.is_minimized() == Some(true)
            || self.x11_window(window).and_then(X11Window::is_unmapped) == Some(true)
    }

    pub fn is_fullscreen(&mut self, window: &Window) -> bool {
        let reported = self.x11_window(window).and_then(X11Window::is_fullscreen);
        reported.unwrap_or_else(|| window.fullscreen().is_some())
    }

    pub fn set_fullscreen(&mut self, window: &Window, on: bool) {
        // winit skips the request if it has missed a change by the window manager.
        if window.fullscreen().is_some() == on
            && let Some(x11_window) = self.x11_window(window)
        {
            x11_window.request_fullscreen(on);
        }
        window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
    }

    fn x11_window(&mut self, window: &Window) -> Option<&X11Window> {
        self.0.get_or_insert_with(|| X11Window::open(window)).as_ref()
    }
}

impl X11Window {
    fn open(window: &Window) -> Option<Self> {
        let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else {
            return None;
        };
        let (connection, screen) = x11rb::connect(None).ok()?;
        let atoms = Atoms::new(&connection).ok()?.reply().ok()?;
        let root = connection.setup().roots.get(screen)?.root;
        Some(Self { connection, atoms, root, window: handle.window as u32 })
    }

    fn is_unmapped(&self) -> Option<bool> {
        let attributes = self.connection.get_window_attributes(self.window).ok()?.reply().ok()?;
        Some(attributes.map_state != MapState::VIEWABLE)
    }

    fn is_fullscreen(&self) -> Option<bool> {
        let Self { connection, atoms, window, .. } = self;
        let asked =
            connection.get_property(false, *window, atoms._NET_WM_STATE, AtomEnum::ATOM, 0, 64);
        let states = asked.ok()?.reply().ok()?;
        Some(states.value32().into_iter().flatten().any(|it| it == atoms._NET_WM_STATE_FULLSCREEN))
    }

    /// Sends EWMH's `_NET_WM_STATE` message. Its data is the action (1 adds, 0 removes), up to two
    /// states, and the source (1 is an ordinary application).
    fn request_fullscreen(&self, on: bool) -> Option<()> {
        let data = [u32::from(on), self.atoms._NET_WM_STATE_FULLSCREEN, 0, 1, 0];
        let message = ClientMessageEvent::new(32, self.window, self.atoms._NET_WM_STATE, data);
        let manager = EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY;
        self.connection.send_event(false, self.root, manager, message).ok()?.check().ok()
    }
}
