//! Typefaces: the built-in one, and those that a game loads.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

use ab_glyph::{Font as _, FontArc, GlyphId};

/// A TrueType or OpenType typeface. Clones share their data, so they are cheap.
#[derive(Clone)]
pub struct Font {
    /// Names the font in glyph caches. An address would not do: a later font could be given the same one.
    pub(super) id: usize,
    pub(super) face: FontArc,
    /// The glyph and the advance of each ASCII character, which are slow to look up in the face.
    ascii: Arc<[(GlyphId, f32); 128]>,
}

/// The bytes given to [`Font::from_bytes`] were not a usable font.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("not a usable TrueType or OpenType font")]
#[non_exhaustive]
pub struct FontError;

impl Font {
    /// Reads the contents of a `.ttf` or `.otf` file.
    ///
    /// # Errors
    /// If the bytes are not a font, or the font gives its lines no height.
    pub fn from_bytes(bytes: Vec<u8>) -> Result<Self, FontError> {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(1);
        let face = FontArc::try_from_vec(bytes)
            .ok()
            .filter(|face| face.height_unscaled() > 0.0)
            .ok_or(FontError)?;
        Ok(Self::new(NEXT_ID.fetch_add(1, Ordering::Relaxed), face))
    }

    fn new(id: usize, face: FontArc) -> Self {
        let ascii = Arc::new(std::array::from_fn(|code| look_up(&face, char::from(code as u8))));
        Self { id, face, ascii }
    }

    /// A character's glyph, and how far that moves the pen, in the font's own units.
    #[inline]
    pub(super) fn glyph(&self, character: char) -> (GlyphId, f32) {
        self.ascii
            .get(character as usize)
            .copied()
            .unwrap_or_else(|| look_up(&self.face, character))
    }

    /// The built-in typeface, Hack. It is monospaced, so that a changing score does not jiggle.
    pub(super) fn built_in() -> Self {
        static HACK: LazyLock<Font> = LazyLock::new(|| {
            let face = FontArc::try_from_slice(epaint_default_fonts::HACK_REGULAR);
            Font::new(0, face.expect("the built-in font is valid"))
        });
        HACK.clone()
    }
}

fn look_up(face: &FontArc, character: char) -> (GlyphId, f32) {
    let glyph = face.glyph_id(character);
    (glyph, face.h_advance_unscaled(glyph))
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("glyphs", &self.face.glyph_count()).finish_non_exhaustive()
    }
}
