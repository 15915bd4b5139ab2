//! Asks whether a window is minimised or fullscreen, on systems where winit's answers are reliable.

use winit::window::{Fullscreen, Window};

#[derive(Default)]
pub struct WindowQueries(());

impl WindowQueries {
    pub fn is_minimised(&mut self, window: &Window) -> bool {
        window.is_minimized() == Some(true)
    }

    pub fn is_fullscreen(&mut self, window: &Window) -> bool {
        window.fullscreen().is_some()
    }

    pub fn set_fullscreen(&mut self, window: &Window, on: bool) {
        window.set_fullscreen(on.then_some(Fullscreen::Borderless(None)));
    }
}
