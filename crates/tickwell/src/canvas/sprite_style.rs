//! The choices for drawing a sprite.

use tickwell_core::Angle;

use super::Color;

/// How [`Canvas::sprite_with`](super::Canvas::sprite_with) draws.
///
/// ```
/// use tickwell::{Angle, Color, SpriteStyle};
///
/// let third_of_a_sheet = SpriteStyle::new().source(32, 0, 16, 16);
/// let hurt = third_of_a_sheet.centered().rotation(Angle::from_degrees(30.0)).tint(Color::hex(0xff8080));
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct SpriteStyle {
    pub(super) source: [u32; 4],
    pub(super) scale: [f32; 2],
    pub(super) pivot: [f32; 2],
    pub(super) rotation: Angle,
    pub(super) flip_x: bool,
    pub(super) flip_y: bool,
    pub(super) tint: Color,
    pub(super) opacity: f32,
}

impl SpriteStyle {
    /// The whole sprite as it is, with one unit for each texel.
    pub const fn new() -> Self {
        Self {
            source: [0, 0, u32::MAX, u32::MAX],
            scale: [1.0; 2],
            pivot: [0.0; 2],
            rotation: Angle::ZERO,
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
            opacity: 1.0,
        }
    }

    /// Draws only these texels, as if they were the sprite. Their neighbours on a sheet never bleed
    /// in. A rectangle that reaches beyond the sprite is cut to it.
    pub const fn source(self, x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { source: [x, y, width, height], ..self }
    }

    /// Canvas units for each texel. The [pivot](Self::pivot) stays put. Zero or less draws nothing.
    pub const fn scale(self, scale: f32) -> Self {
        self.scale_xy(scale, scale)
    }

    /// As [`scale`](Self::scale), with one for the sprite's width and one for its height.
    pub const fn scale_xy(self, x: f32, y: f32) -> Self {
        Self { scale: [x, y], ..self }
    }

    /// The point of the sprite that is put at the place given, and that it turns about. It goes from
    /// 0, 0 at the top left corner, which is the default, to 1, 1 at the bottom right.
    pub const fn pivot(self, x: f32, y: f32) -> Self {
        Self { pivot: [x, y], ..self }
    }

    /// Puts the [pivot](Self::pivot) in the middle.
    pub const fn centered(self) -> Self {
        self.pivot(0.5, 0.5)
    }

    /// Turns it clockwise about its [pivot](Self::pivot). Below half size, fine detail in a turned
    /// sprite sparkles as it moves.
    pub const fn rotation(self, rotation: Angle) -> Self {
        Self { rotation, ..self }
    }

    /// Whether to swap left and right. The sprite covers the same place either way.
    pub const fn flip_x(self, flip_x: bool) -> Self {
        Self { flip_x, ..self }
    }

    /// Whether to swap top and bottom. The sprite covers the same place either way.
    pub const fn flip_y(self, flip_y: bool) -> Self {
        Self { flip_y, ..self }
    }

    /// Multiplies each texel by a colour, so that white takes on that colour and black stays black.
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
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
