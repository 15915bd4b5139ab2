//! Draws the overlay as small pictures with a bitmap font, which any renderer can show.

use std::convert::Infallible;

use embedded_graphics::mono_font::MonoTextStyle;
use embedded_graphics::mono_font::ascii::FONT_6X13;
use embedded_graphics::pixelcolor::BinaryColor;
use embedded_graphics::prelude::{DrawTarget, Drawable, OriginDimensions, Pixel, Point, Size};
use embedded_graphics::text::{Baseline, Text};
use tickwell::Viewport;
use tickwell::host::OverlayPicture;

/// It has one pixel for each of the overlay's units, and the renderer stretches it.
#[derive(Default)]
pub struct Bitmap {
    pub pixels: Vec<[u8; 4]>,
    pub size: [usize; 2],
    pub size_in_window: [u32; 2],
    ink: [u8; 4],
    line: String,
}

impl OverlayPicture for Bitmap {
    fn resize(&mut self, Viewport { width, height, scale }: Viewport) {
        self.size_in_window = [width, height];
        self.size = self.size_in_window.map(|pixels| (pixels as f32 / scale).round() as usize);
        self.pixels.resize(self.size[0] * self.size[1], [0; 4]);
    }

    fn fill(&mut self, corner: [f32; 2], size: [f32; 2], color: u32) {
        let [columns, rows] = [0, 1].map(|axis| {
            // What is thinner than a pixel still gets one.
            let length = size[axis].ceil() as usize;
            let room = self.size[axis].saturating_sub(length.min(1));
            let start = (corner[axis].round() as usize).min(room);
            start..self.size[axis].min(start + length)
        });
        for row in rows {
            self.pixels[row * self.size[0]..][columns.clone()].fill(rgba(color));
        }
    }

    fn write(&mut self, text: &str, [x, y]: [f32; 2], is_right_aligned: bool, color: u32) {
        let mut line = std::mem::take(&mut self.line);
        line.clear();
        line.extend(text.chars().map(in_ascii));
        let width = line.chars().count() as i32 * FONT_6X13.character_size.width as i32;
        let corner = Point::new(x as i32 - if is_right_aligned { width } else { 0 }, y as i32);
        self.ink = rgba(color);
        let style = MonoTextStyle::new(&FONT_6X13, BinaryColor::On);
        let Ok(_) = Text::with_baseline(&line, corner, style, Baseline::Top).draw(self);
        self.line = line;
    }
}

impl OriginDimensions for Bitmap {
    fn size(&self) -> Size {
        Size::new(self.size[0] as u32, self.size[1] as u32)
    }
}

impl DrawTarget for Bitmap {
    type Color = BinaryColor;
    type Error = Infallible;

    fn draw_iter<I: IntoIterator<Item = Pixel<BinaryColor>>>(
        &mut self,
        pixels: I,
    ) -> Result<(), Infallible> {
        for Pixel(point, _) in pixels {
            let [x, y] = [point.x, point.y].map(|it| it as usize);
            if x < self.size[0] && y < self.size[1] {
                self.pixels[y * self.size[0] + x] = self.ink;
            }
        }
        Ok(())
    }
}

fn in_ascii(character: char) -> char {
    match character {
        '←' => '<',
        '→' => '>',
        '↑' => '^',
        '↓' => 'v',
        '×' => 'x',
        other => other,
    }
}

fn rgba(color: u32) -> [u8; 4] {
    (color << 8 | 0xff).to_be_bytes()
}
