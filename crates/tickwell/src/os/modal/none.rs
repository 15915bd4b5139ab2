//! Systems that leave the event loop running while a window is dragged or resized.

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

    pub fn wake_within(&self, _: Duration) {}

    pub fn note_all_ended(&self) {}

    pub fn cancel(&self) {}
}
