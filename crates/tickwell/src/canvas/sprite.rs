//! Pictures, and the choices for drawing one.

use std::fmt;
use std::sync::Arc;

use super::Color;

/// In texels. This is the longest texture that a graphics card takes, so sheets and strips that were
/// made for other engines fit.
const MAX_SIDE: u32 = 32_768;
/// The largest sprite takes 256 MiB, and as much again while it is decoded.
const MAX_TEXELS: u32 = 8192 * 8192;

/// A picture of up to 32,768 texels a side, and no more in all than 8,192 by 8,192. Clones share
/// their texels, so they are cheap.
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
    /// It is over the limits of a [`Sprite`].
    #[error(
        "a sprite of {width}x{height} is too large: the limit is {MAX_SIDE} a side, and the area of \
         8192x8192; split it"
    )]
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
    /// Asks `texel` for the colour at each `(x, y)`, row by row. Columns and rows beyond the
    /// limits are left out.
    pub fn from_fn(width: u32, height: u32, mut texel: impl FnMut(u32, u32) -> Color) -> Self {
        let width = width.min(MAX_SIDE);
        let height = height.min(most_rows(width));
        let texels =
            (0..width * height).map(|i| texel(i % width, i / width).premultiplied()).collect();
        Self { width, height, texels }
    }

    /// From rows of red, green, blue and straight alpha bytes, top row first.
    ///
    /// # Errors
    /// If it is too large, or `rgba` is not `width * height * 4` bytes.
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

    /// The part of `[x, y, width, height]` that is inside the sprite, if any.
    pub(super) fn part(&self, [x, y, width, height]: [u32; 4]) -> Option<Texels<'_>> {
        let width = width.min(self.width.saturating_sub(x)) as usize;
        let height = height.min(self.height.saturating_sub(y)) as usize;
        let stride = self.width as usize;
        (width > 0 && height > 0).then(|| Texels {
            all: &self.texels[y as usize * stride + x as usize..],
            stride,
            width,
            height,
        })
    }
}

/// A rectangle of a sprite's texels, which is not empty.
#[derive(Clone, Copy)]
pub(super) struct Texels<'a> {
    /// From the top left one on.
    pub all: &'a [u32],
    pub stride: usize,
    pub width: usize,
    pub height: usize,
}

impl<'a> Texels<'a> {
    #[inline]
    pub fn row(&self, y: usize) -> &'a [u32] {
        &self.all[y * self.stride..][..self.width]
    }
}

pub(super) fn check_size(width: u32, height: u32) -> Result<(), SpriteError> {
    let fits = width <= MAX_SIDE && height <= most_rows(width);
    if fits { Ok(()) } else { Err(SpriteError::TooLarge { width, height }) }
}

fn most_rows(width: u32) -> u32 {
    (MAX_TEXELS / width.max(1)).min(MAX_SIDE)
}

impl fmt::Debug for Sprite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Sprite")
            .field("width", &self.width)
            .field("height", &self.height)
            .finish_non_exhaustive()
    }
}
