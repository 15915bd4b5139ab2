//! Typefaces: the built-in one, and those that a game loads.

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use ab_glyph::{Font as _, FontArc};

/// A TrueType or OpenType typeface. Clones share their data, so they are cheap.
#[derive(Clone)]
pub struct Font {
    /// Names the font in glyph caches. An address would not do: a later font could be given the same one.
    pub(super) id: usize,
    pub(super) face: FontArc,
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
        Ok(Self { id: NEXT_ID.fetch_add(1, Ordering::Relaxed), face })
    }

    /// The built-in typeface, Hack. It is monospaced, so that a changing score does not jiggle.
    pub(super) fn built_in() -> Self {
        let face = FontArc::try_from_slice(epaint_default_fonts::HACK_REGULAR)
            .expect("the built-in font is valid");
        Self { id: 0, face }
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Font").field("glyphs", &self.face.glyph_count()).finish_non_exhaustive()
    }
}
