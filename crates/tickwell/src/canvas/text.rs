//! Lays text out in lines.

use ab_glyph::{Font as _, GlyphId, ScaleFont as _};

use super::glyphs::Glyphs;
use super::surface::Surface;
use super::view::View;
use super::{Color, Font};

/// In device pixels. Bounds the work and memory that one glyph can take.
const MAX_SIZE: f64 = 1024.0;

/// Which part of each line of text lies at the `x` given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    /// Its left end.
    #[default]
    Left,
    /// Its middle.
    Center,
    /// Its right end.
    Right,
}

/// How [`Canvas::text`](super::Canvas::text) draws.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct TextStyle<'a> {
    size: f32,
    color: Color,
    align: Align,
    font: Option<&'a Font>,
}

impl<'a> TextStyle<'a> {
    /// Left-aligned text in the built-in monospaced font, whose characters are about half as wide as `size`.
    ///
    /// `size` is the height of a line in canvas units, from ascender to descender. Text is never drawn
    /// larger than 1024 device pixels.
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, align: Align::Left, font: None }
    }

    /// Aligns each line on its own.
    pub const fn align(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// Uses `font` in place of the built-in one.
    pub const fn font(self, font: &'a Font) -> Self {
        Self { font: Some(font), ..self }
    }

    /// The width of the widest line of `text`, in canvas units. It needs no canvas, so a game's rules can
    /// use it to size a button or place a text cursor. It is the same on any display, and so in a replay.
    pub fn width(&self, text: &str) -> f32 {
        if !self.size.is_finite() || self.size <= 0.0 {
            return 0.0;
        }
        let font = match self.font {
            Some(font) => font,
            None => &Font::built_in(),
        };
        Layout { style: *self, font, size: self.size }.width(text) as f32
    }
}

/// A style made ready for one view. All its lengths are in device pixels.
pub(super) struct Layout<'a> {
    style: TextStyle<'a>,
    font: &'a Font,
    size: f32,
}

impl<'a> Layout<'a> {
    /// `None` if the size leaves nothing to draw.
    pub fn new(style: TextStyle<'a>, built_in: &'a Font, view: &View) -> Option<Self> {
        let size = view.pixels(style.size).min(MAX_SIZE) as f32;
        (style.size.is_finite() && size > 0.0).then(|| Self {
            style,
            font: style.font.unwrap_or(built_in),
            size,
        })
    }

    pub fn width(&self, text: &str) -> f64 {
        text.split('\n').map(|line| self.for_each_glyph(line, |_, _| {})).fold(0.0, f64::max)
    }

    pub fn draw(
        &self,
        glyphs: &mut Glyphs,
        surface: &mut Surface,
        view: &View,
        text: &str,
        [x, y]: [f32; 2],
    ) {
        let paint = self.style.color.premultiplied();
        if paint == 0 {
            return;
        }
        let [x, y] = view.point(x, y);
        let face = self.font.face.as_scaled(self.size);
        // Each baseline is a whole number of pixels from the top, so that pixel-aligned text is sharp.
        let first_baseline = view.snap_position(y) + f64::from(face.ascent().round());
        let line_height = f64::from(face.height() + face.line_gap());
        // A glyph extends beyond its pen position, so only those well outside the surface are culled.
        let margin = f64::from(self.size) * 2.0;
        let [near_x, near_y] =
            [surface.width, surface.height].map(|side| -margin..side as f64 + margin);

        for (index, line) in text.split('\n').enumerate() {
            let baseline = first_baseline + (index as f64 * line_height).round();
            if !near_y.contains(&baseline) {
                continue;
            }
            let shift = match self.style.align {
                Align::Left => 0.0,
                Align::Center => self.width(line) / 2.0,
                Align::Right => self.width(line),
            };
            let left = view.snap_position(x - shift);
            self.for_each_glyph(line, |glyph, offset| {
                if near_x.contains(&(left + offset)) {
                    let pen = [left + view.snap_position(offset), baseline];
                    glyphs.draw(surface, self.font, glyph, self.size, pen, paint);
                }
            });
        }
    }

    /// Gives `visit` each glyph and its distance from the start of the line, and returns the line's width.
    fn for_each_glyph(&self, line: &str, mut visit: impl FnMut(GlyphId, f64)) -> f64 {
        let face = &self.font.face;
        let scale = f64::from(self.size) / f64::from(face.height_unscaled());
        let mut pen = 0.0;
        let mut previous = None;
        for character in line.chars().filter(|character| !character.is_control()) {
            let (glyph, advance) = self.font.glyph(character);
            pen += previous.map_or(0.0, |previous| f64::from(face.kern_unscaled(previous, glyph)));
            visit(glyph, pen * scale);
            pen += f64::from(advance);
            previous = Some(glyph);
        }
        pen * scale
    }
}
