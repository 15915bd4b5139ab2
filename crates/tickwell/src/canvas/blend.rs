//! The inner loops: premultiplied `0xAARRGGBB` paint onto rows of `0x00RRGGBB` pixels.

/// The weight that stands for "all of it". A power of two, so that weighing is a shift.
pub(super) const FULL: u32 = 256;
/// Keeps the colour and drops the alpha, which the window system wants to be zero.
pub(super) const RGB: u32 = 0x00ff_ffff;
/// Every other channel. The gaps leave room to multiply two channels at once.
const PAIR: u32 = 0x00ff_00ff;

/// A share from 0 to 1 as a weight. NaN is 0.
pub(super) fn weight(share: f64) -> u32 {
    ((share * f64::from(FULL) + 0.5) as u32).min(FULL)
}

#[inline(always)]
pub(super) fn weigh(paint: u32, weight: u32) -> u32 {
    mix(paint, weight, 0, 0)
}

/// The weights must add up to no more than [`FULL`].
#[inline(always)]
pub(super) fn mix(a: u32, weight_a: u32, b: u32, weight_b: u32) -> u32 {
    let low = (a & PAIR) * weight_a + (b & PAIR) * weight_b;
    let high = (a >> 8 & PAIR) * weight_a + (b >> 8 & PAIR) * weight_b;
    (low >> 8 & PAIR) | (high & !PAIR)
}

/// As [`mix`], for any number of paints and their weights.
#[inline(always)]
pub(super) fn mix_all(parts: impl Iterator<Item = (u32, u32)>) -> u32 {
    let (low, high) = parts.fold((0, 0), |(low, high), (paint, weight)| {
        (low + (paint & PAIR) * weight, high + (paint >> 8 & PAIR) * weight)
    });
    (low >> 8 & PAIR) | (high & !PAIR)
}

/// As [`mix`], for whole rows. It works on 16-bit halves, for the same reason as [`fill`].
pub(super) fn mix_rows(out: &mut [u32], a: &[u32], weight_a: u32, b: &[u32], weight_b: u32) {
    let (weight_a, weight_b) = (weight_a as u16, weight_b as u16);
    let [a, b] = [a, b].map(bytemuck::cast_slice::<u32, u16>);
    for ((half, a), b) in bytemuck::cast_slice_mut::<u32, u16>(out).iter_mut().zip(a).zip(b) {
        let low = (a & 0xff) * weight_a + (b & 0xff) * weight_b;
        let high = (a >> 8) * weight_a + (b >> 8) * weight_b;
        *half = (low >> 8) | (high & 0xff00);
    }
}

/// A weight for each byte of a paint. None is above that of the alpha, so paints stay premultiplied.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Tint([u16; 4]);

impl Tint {
    pub const NONE: Self = Self([FULL as u16; 4]);
    pub const INVISIBLE: Self = Self([0; 4]);

    pub fn new(color: super::Color, opacity: f32) -> Self {
        let opacity = f64::from(opacity.clamp(0.0, 1.0));
        let bytes = color.premultiplied().to_ne_bytes();
        Self(bytes.map(|byte| weight(f64::from(byte) / 255.0 * opacity) as u16))
    }

    #[inline]
    pub fn apply(self, paints: &mut [u32]) {
        if self != Self::NONE {
            for paint in paints {
                let bytes = paint.to_ne_bytes();
                let weigh = |i: usize| ((u16::from(bytes[i]) * self.0[i]) >> 8) as u8;
                *paint = u32::from_ne_bytes(std::array::from_fn(weigh));
            }
        }
    }
}

/// Blends `paint` over `pixel`. No channel can overflow into the next: a premultiplied channel is at
/// most its alpha, and at most 255 - alpha of the pixel is kept.
#[inline(always)]
fn over(paint: u32, pixel: u32) -> u32 {
    (paint & RGB) + weigh(pixel, FULL - (paint >> 24))
}

/// Blends one paint over a whole row.
#[inline]
pub(super) fn fill(row: &mut [u32], paint: u32) {
    match paint >> 24 {
        0 => {}
        255 => row.fill(paint & RGB),
        _ if row.len() < 8 => row.iter_mut().for_each(|pixel| *pixel = over(paint, *pixel)),
        alpha => {
            // The same sum as `over`, in 16-bit halves: baseline x86-64 has no fast 32-bit vector multiply.
            let keep = (FULL - alpha) as u16;
            for half in bytemuck::cast_slice_mut::<u32, u16>(row) {
                *half = (((*half & 0xff) * keep) >> 8) | (((*half >> 8) * keep) & 0xff00);
            }
            row.iter_mut().for_each(|pixel| *pixel += paint & RGB);
        }
    }
}

/// Blends a row of paints over a row of pixels of the same length.
#[inline]
pub(super) fn overlay(row: &mut [u32], paints: &[u32]) {
    // Deciding for eight at a time keeps branches rare and lets each arm be vector code.
    let (groups, rest) = row.as_chunks_mut::<8>();
    let (paint_groups, paint_rest) = paints.as_chunks::<8>();
    for (group, paints) in groups.iter_mut().zip(paint_groups) {
        if paints.iter().fold(!0, |all, paint| all & paint) >> 24 == 255 {
            *group = paints.map(|paint| paint & RGB);
        } else if paints.iter().fold(0, |any, paint| any | paint) != 0 {
            *group = std::array::from_fn(|i| over(paints[i], group[i]));
        }
    }
    for (pixel, &paint) in rest.iter_mut().zip(paint_rest) {
        *pixel = over(paint, *pixel);
    }
}

/// Blends one paint through a row of coverage values, where 255 is fully covered.
#[inline]
pub(super) fn stencil(row: &mut [u32], coverage: &[u8], paint: u32) {
    // Skipping the empty and the solid pixels would cost more, since no processor can predict which they are.
    for (pixel, &covered) in row.iter_mut().zip(coverage) {
        let covered = u32::from(covered);
        *pixel = over(weigh(paint, covered + (covered >> 7)), *pixel);
    }
}
