//! Hears of keys and clicks from the X server, on a connection of our own.

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use tickwell_core::RealInstant;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xinput::{self, ConnectionExt as _, XIEventMask};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};
use x11rb::rust_connection::RustConnection;

use super::stamps::Stamps;
use super::{ButtonChange, Listener};

/// X11's key codes are the kernel's, plus this.
const FIRST_KEY_CODE: u32 = 8;

struct X11 {
    connection: RustConnection,
    root: u32,
    stamps: Stamps,
}

/// Asks for a copy of each key event that the window gets, with no false release before a repeat.
pub fn open(window: &impl HasWindowHandle) -> Option<Box<dyn Listener>> {
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    let (connection, screen) = x11rb::connect(None).ok()?;
    let root = connection.setup().roots.get(screen)?.root;
    connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let repeat = xkb::PerClientFlag::DETECTABLE_AUTO_REPEAT;
    let (keyboard, none) = (xkb::ID::USE_CORE_KBD.into(), xkb::BoolCtrl::default());
    connection.xkb_per_client_flags(keyboard, repeat, repeat, none, none, none).ok()?;
    let keys =
        ChangeWindowAttributesAux::new().event_mask(EventMask::KEY_PRESS | EventMask::KEY_RELEASE);
    connection.change_window_attributes(handle.window as u32, &keys).ok()?;
    // From version 2.1 on, raw events come during a grab too, and each click is a grab. A server
    // that lacks them still tells of keys.
    let _ = connection.xinput_xi_query_version(2, 2).map(|answer| answer.reply());
    connection.flush().ok()?;
    Some(Box::new(X11 { connection, root, stamps: Stamps::default() }))
}

impl X11 {
    fn take_events(&mut self) {
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            let is_down = matches!(event, Event::KeyPress(_) | Event::XinputRawButtonPress(_));
            match event {
                Event::KeyPress(key) | Event::KeyRelease(key) => {
                    let code = u32::from(key.detail).saturating_sub(FIRST_KEY_CODE);
                    self.stamps.hear(ButtonChange::Key { code, is_down }, key.time);
                }
                // Buttons 4 to 7 are the wheel.
                Event::XinputRawButtonPress(button) | Event::XinputRawButtonRelease(button)
                    if !(4..=7).contains(&button.detail) =>
                {
                    self.stamps.hear(ButtonChange::Mouse { is_down }, button.time);
                }
                _ => {}
            }
        }
    }
}

impl Listener for X11 {
    fn made_at(&mut self, change: ButtonChange, now: RealInstant) -> Option<RealInstant> {
        self.take_events();
        self.stamps.take(change, now)
    }

    fn end_batch(&mut self) {
        self.take_events();
        self.stamps.end_batch();
    }

    /// Only one client gets a window's clicks, so these are the raw ones of the whole screen.
    fn set_focused(&mut self, is_focused: bool) {
        let buttons = XIEventMask::RAW_BUTTON_PRESS | XIEventMask::RAW_BUTTON_RELEASE;
        let mask = vec![if is_focused { buttons } else { XIEventMask::default() }];
        let devices = xinput::EventMask { deviceid: xinput::Device::ALL_MASTER.into(), mask };
        if self.connection.xinput_xi_select_events(self.root, &[devices]).is_ok() {
            let _ = self.connection.flush();
        }
    }
}
