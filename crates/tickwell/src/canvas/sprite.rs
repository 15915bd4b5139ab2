//! Pictures, and the choices for drawing one.

use std::fmt;
use std::sync::Arc;

use super::Color;

/// In texels. The largest sprite takes 64 MiB.
pub(super) const MAX_SIDE: u32 = 4096;

/// A picture of up to 4096 texels a side. Clones share their texels, so they are cheap.
#[derive(Clone)]
pub struct Sprite {
    width: u32,
    height: u32,
    /// Premultiplied, so that the colour of an invisible texel cannot bleed into its neighbours.
    texels: Arc<[u32]>,
}

/// Why a [`Sprite`] could not be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SpriteError {
    /// A side is longer than 4096 texels.
    #[error("a sprite of {width}x{height} is too large: the limit is {MAX_SIDE} a side")]
    TooLarge {
        /// In texels.
        width: u32,
        /// In texels.
        height: u32,
    },
    /// The data is not four bytes for each texel.
    #[error("expected {expected} bytes of RGBA but found {found}")]
    WrongLength {
        /// In bytes.
        expected: usize,
        /// In bytes.
        found: usize,
    },
    /// The file is damaged or is not a PNG. Holds the decoder's reason.
    #[error("cannot read the PNG: {0}")]
    Decode(String),
}

impl Sprite {
    /// Asks `texel` for the colour at each `(x, y)`, row by row. Sides are clamped to 4096.
    pub fn from_fn(width: u32, height: u32, mut texel: impl FnMut(u32, u32) -> Color) -> Self {
        let (width, height) = (width.min(MAX_SIDE), height.min(MAX_SIDE));
        let texels =
            (0..width * height).map(|i| texel(i % width, i / width).premultiplied()).collect();
        Self { width, height, texels }
    }

    /// From rows of red, green, blue and straight alpha bytes, top row first.
    ///
    /// # Errors
    /// If a side is longer than 4096, or `rgba` is not `width * height * 4` bytes.
    pub fn from_rgba(width: u32, height: u32, rgba: &[u8]) -> Result<Self, SpriteError> {
        check_size(width, height)?;
        let expected = (width * height * 4) as usize;
        if rgba.len() != expected {
            return Err(SpriteError::WrongLength { expected, found: rgba.len() });
        }
        let texels = rgba
            .as_chunks()
            .0
            .iter()
            .map(|&[r, g, b, a]| Color::rgba(r, g, b, a).premultiplied())
            .collect();
        Ok(Self { width, height, texels })
    }

    /// In texels.
    pub fn width(&self) -> u32 {
        self.width
    }

    /// In texels.
    pub fn height(&self) -> u32 {
        self.height
    }

    #[inline]
    pub(super) fn row(&self, y: usize) -> &[u32] {
        &self.texels[y * self.width as usize..][..self.width as usize]
    }
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), SpriteError> {
    if width.max(height) > MAX_SIDE { Err(SpriteError::TooLarge { width, height }) } else { Ok(()) }
}

impl fmt::Debug for Sprite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sprite")
            .field("width", &self.width)
            .field("height", &self.height)
            .finish_non_exhaustive()
    }
}

/// How [`Canvas::sprite_with`](super::Canvas::sprite_with) draws.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SpriteStyle {
    pub(super) scale: f32,
    pub(super) flip_x: bool,
    pub(super) opacity: f32,
}

impl SpriteStyle {
    /// The sprite as it is: one unit for each texel, unflipped and unfaded.
    pub const fn new() -> Self {
        Self { scale: 1.0, flip_x: false, opacity: 1.0 }
    }

    /// Canvas units for each texel. The top left corner stays put. Zero or less draws nothing.
    pub const fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Whether to swap left and right. The sprite covers the same place either way.
    pub const fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// From 0, invisible, to 1, unfaded. Clamped, and NaN counts as 0.
    pub const fn opacity(self, opacity: f32) -> Self {
        Self { opacity, ..self }
    }
}

impl Default for SpriteStyle {
    fn default() -> Self {
        Self::new()
    }
}
