//! The canvas, as a renderer sees it.

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use tickwell_core::{Vec2, Viewport};
use web_sys::{HtmlCanvasElement, MouseEvent};

/// The page's canvas, for a renderer to be built on. wgpu and others take it as it is, through
/// `raw-window-handle` 0.6.
#[derive(Clone, Debug)]
pub struct Surface(HtmlCanvasElement);

impl Surface {
    pub(super) fn new(canvas: HtmlCanvasElement) -> Self {
        Self(canvas)
    }

    /// The canvas's size now. The scale includes the browser's zoom.
    pub fn viewport(&self) -> Viewport {
        let area = self.0.get_bounding_client_rect();
        let scale = scale();
        let [width, height] = [area.width(), area.height()].map(|it| (it * scale).round() as u32);
        Viewport { width, height, scale: scale as f32 }
    }

    pub(super) fn canvas(&self) -> &HtmlCanvasElement {
        &self.0
    }

    /// Gives the canvas a pixel for each of the screen's. That wipes it.
    pub(super) fn fit(&self) {
        let Viewport { width, height, .. } = self.viewport();
        self.0.set_width(width);
        self.0.set_height(height);
    }

    /// Where a pointer is, in physical pixels from the top left corner.
    pub(super) fn place_of(&self, event: &MouseEvent) -> Vec2 {
        // web-sys cuts these down to whole points.
        let client = |name| super::js::get(event, name).as_f64().unwrap_or_default();
        let area = self.0.get_bounding_client_rect();
        let (x, y) = (client("clientX") - area.left(), client("clientY") - area.top());
        Vec2::new(x as f32, y as f32) * scale() as f32
    }
}

/// Physical pixels for each of the page's.
pub(super) fn scale() -> f64 {
    web_sys::window().map_or(1.0, |window| window.device_pixel_ratio())
}

impl HasWindowHandle for Surface {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        Ok(crate::os::canvas_handle(&self.0))
    }
}

impl HasDisplayHandle for Surface {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        Ok(DisplayHandle::web())
    }
}
