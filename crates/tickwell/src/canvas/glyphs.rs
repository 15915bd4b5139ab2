//! Draws single glyphs, from a bounded cache of their coverage at device resolution.

use ab_glyph::{Font as _, GlyphId, point};
use rustc_hash::FxHashMap;

use super::surface::Surface;
use super::view::Rect;
use super::{Font, blend};

/// Positions within a pixel, on each axis. Quarters are enough for text to glide.
const SUBPIXEL_STEPS: f64 = 4.0;
const MAX_GLYPHS: usize = 8192;
const MAX_BYTES: usize = 4 << 20;
/// The longest side of a glyph that is drawn, in pixels. It is twice the largest text size, and the
/// most that fits the cache.
const MAX_SIDE: f32 = 2048.0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    font: usize,
    glyph: GlyphId,
    size_bits: u32,
    subpixel: [u8; 2],
}

#[derive(Clone, Copy, Default)]
struct Bitmap {
    /// An index into the cache's coverage.
    start: usize,
    /// From the pen to the top left corner, in whole pixels.
    offset: [f32; 2],
    width: usize,
    height: usize,
}

#[derive(Default)]
pub(super) struct Glyphs {
    bitmaps: FxHashMap<Key, Bitmap>,
    coverage: Vec<u8>,
}

impl Glyphs {
    /// `size` and `pen`, a point on the baseline, are in device pixels.
    pub fn draw(
        &mut self,
        surface: &mut Surface,
        font: &Font,
        glyph: GlyphId,
        size: f32,
        pen: [f64; 2],
        paint: u32,
    ) {
        let pen = pen.map(|at| (at * SUBPIXEL_STEPS + 0.5).floor() / SUBPIXEL_STEPS);
        let whole = pen.map(f64::floor);
        let subpixel = [0, 1].map(|axis| ((pen[axis] - whole[axis]) * SUBPIXEL_STEPS) as u8);
        let key = Key { font: font.id, glyph, size_bits: size.to_bits(), subpixel };
        let bitmap = self.bitmaps.get(&key).copied().unwrap_or_else(|| self.add(font, key));

        let [x, y] = [0, 1].map(|axis| whole[axis] + f64::from(bitmap.offset[axis]));
        let rect = Rect { x, y, width: bitmap.width as f64, height: bitmap.height as f64 };
        let Some((columns, rows)) = surface.touched(rect) else { return };
        let mut start = bitmap.start
            + (rows.start as f64 - y) as usize * bitmap.width
            + (columns.start as f64 - x) as usize;
        for y in rows {
            blend::stencil(&mut surface.row(y)[columns.clone()], &self.coverage[start..], paint);
            start += bitmap.width;
        }
    }

    #[cold]
    fn add(&mut self, font: &Font, key: Key) -> Bitmap {
        let [x, y] = key.subpixel.map(|subpixel| f32::from(subpixel) / SUBPIXEL_STEPS as f32);
        let glyph = key.glyph.with_scale_and_position(f32::from_bits(key.size_bits), point(x, y));
        let outline = font.face.outline_glyph(glyph).filter(|outline| {
            let bounds = outline.px_bounds();
            [bounds.width(), bounds.height()].iter().all(|side| (1.0..=MAX_SIDE).contains(side))
        });
        let bounds = outline.as_ref().map(|outline| outline.px_bounds()).unwrap_or_default();
        let (width, height) = (bounds.width() as usize, bounds.height() as usize);

        // A full cache is emptied. That costs one slow frame, but no frame has to track an eviction order.
        if self.bitmaps.len() == MAX_GLYPHS || self.coverage.len() + width * height > MAX_BYTES {
            self.bitmaps.clear();
            self.coverage.clear();
        }
        let start = self.coverage.len();
        self.coverage.resize(start + width * height, 0);
        if let Some(outline) = outline {
            outline.draw(|x, y, covered| {
                self.coverage[start + y as usize * width + x as usize] =
                    (covered * 255.0 + 0.5) as u8;
            });
        }
        let bitmap = Bitmap { start, offset: [bounds.min.x, bounds.min.y], width, height };
        self.bitmaps.insert(key, bitmap);
        bitmap
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_that_keeps_changing_size_cannot_outgrow_the_cache() {
        let font = Font::built_in();
        let mut glyphs = Glyphs::default();
        let small = (0..9000).map(|step| 4.0 + step as f32 / 9000.0);
        for size in small.chain((1000..1024).map(|size| size as f32)) {
            glyphs.draw(
                &mut Surface::default(),
                &font,
                font.face.glyph_id('W'),
                size,
                [0.0; 2],
                !0,
            );
            assert!(glyphs.bitmaps.len() <= MAX_GLYPHS && glyphs.coverage.len() <= MAX_BYTES);
        }
    }
}
