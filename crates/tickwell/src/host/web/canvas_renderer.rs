//! Shows the built-in canvas in a page.

use tickwell_core::{Failure, Frame, Vec2, Viewport};
use wasm_bindgen::{Clamped, JsCast};
use web_sys::{CanvasRenderingContext2d, ImageData};

use super::{Surface, js};
use crate::Renderer;
use crate::canvas::{Canvas, Screen};

pub(in crate::host) struct CanvasRenderer {
    screen: Screen,
    context: CanvasRenderingContext2d,
    /// The picture as the browser wants it: bytes of red, green, blue and alpha.
    rgba: Vec<u32>,
}

impl CanvasRenderer {
    pub fn new(surface: Surface, size: Option<[f32; 2]>) -> Result<Self, Failure> {
        let context = surface.canvas().get_context("2d").map_err(js::failure)?;
        let context = context.ok_or("the browser gives no 2-D canvas")?.unchecked_into();
        Ok(Self { screen: Screen::new(size), context, rgba: Vec::new() })
    }
}

impl Renderer for CanvasRenderer {
    type Target = Canvas;

    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure> {
        self.screen.resize(viewport);
        Ok(())
    }

    fn before_render(&mut self, frame: &Frame) {
        self.screen.prepare(frame);
    }

    fn render(&mut self, draw: impl FnOnce(&mut Canvas)) -> Result<(), Failure> {
        draw(&mut self.screen.canvas);
        Ok(())
    }

    fn overlay(&mut self, frame: &Frame) -> Result<(), Failure> {
        self.screen.draw_overlay(frame);
        Ok(())
    }

    fn present(&mut self) -> Result<(), Failure> {
        let [width, height] = self.screen.pixel_size();
        self.rgba.resize(width as usize * height as usize, 0);
        self.screen.show(&mut self.rgba);
        self.rgba.iter_mut().for_each(|pixel| *pixel = (*pixel << 8 | 0xff).to_be());
        let bytes = Clamped(bytemuck::cast_slice(&self.rgba));
        ImageData::new_with_u8_clamped_array(bytes, width)
            .and_then(|image| self.context.put_image_data(&image, 0.0, 0.0))
            .map_err(js::failure)
    }

    fn locate(&self, window: Vec2) -> Vec2 {
        self.screen.locate(window)
    }
}
