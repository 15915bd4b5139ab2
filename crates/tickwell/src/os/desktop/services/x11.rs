//! Asks the X server, on a connection of our own.

use std::sync::Arc;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use tickwell_core::{Label, Vec2};
use winit::keyboard::PhysicalKey;
use winit::window::Window;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, ScreenSaver};
use x11rb::rust_connection::RustConnection;

use super::interface::Services;
use super::keysyms::labelled;

struct X11 {
    connection: RustConnection,
    root: u32,
    window: u32,
    /// Which of the keymap's layouts was read last.
    group: Option<u8>,
}

pub fn open(window: &Arc<Window>) -> Option<Box<dyn Services>> {
    let RawWindowHandle::Xlib(handle) = window.window_handle().ok()?.as_raw() else { return None };
    let (connection, screen) = x11rb::connect(None).ok()?;
    let root = connection.setup().roots.get(screen)?.root;
    connection.xkb_use_extension(1, 0).ok()?.reply().ok()?;
    let changes = xkb::SelectEventsRequest {
        device_spec: xkb::ID::USE_CORE_KBD.into(),
        clear: xkb::EventType::default(),
        select_all: xkb::EventType::NEW_KEYBOARD_NOTIFY | xkb::EventType::MAP_NOTIFY,
        affect_map: xkb::MapPart::KEY_SYMS,
        map: xkb::MapPart::KEY_SYMS,
        details: Default::default(),
    };
    connection.send_trait_request_without_reply(changes).ok()?;
    Some(Box::new(X11 { connection, root, window: handle.window as u32, group: None }))
}

impl X11 {
    fn read_group(&self) -> Option<u8> {
        let state = self.connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into()).ok()?;
        Some(state.reply().ok()?.group.into())
    }

    /// Whether the server has told of a new keymap. No other events are asked for.
    fn take_notices(&self) -> bool {
        std::iter::from_fn(|| self.connection.poll_for_event().ok()?).count() > 0
    }

    fn read_layout(&mut self) -> Option<Vec<(PhysicalKey, Option<Label>)>> {
        self.group = self.read_group();
        self.take_notices();
        let group = self.group?;
        let request = xkb::GetMapRequest {
            device_spec: xkb::ID::USE_CORE_KBD.into(),
            full: xkb::MapPart::KEY_SYMS,
            ..Default::default()
        };
        let reply = self.connection.send_trait_request_with_reply(request).ok()?.reply().ok()?;
        let symbols = reply.map.syms_rtrn?.into_iter().map(|key| {
            let group = group % (key.group_info & 0xf).max(1);
            key.syms.get(usize::from(group) * usize::from(key.width)).copied()
        });
        let codes = u32::from(reply.first_key_sym)..;
        Some(codes.zip(symbols).map(|(code, symbol)| labelled(code, symbol)).collect())
    }
}

impl Services for X11 {
    fn layout(&mut self) -> Vec<(PhysicalKey, Option<Label>)> {
        self.read_layout().unwrap_or_default()
    }

    fn layout_has_changed(&mut self) -> bool {
        // The answer comes after all earlier notices, so it is asked for first.
        let group = self.read_group();
        self.take_notices() || group != self.group
    }

    /// The window lies some levels below the root, inside the window manager's frame.
    fn pointer(&mut self) -> Option<(Vec2, bool)> {
        let ask = |window| self.connection.query_pointer(window).ok()?.reply().ok();
        let mut under = self.root;
        while under != self.window && under != x11rb::NONE {
            under = ask(under)?.child;
        }
        let pointer = ask(self.window)?;
        Some((Vec2::new(pointer.win_x.into(), pointer.win_y.into()), under == self.window))
    }

    /// This restarts the idle time, as input would. A game that hangs thus keeps nothing on.
    fn keep_screen_on(&mut self, on: bool) {
        if on && self.connection.force_screen_saver(ScreenSaver::RESET).is_ok() {
            let _ = self.connection.flush();
        }
    }
}
