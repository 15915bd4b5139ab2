//! Systems that leave the event loop running while a window is dragged or resized.
//!
//! On macOS, AppKit runs its loop in the event-tracking mode during a live resize or while a menu
//! is open. winit puts its timer and its wake-ups in the common modes, which include that one.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use winit::window::Window;

pub struct ModalLoops;

impl ModalLoops {
    pub fn watch(_: &Arc<Window>, _wake: impl Fn() + 'static) -> io::Result<Self> {
        Ok(Self)
    }

    pub fn is_inside(&self) -> bool {
        false
    }

    pub fn is_session_ending(&self) -> bool {
        false
    }

    pub fn wake_within(&self, _: Duration) {}

    pub fn note_all_ended(&self) {}

    pub fn cancel(&self) {}
}
