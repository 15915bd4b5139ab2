//! Asks whether a window has been put away, where winit knows.

use winit::window::Window;

#[derive(Default)]
pub struct Sight(());

impl Sight {
    pub fn is_put_away(&mut self, window: &Window) -> bool {
        window.is_minimized() == Some(true)
    }
}
