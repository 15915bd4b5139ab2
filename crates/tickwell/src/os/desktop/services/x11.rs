//! Asks the X server, on a connection of our own.

use std::sync::Arc;

use raw_window_handle::{HasWindowHandle, RawWindowHandle};
use tickwell_core::{Label, RealInstant, Vec2};
use winit::event::{Ime, WindowEvent};
use winit::keyboard::PhysicalKey;
use winit::window::Window;
use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::Event;
use x11rb::protocol::xinput;
use x11rb::protocol::xkb::{self, ConnectionExt as _};
use x11rb::protocol::xproto::{ConnectionExt as _, ScreenSaver};
use x11rb::rust_connection::RustConnection;

use super::interface::Services;
use super::keysyms::labelled;
use super::timing;
use super::x11_focus_keys::FocusKeys;
use super::x11_key_filter::KeyFilter;
use super::x11_moves::MoveQueue;
use crate::os::timestamps::Timestamps;

struct X11 {
    connection: RustConnection,
    root: u32,
    window: u32,
    /// Which of the keymap's layouts was read last.
    group: Option<u8>,
    /// Whether the server has told of a new keymap since that was last asked.
    has_new_keymap: bool,
    focus_keys: Option<FocusKeys>,
    timestamps: Timestamps,
    /// These two are on winit's connection.
    moves: Option<MoveQueue>,
    key_filter: Option<KeyFilter>,
    /// The filter is not registered until text entry first begins.
    filters_keys: bool,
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
    let xinput = connection.extension_information(xinput::X11_EXTENSION_NAME).ok()?;
    let moves = xinput.and_then(|it| MoveQueue::new(window, it.major_opcode));
    let key_filter = KeyFilter::new(window, handle.window as u32);
    let timestamps = Timestamps::new(Arc::clone(window), window);
    let window = handle.window as u32;
    let focus_keys = FocusKeys::new(&connection, window);
    let x11 = X11 {
        connection,
        root,
        window,
        group: None,
        has_new_keymap: false,
        focus_keys,
        timestamps,
        moves,
        key_filter,
        filters_keys: false,
    };
    Some(Box::new(x11))
}

impl X11 {
    fn raise_key_filter(&self) {
        self.key_filter.iter().filter(|_| self.filters_keys).for_each(KeyFilter::raise);
    }

    fn read_group(&self) -> Option<u8> {
        let state = self.connection.xkb_get_state(xkb::ID::USE_CORE_KBD.into()).ok()?;
        Some(state.reply().ok()?.group.into())
    }

    fn read_events(&mut self) {
        use Event::{MappingNotify, XkbMapNotify, XkbNewKeyboardNotify};
        while let Ok(Some(event)) = self.connection.poll_for_event() {
            self.has_new_keymap |=
                matches!(event, XkbMapNotify(_) | XkbNewKeyboardNotify(_) | MappingNotify(_));
            self.focus_keys.iter_mut().for_each(|keys| keys.note(&event));
        }
    }

    /// Whether the server has told of a new keymap.
    fn take_notices(&mut self) -> bool {
        self.read_events();
        std::mem::take(&mut self.has_new_keymap)
    }

    fn gain_focus(&mut self) {
        // The answer to any question comes after all earlier events.
        self.read_group();
        self.read_events();
        self.focus_keys.iter_mut().for_each(FocusKeys::gain_focus);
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

    fn dispatch(&mut self) {
        self.timestamps.end_batch();
        // winit tells us nothing when it connects to an input method that has restarted.
        self.raise_key_filter();
    }

    fn was_up_at_focus(&self, key: PhysicalKey) -> bool {
        self.focus_keys.as_ref().is_some_and(|keys| keys.was_up(key))
    }

    fn resume_input_method(&mut self) {
        self.filters_keys = true;
        self.raise_key_filter();
        self.key_filter.iter().for_each(|filter| filter.routing().resume());
    }

    fn suspend_input_method(&mut self) -> bool {
        self.key_filter.as_ref().is_some_and(|filter| filter.routing().suspend())
    }

    fn drop_superseded_moves(&mut self) -> u32 {
        self.moves.as_ref().and_then(MoveQueue::drop_superseded).unwrap_or(0)
    }

    fn made_at(&mut self, event: &WindowEvent, now: RealInstant) -> Option<RealInstant> {
        if matches!(event, WindowEvent::Focused(true) | WindowEvent::Ime(Ime::Enabled)) {
            self.raise_key_filter();
        }
        if matches!(event, WindowEvent::Focused(true)) {
            self.gain_focus();
        }
        timing::made_at(&mut self.timestamps, event, now)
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
