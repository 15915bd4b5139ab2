//! Shows the built-in canvas in a window.

use std::num::NonZeroU32;

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use softbuffer::SoftBufferError;
use tickwell_core::{Failure, Frame, Vec2, Viewport};

use super::Surface;
use crate::Renderer;
use crate::canvas::{Canvas, Screen};

/// On X11, softbuffer 0.4 keeps 8 bytes for each picture until its context is dropped: the number of
/// a request whose errors nobody fetches. So it gets a new one after this many.
const PICTURES_A_CONTEXT: u32 = 4096;

pub(in crate::host) struct CanvasRenderer {
    screen: Screen,
    surface: softbuffer::Surface<Surface, Surface>,
    /// How many pictures this context has shown, on a system where that matters.
    pictures: Option<u32>,
}

/// softbuffer's errors may hold raw handles, which cannot cross threads.
fn failure(error: SoftBufferError) -> Failure {
    error.to_string().into()
}

fn connect(window: Surface) -> Result<softbuffer::Surface<Surface, Surface>, Failure> {
    let context = softbuffer::Context::new(window.clone()).map_err(failure)?;
    softbuffer::Surface::new(&context, window).map_err(failure)
}

impl CanvasRenderer {
    pub fn new(window: Surface, size: Option<[f32; 2]>) -> Result<Self, Failure> {
        let display = window.display_handle().map_err(|error| error.to_string())?.as_raw();
        let is_x11 = matches!(display, RawDisplayHandle::Xlib(_) | RawDisplayHandle::Xcb(_));
        let pictures = is_x11.then_some(0);
        Ok(Self { screen: Screen::new(size), surface: connect(window)?, pictures })
    }

    fn fit_surface(&mut self) -> Result<(), Failure> {
        let [width, height] = self.screen.pixel_size().map(NonZeroU32::new);
        let (width, height) = width.zip(height).ok_or("the window has no area")?;
        self.surface.resize(width, height).map_err(failure)
    }

    fn renew_context(&mut self) -> Result<(), Failure> {
        self.surface = connect(self.surface.window().clone())?;
        self.pictures = Some(0);
        self.fit_surface()?;
        // Touch the new pages now, just after a picture, so that the next one is not late.
        self.surface.buffer_mut().map_err(failure)?.fill(0);
        Ok(())
    }
}

impl Renderer for CanvasRenderer {
    type Target = Canvas;

    fn resize(&mut self, viewport: Viewport) -> Result<(), Failure> {
        self.screen.resize(viewport);
        self.fit_surface()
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
        let mut buffer = self.surface.buffer_mut().map_err(failure)?;
        self.screen.show(&mut buffer);
        buffer.present().map_err(failure)?;
        self.pictures = self.pictures.map(|count| count + 1);
        if self.pictures == Some(PICTURES_A_CONTEXT) { self.renew_context() } else { Ok(()) }
    }

    fn locate(&self, window: Vec2) -> Vec2 {
        self.screen.locate(window)
    }
}
