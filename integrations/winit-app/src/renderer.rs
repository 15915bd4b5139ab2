//! The application's own drawing, here with softbuffer.

use std::num::NonZeroU32;
use std::sync::Arc;

use softbuffer::{Context, SoftBufferError, Surface};
use tickwell::Frame;
use winit::window::Window;

use crate::game::Tally;

pub struct Renderer(Surface<Arc<Window>, Arc<Window>>);

impl Renderer {
    pub fn new(window: Arc<Window>) -> Result<Self, SoftBufferError> {
        Surface::new(&Context::new(window.clone())?, window).map(Self)
    }

    pub fn request_redraw(&self) {
        self.0.window().request_redraw();
    }

    pub fn show(&mut self, tally: &Tally, frame: &Frame) {
        if let Err(error) = self.show_square(40 + tally.x.at(frame) as usize) {
            frame.fail(error.to_string());
        }
    }

    fn show_square(&mut self, x: usize) -> Result<(), SoftBufferError> {
        let window = self.0.window().clone();
        let size = window.inner_size();
        let Some((width, height)) = NonZeroU32::new(size.width).zip(NonZeroU32::new(size.height))
        else {
            return Ok(());
        };
        self.0.resize(width, height)?;
        let mut pixels = self.0.buffer_mut()?;
        pixels.fill(0x00_00_33);
        for row in pixels.chunks_mut(size.width as usize).skip(100).take(40) {
            row.iter_mut().skip(x).take(40).for_each(|pixel| *pixel = 0xff_99_00);
        }
        window.pre_present_notify();
        pixels.present()
    }
}
