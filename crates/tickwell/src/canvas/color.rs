//! Colours as a game names them.

/// An sRGB colour with straight (not premultiplied) alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct Color {
    /// Red.
    pub r: u8,
    /// Green.
    pub g: u8,
    /// Blue.
    pub b: u8,
    /// Opacity: 0 is invisible and 255 is solid.
    pub a: u8,
}

impl Color {
    /// Solid black.
    pub const BLACK: Self = Self::rgb(0, 0, 0);
    /// Solid white.
    pub const WHITE: Self = Self::rgb(255, 255, 255);
    /// No colour at all.
    pub const TRANSPARENT: Self = Self::rgba(0, 0, 0, 0);

    /// A solid colour.
    pub const fn rgb(r: u8, g: u8, b: u8) -> Self {
        Self::rgba(r, g, b, 255)
    }

    /// A colour with an opacity.
    pub const fn rgba(r: u8, g: u8, b: u8, a: u8) -> Self {
        Self { r, g, b, a }
    }

    /// A solid colour written `0xRRGGBB`. The top byte is ignored.
    pub const fn hex(rgb: u32) -> Self {
        let [_, r, g, b] = rgb.to_be_bytes();
        Self::rgb(r, g, b)
    }

    /// This colour with its opacity replaced. `alpha` is clamped to 0..=1, and NaN counts as 0.
    #[must_use]
    pub const fn with_alpha(self, alpha: f32) -> Self {
        Self { a: between(0, 255, alpha), ..self }
    }

    /// This colour at 0, `other` at 1, and each channel in proportion between. `amount` is clamped, and NaN counts as 0.
    #[must_use]
    pub const fn mix(self, other: Self, amount: f32) -> Self {
        Self {
            r: between(self.r, other.r, amount),
            g: between(self.g, other.g, amount),
            b: between(self.b, other.b, amount),
            a: between(self.a, other.a, amount),
        }
    }

    /// As `0xAARRGGBB` with the colour multiplied by the alpha: the form that all blending uses.
    pub(super) fn premultiplied(self) -> u32 {
        let weigh = |channel: u8| ((u32::from(channel) * u32::from(self.a) + 127) / 255) as u8;
        u32::from_be_bytes([self.a, weigh(self.r), weigh(self.g), weigh(self.b)])
    }
}

impl tickwell_core::Blend for Color {
    fn blend(self, to: Self, amount: f32) -> Self {
        self.mix(to, amount)
    }
}

const fn between(from: u8, to: u8, amount: f32) -> u8 {
    let amount = if amount.is_nan() { 0.0 } else { amount.clamp(0.0, 1.0) };
    (from as f32 + (to as f32 - from as f32) * amount + 0.5) as u8
}
