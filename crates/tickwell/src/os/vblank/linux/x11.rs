//! Vblank times from X11's Present extension, on a connection of their own.

use tickwell_core::RealInstant;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::present::{CompleteKind, ConnectionExt, EventMask};
use x11rb::rust_connection::RustConnection;

use super::xwayland::is_xwayland;
use crate::os::vblank::{Vblank, Vblanks};

pub struct Present {
    connection: RustConnection,
    window: u32,
    /// Whether a notice has been asked for and has not come yet.
    waiting: bool,
}

impl Present {
    pub fn open(window: u32) -> Option<Self> {
        let (connection, _) = x11rb::connect(None).ok()?;
        if is_xwayland(&connection) {
            // Its vblanks are the compositor's frame callbacks or a timer of 17 ms, not the display's.
            return None;
        }
        connection.present_query_version(1, 0).ok()?.reply().ok()?;
        let id = connection.generate_id().ok()?;
        connection
            .present_select_input(id, window, EventMask::COMPLETE_NOTIFY)
            .ok()?
            .check()
            .ok()?;
        Some(Self { connection, window, waiting: false })
    }
}

impl Vblanks for Present {
    fn latest(&mut self) -> Option<Vblank> {
        let mut latest = None;
        while let Some(event) = self.connection.poll_for_event().ok()? {
            if let Event::PresentCompleteNotify(notice) = event
                && notice.kind == CompleteKind::NOTIFY_MSC
            {
                // The time is in microseconds of the server's `CLOCK_MONOTONIC`.
                let at = RealInstant::from_nanos(notice.ust.saturating_mul(1000));
                latest =
                    Some(Vblank { at, count: Some(notice.msc), rate: None, picture_ready: None });
                self.waiting = false;
            }
        }
        if !std::mem::replace(&mut self.waiting, true) {
            // A target in the past with a divisor of 1 means the next vblank, whichever that is.
            self.connection.present_notify_msc(self.window, 0, 0, 1, 0).ok()?;
            self.connection.flush().ok()?;
        }
        latest
    }
}
