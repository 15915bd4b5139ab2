//! A small opaque canvas that is anchored in the window, and scaled so that its text is readable.

use std::fmt::{self, Write};

use tickwell_core::Viewport;

use crate::canvas::{Canvas, Color, Placement, TextStyle};

pub const BACKGROUND: Color = Color::hex(0x0b_0e_14);
pub const BORDER: Color = Color::hex(0x59_65_7a);
pub const TEXT: Color = Color::hex(0xe8_ec_f4);
pub const DIM_TEXT: Color = Color::hex(0x9a_a6_ba);
pub const AMBER: Color = Color::hex(0xff_c8_57);
pub const RED: Color = Color::hex(0xff_6b_6b);

/// In a layer's units, which are the desktop's points in a window of a usual size.
pub const LINE_HEIGHT: f32 = 14.0;
pub const PADDING: f32 = 8.0;
const TEXT_SIZE: f32 = 13.0;
/// In pixels. In a taller window a layer grows, even if the desktop claims a low density.
const USUAL_HEIGHT: f32 = 1080.0;
/// Text would be unreadable below this, so a window that is smaller still cuts a layer off.
const SMALLEST_SCALE: f32 = 0.75;

pub const fn text_style(color: Color) -> TextStyle<'static> {
    TextStyle::new(TEXT_SIZE, color)
}

pub enum Anchor {
    TopLeft,
    /// Centred, and `above` pixels over the bottom of the window.
    BottomMiddle {
        above: u32,
    },
}

pub struct Layer {
    pub canvas: Canvas,
    /// In the window's pixels.
    corner: [usize; 2],
    /// A buffer that is reused, so that printing does not allocate.
    text: String,
}

impl Default for Layer {
    fn default() -> Self {
        let mut canvas = Canvas::new(0, 0);
        canvas.set_placement(Placement::WholePixel);
        Self { canvas, corner: [0; 2], text: String::with_capacity(256) }
    }
}

impl Layer {
    /// Sizes and places the layer, clears it, and draws its border.
    pub fn begin(&mut self, window: Viewport, size: [f32; 2], anchor: Anchor, border: Color) {
        let window_size = [window.width, window.height];
        let fit = (window_size[0] as f32 / size[0]).min(window_size[1] as f32 / size[1]);
        let scale =
            window.scale.max(window_size[1] as f32 / USUAL_HEIGHT).min(fit).max(SMALLEST_SCALE);
        let [width, height] =
            [0, 1].map(|axis| ((size[axis] * scale) as u32).min(window_size[axis]));
        self.canvas.resize(Viewport { width, height, scale });
        self.corner = match anchor {
            Anchor::TopLeft => [0, 0],
            Anchor::BottomMiddle { above } => {
                let top = (window_size[1] - height).saturating_sub(above);
                [(window_size[0] - width) / 2, top].map(|at| at as usize)
            }
        };
        let canvas = &mut self.canvas;
        canvas.clear(BACKGROUND);
        let width = canvas.width();
        let height = canvas.height();
        let pixel = 1.0 / scale;
        canvas.fill_rect(0.0, 0.0, width, pixel, border);
        canvas.fill_rect(0.0, 0.0, pixel, height, border);
        canvas.fill_rect(0.0, height - pixel, width, pixel, border);
        canvas.fill_rect(width - pixel, 0.0, pixel, height, border);
    }

    /// Places the layer over the last `rows` of the window, with one unit for each pixel.
    pub fn begin_strip(&mut self, window: Viewport, rows: u32) {
        self.canvas.resize(Viewport { height: rows, scale: 1.0, ..window });
        self.corner = [0, (window.height - rows) as usize];
    }

    /// The window's row in which it begins.
    pub fn top(&self) -> usize {
        self.corner[1]
    }

    pub fn print(&mut self, x: f32, y: f32, style: TextStyle, text: fmt::Arguments) {
        self.text.clear();
        // Writing to a string cannot fail.
        let _ = self.text.write_fmt(text);
        for (row, line) in self.text.lines().enumerate() {
            self.canvas.text(line, x, y + LINE_HEIGHT * row as f32, style);
        }
    }

    pub fn cover(&self, picture: &mut [u32], stride: usize) {
        let [left, top] = self.corner;
        let width = self.canvas.pixel_size()[0] as usize;
        let rows = picture.chunks_mut(stride.max(1)).skip(top);
        for (row, ours) in rows.zip(self.canvas.pixels().chunks(width.max(1))) {
            let row = row.get_mut(left..).unwrap_or_default();
            row.iter_mut().zip(ours).for_each(|(pixel, ours)| *pixel = *ours);
        }
    }
}
