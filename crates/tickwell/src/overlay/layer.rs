//! A small opaque picture that is anchored in the window, and scaled so that its text is readable.

use std::fmt::{self, Write};

use tickwell_core::Viewport;

pub const BACKGROUND: u32 = 0x0b_0e_14;
pub const BORDER: u32 = 0x59_65_7a;
pub const TEXT: u32 = 0xe8_ec_f4;
pub const DIM_TEXT: u32 = 0x9a_a6_ba;
pub const AMBER: u32 = 0xff_c8_57;
pub const RED: u32 = 0xff_6b_6b;

/// In a layer's units, which are the desktop's points in a window of a usual size.
pub const LINE_HEIGHT: f32 = 14.0;
pub const PADDING: f32 = 8.0;
/// In pixels. In a taller window a layer grows, even if the desktop claims a low density.
const USUAL_HEIGHT: f32 = 1080.0;
/// Text would be unreadable below this, so a window that is smaller still cuts a layer off.
const SMALLEST_SCALE: f32 = 0.75;

/// What an [`Overlay`](super::Overlay) draws on. Colours are opaque, and written `0xRRGGBB`.
pub trait OverlayPicture: Default {
    /// Takes its size in the window's pixels. The other calls give units of `scale` pixels each.
    fn resize(&mut self, size: Viewport);

    /// Fills the rectangle with this top left corner and size.
    fn fill(&mut self, corner: [f32; 2], size: [f32; 2], color: u32);

    /// Writes one line, in a font of fixed width that is about 13 units high and at most 6.8 wide. Its
    /// top left corner is at `corner`, or its top right one if it `is_right_aligned`.
    fn write(&mut self, line: &str, corner: [f32; 2], is_right_aligned: bool, color: u32);
}

#[derive(Clone, Copy)]
pub struct TextStyle {
    color: u32,
    is_right_aligned: bool,
}

pub const fn text_style(color: u32) -> TextStyle {
    TextStyle { color, is_right_aligned: false }
}

pub const fn right_aligned(color: u32) -> TextStyle {
    TextStyle { color, is_right_aligned: true }
}

pub enum Anchor {
    TopLeft,
    /// Centred, and `above` pixels over the bottom of the window.
    BottomMiddle {
        above: u32,
    },
}

pub struct Layer<P> {
    pub picture: P,
    /// In the window's pixels.
    pub corner: [u32; 2],
    /// A buffer that is reused, so that printing does not allocate.
    text: String,
}

impl<P: Default> Default for Layer<P> {
    fn default() -> Self {
        Self { picture: P::default(), corner: [0; 2], text: String::with_capacity(256) }
    }
}

impl<P: OverlayPicture> Layer<P> {
    /// Sizes and places the layer, clears it, and draws its border.
    pub fn begin(&mut self, window: Viewport, size: [f32; 2], anchor: Anchor, border: u32) {
        let window_size = [window.width, window.height];
        let fit = (window_size[0] as f32 / size[0]).min(window_size[1] as f32 / size[1]);
        let scale =
            window.scale.max(window_size[1] as f32 / USUAL_HEIGHT).min(fit).max(SMALLEST_SCALE);
        let [width, height] =
            [0, 1].map(|axis| ((size[axis] * scale) as u32).min(window_size[axis]));
        self.picture.resize(Viewport { width, height, scale });
        self.corner = match anchor {
            Anchor::TopLeft => [0, 0],
            Anchor::BottomMiddle { above } => {
                let top = (window_size[1] - height).saturating_sub(above);
                [(window_size[0] - width) / 2, top]
            }
        };
        self.fill_rect(0.0, 0.0, size[0], size[1], BACKGROUND);
        let [width, height] = [width, height].map(|pixels| pixels as f32 / scale);
        let pixel = 1.0 / scale;
        self.fill_rect(0.0, 0.0, width, pixel, border);
        self.fill_rect(0.0, 0.0, pixel, height, border);
        self.fill_rect(0.0, height - pixel, width, pixel, border);
        self.fill_rect(width - pixel, 0.0, pixel, height, border);
    }

    /// Places the layer over the last `rows` of the window, with one unit for each pixel.
    pub fn begin_strip(&mut self, window: Viewport, rows: u32) {
        self.picture.resize(Viewport { height: rows, scale: 1.0, ..window });
        self.corner = [0, window.height - rows];
    }

    pub fn fill_rect(&mut self, x: f32, y: f32, width: f32, height: f32, color: u32) {
        self.picture.fill([x, y], [width, height], color);
    }

    pub fn print(&mut self, x: f32, y: f32, style: TextStyle, text: fmt::Arguments) {
        self.text.clear();
        // Writing to a string cannot fail.
        let _ = self.text.write_fmt(text);
        for (row, line) in self.text.lines().enumerate() {
            let corner = [x, y + LINE_HEIGHT * row as f32];
            self.picture.write(line, corner, style.is_right_aligned, style.color);
        }
    }
}
