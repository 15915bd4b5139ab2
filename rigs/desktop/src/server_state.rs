//! What the X server keeps for the whole desktop: shortcuts, the screen saver and the cursor.

use std::io::IoSlice;

use x11rb::connection::{Connection, RequestConnection};
use x11rb::protocol::xfixes::ConnectionExt as _;
use x11rb::protocol::xproto::{Blanking, ConnectionExt, Exposures, GrabMode, ModMask};

use crate::Desktop;

impl Desktop {
    /// Takes a key for the desktop, as it does with the volume keys.
    pub fn bind_key(&self, code: u8) {
        let root = self.connection.setup().roots[0].root;
        let free = GrabMode::ASYNC;
        let grab = self.connection.grab_key(false, root, ModMask::ANY, code, free, free);
        grab.expect("a server").check().expect("the key to be free");
    }

    /// Has the screen saver come on after this long without input.
    pub fn set_screen_saver(&self, seconds: i16) {
        let set =
            self.connection.set_screen_saver(seconds, 0, Blanking::DEFAULT, Exposures::DEFAULT);
        set.expect("a server").check().expect("a screen saver");
    }

    /// Whether the screen saver is on. The request is written out, because x11rb's feature for it
    /// would have winit built a second time.
    pub fn is_screen_saver_on(&self) -> bool {
        const QUERY_INFO: u8 = 1;
        const ON: u8 = 1;
        let extension = self.connection.extension_information("MIT-SCREEN-SAVER");
        let opcode = extension.expect("a server").expect("the extension").major_opcode;
        let root = self.connection.setup().roots[0].root;
        let request =
            [&[opcode, QUERY_INFO][..], &2_u16.to_ne_bytes(), &root.to_ne_bytes()].concat();
        let asked = self.connection.send_request_with_reply(&[IoSlice::new(&request)], Vec::new());
        let (_, state): (u8, u8) = asked.expect("a server").reply().expect("an answer");
        state == ON
    }

    /// Whether any pixel of the cursor can be seen.
    pub fn is_cursor_visible(&self) -> bool {
        self.connection.xfixes_query_version(4, 0).expect("a server").reply().expect("XFixes");
        let cursor = self.connection.xfixes_get_cursor_image().expect("a server").reply();
        cursor.expect("a cursor").cursor_image.iter().any(|pixel| pixel >> 24 != 0)
    }
}
