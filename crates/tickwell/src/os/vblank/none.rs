//! Systems with no source of vblank times. A present that blocks still provides them.

use std::sync::Arc;

use winit::window::Window;

use super::Vblanks;

pub fn open(_: &Arc<Window>) -> Option<Box<dyn Vblanks>> {
    None
}
