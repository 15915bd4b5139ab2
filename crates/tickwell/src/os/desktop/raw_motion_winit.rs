//! Raw mouse motion, where winit's own choice of events is left alone.

use std::sync::Arc;

use winit::window::Window;

pub struct RawMotion;

impl RawMotion {
    pub fn new(_: &Arc<Window>) -> Self {
        Self
    }

    pub fn set_focused(&mut self, _: bool) {}

    pub fn want(&mut self, _: bool) {}
}
