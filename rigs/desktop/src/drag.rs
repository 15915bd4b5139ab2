//! Drops files on a window, as a file manager does with the XDND protocol.

use std::path::Path;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode,
    SELECTION_NOTIFY_EVENT, SelectionNotifyEvent, WindowClass,
};
use x11rb::wrapper::ConnectionExt as _;

use crate::{Desktop, WindowId, wait_for};

const XDND_VERSION: u32 = 5;

impl Desktop {
    /// Drops files on a window. Their paths must need no escapes in a URI, but for spaces.
    pub fn drop_files(&self, window: WindowId, paths: &[&Path]) {
        let uri = |path: &&Path| format!("file://{}\r\n", path.display()).replace(' ', "%20");
        let list: String = paths.iter().map(uri).collect();
        self.drop_list(window.0, &list).expect("the server to take the drop");
    }

    fn drop_list(&self, target: u32, list: &str) -> Result<(), Box<dyn std::error::Error>> {
        let server = &self.connection;
        let atom = |name: &str| self.atom(name);
        let send = |name: &str, data: [u32; 5]| {
            let message = ClientMessageEvent::new(32, target, atom(name), data);
            server.send_event(false, target, EventMask::NO_EVENT, message)?.check()
        };
        let source = server.generate_id()?;
        let root = server.setup().roots[0].root;
        let plain = CreateWindowAux::new();
        server.create_window(0, source, root, 0, 0, 1, 1, 0, WindowClass::INPUT_ONLY, 0, &plain)?;
        server.set_selection_owner(source, atom("XdndSelection"), 0_u32)?;
        send("XdndEnter", [source, XDND_VERSION << 24, atom("text/uri-list"), 0, 0])?;
        send("XdndPosition", [source, 0, 0, 0, atom("XdndActionCopy")])?;

        let request = wait_for("the window to ask for the files", || {
            match server.poll_for_event().expect("a server")? {
                Event::SelectionRequest(request) => Some(request),
                _ => None,
            }
        });
        let list = list.as_bytes();
        server.change_property8(
            PropMode::REPLACE,
            target,
            request.property,
            request.target,
            list,
        )?;
        let answer = SelectionNotifyEvent {
            response_type: SELECTION_NOTIFY_EVENT,
            sequence: 0,
            time: request.time,
            requestor: target,
            selection: request.selection,
            target: request.target,
            property: request.property,
        };
        server.send_event(false, target, EventMask::NO_EVENT, answer)?;
        Ok(send("XdndDrop", [source, 0, 0, 0, 0])?)
    }
}
