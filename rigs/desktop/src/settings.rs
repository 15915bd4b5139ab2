//! What a player changes through the X11 desktop, and not through the game.

use x11rb::connection::Connection;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, EventMask, PropMode, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::{Desktop, WindowId};

impl Desktop {
    /// Has the window manager make a window fullscreen or not, as its own shortcut would.
    pub fn set_fullscreen(&self, window: WindowId, on: bool) {
        let data = [on.into(), self.atom("_NET_WM_STATE_FULLSCREEN"), 0, 2, 0];
        let message = ClientMessageEvent::new(32, window.0, self.atom("_NET_WM_STATE"), data);
        let root = self.connection.setup().roots[0].root;
        let manager = EventMask::SUBSTRUCTURE_REDIRECT;
        let sent = self.connection.send_event(false, root, manager, message);
        sent.expect("a server").check().expect("to reach the window manager");
    }

    /// Sets the dots per inch through XSETTINGS, as a settings daemon does. 96 are a scale of 1.
    /// Only programs that start after the first call hear of later ones.
    pub fn set_dpi(&self, dpi: u32) {
        // Little-endian, a serial, one setting. That is an integer with a name of 7 bytes, a serial,
        // and the value in 1024ths.
        let head = b"\0\0\0\0\0\0\0\0\x01\0\0\0\0\0\x07\0Xft/DPI\0\0\0\0\0";
        let bytes = [&head[..], &(dpi * 1024).to_le_bytes()].concat();
        let owner = self.settings_owner();
        let name = self.atom("_XSETTINGS_SETTINGS");
        let set = self.connection.change_property8(PropMode::REPLACE, owner, name, name, &bytes);
        set.expect("a server").check().expect("to change the settings");
    }

    fn settings_owner(&self) -> u32 {
        let server = &self.connection;
        let selection = self.atom("_XSETTINGS_S0");
        let asked = server.get_selection_owner(selection).expect("a server");
        let mut owner = asked.reply().expect("an answer").owner;
        if owner == x11rb::NONE {
            owner = server.generate_id().expect("an id");
            let root = server.setup().roots[0].root;
            let class = WindowClass::INPUT_ONLY;
            let made =
                server.create_window(0, owner, root, 0, 0, 1, 1, 0, class, 0, &Default::default());
            made.and_then(|_| server.set_selection_owner(owner, selection, x11rb::CURRENT_TIME))
                .expect("a server");
        }
        owner
    }

    pub(crate) fn atom(&self, name: &str) -> u32 {
        let asked = self.connection.intern_atom(false, name.as_bytes());
        asked.expect("a server").reply().expect("an atom").atom
    }
}
