//! What a renderer is given, and what it must do.

use std::sync::Arc;

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use tickwell_core::{Failure, Vec2, Viewport};

/// The window, for a renderer to be built on. wgpu, softbuffer, glutin and others take it as it is,
/// through `raw-window-handle` 0.6. The window stays open while a clone of this lives.
#[derive(Clone, Debug)]
pub struct Surface(pub(super) Arc<winit::window::Window>);

impl Surface {
    /// The window's size now.
    pub fn viewport(&self) -> Viewport {
        let size = self.0.inner_size();
        Viewport { width: size.width, height: size.height, scale: self.0.scale_factor() as f32 }
    }
}

impl HasWindowHandle for Surface {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.0.window_handle()
    }
}

impl HasDisplayHandle for Surface {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.0.display_handle()
    }
}

/// Puts a game's picture in a window. An error from any method ends the loop.
pub trait Renderer: 'static {
    /// What the game [draws](tickwell_core::Draw) on. It may be the renderer itself.
    type Target: ?Sized;

    /// Hears of the window's size, before the first picture and after each change. It is never 0.
    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure>;

    /// Makes a picture, by calling `draw` with the target. It may skip one, as for a lost surface.
    fn render(&mut self, draw: impl FnOnce(&mut Self::Target)) -> Result<(), Failure>;

    /// Shows the picture that [`render`](Self::render) made.
    fn present(&mut self) -> Result<(), Failure>;

    /// Whether [`present`](Self::present) waits for the display, as it does with vsync. The loop
    /// then lets it set the pace, takes its returns for vblanks, and does not count it as work.
    ///
    /// Where the wait is in getting the next buffer, as in wgpu, do that at the end of `present`.
    fn present_blocks(&self) -> bool {
        false
    }

    /// Turns a place in the window's physical pixels into the units that the game draws in.
    fn locate(&self, window: Vec2) -> Vec2 {
        window
    }

    /// Hears that the system has taken the window's surface away. Nothing is drawn until `resume`.
    fn suspend(&mut self) {}

    /// Hears that the surface is back.
    fn resume(&mut self) -> Result<(), Failure> {
        Ok(())
    }
}
