//! Knows which keys were down at the moment when focus came.
//!
//! winit asks for the keys only when it handles the event. If the game was busy until then, the answer also has
//! the keys that were pressed in between. The server sends the true list right after each gain of focus.

use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{ChangeWindowAttributesAux, ConnectionExt as _, EventMask};
use x11rb::rust_connection::RustConnection;

/// A set of keys, with one bit for each of the kernel's key codes.
type Keys = [u8; 31];

pub struct FocusKeys {
    down: Keys,
    /// The keys of all the gains of focus since winit last reported one. It does not report each of them.
    unreported: Option<Keys>,
    /// The server also sends the list when the pointer enters the window.
    is_after_focus: bool,
}

impl FocusKeys {
    pub fn new(connection: &RustConnection, window: u32) -> Option<Self> {
        let events = EventMask::FOCUS_CHANGE | EventMask::KEYMAP_STATE;
        let attributes = ChangeWindowAttributesAux::new().event_mask(events);
        connection.change_window_attributes(window, &attributes).ok()?;
        // The window may have focus already. A key that is up now can only be pressed after that.
        let [_, down @ ..] = connection.query_keymap().ok()?.reply().ok()?.keys;
        Some(Self { down, unreported: None, is_after_focus: false })
    }

    /// Call it for each event of the connection.
    pub fn note(&mut self, event: &Event) {
        if let Event::KeymapNotify(list) = event
            && self.is_after_focus
        {
            let known = self.unreported.get_or_insert_default();
            known.iter_mut().zip(list.keys).for_each(|(known, bits)| *known |= bits);
        }
        self.is_after_focus = matches!(event, Event::FocusIn(_));
    }

    /// Call it when winit reports the gain, after the events up to then have been noted.
    pub fn gain_focus(&mut self) {
        self.down = self.unreported.take().unwrap_or(self.down);
    }

    pub fn was_up(&self, key: PhysicalKey) -> bool {
        let Some(code) = key.to_scancode() else { return false };
        self.down.get(code as usize / 8).is_some_and(|bits| bits & (1 << (code % 8)) == 0)
    }
}
