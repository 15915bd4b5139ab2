//! Draws upright sprites at any scale. Each pixel takes the average of the texels under it, by area, so enlarged
//! pixel art is blended only where a texel's edge crosses a pixel, and a reduced picture does not sparkle.

use std::ops::Range;

use super::SpriteStyle;
use super::blend::{self, FULL, Tint};
use super::sprite::Texels;
use super::surface::Surface;
use super::view::Rect;

/// A texel's share in a pixel, along one axis.
#[derive(Clone, Copy, PartialEq)]
struct Tap {
    texel: usize,
    weight: u32,
}

/// The taps of each pixel along one axis.
#[derive(Default)]
struct Axis {
    taps: Vec<Tap>,
    /// How many taps each pixel has: at least two. Pixels that need fewer are padded with zero weights.
    per_pixel: usize,
}

impl Axis {
    /// Computes the taps of `pixels`, for `texels` that are spread over `size` pixels from `start`.
    fn measure(&mut self, pixels: Range<usize>, start: f64, size: f64, texels: usize) {
        let step = size / texels as f64;
        self.per_pixel = ((1.0 / step).ceil() as usize).clamp(1, texels) + 1;
        self.taps.clear();
        for pixel in pixels {
            let offset = start - pixel as f64;
            let first = ((-offset / step) as usize).min(texels - 1);
            // Rounding the edges and not the shares makes the shares add up, so a solid sprite stays solid.
            let edge = |texel: usize| blend::weight(offset + texel.min(texels) as f64 * step);
            self.taps.extend((first..first + self.per_pixel).map(|texel| Tap {
                texel: texel.min(texels - 1),
                weight: edge(texel + 1) - edge(texel),
            }));
        }
    }

    fn pixels(&self) -> impl Iterator<Item = &[Tap]> {
        self.taps.chunks_exact(self.per_pixel)
    }
}

/// Working memory, kept from one sprite to the next.
#[derive(Default)]
pub(super) struct Sampler {
    horizontal: Axis,
    vertical: Axis,
    /// The rows of texels under one row of pixels, mixed into one.
    mixed: Vec<u32>,
    /// That row, stretched to pixels.
    stretched: Vec<u32>,
}

impl Sampler {
    pub fn draw(
        &mut self,
        surface: &mut Surface,
        sprite: Texels<'_>,
        rect: Rect,
        style: SpriteStyle,
    ) {
        let tint = Tint::new(style.tint, style.opacity);
        let Some((columns, rows)) = surface.touched(rect).filter(|_| tint != Tint::INVISIBLE)
        else {
            return;
        };
        let (width, height) = (sprite.width, sprite.height);

        let one_to_one = rect.width == width as f64 && rect.height == height as f64;
        if one_to_one
            && rect.x.fract() == 0.0
            && rect.y.fract() == 0.0
            && tint == Tint::NONE
            && !style.flip_x
            && !style.flip_y
        {
            let left = (columns.start as f64 - rect.x) as usize;
            for y in rows {
                let texels = &sprite.row((y as f64 - rect.y) as usize)[left..][..columns.len()];
                blend::overlay(&mut surface.row(y)[columns.clone()], texels);
            }
            return;
        }

        self.horizontal.measure(columns.clone(), rect.x, rect.width, width);
        self.vertical.measure(rows.clone(), rect.y, rect.height, height);
        if style.flip_y {
            self.vertical.taps.iter_mut().for_each(|tap| tap.texel = height - 1 - tap.texel);
        }
        // Only the texels that show are mixed, so a long scrolling backdrop costs no more than its visible part.
        let mut visible = self.horizontal.taps[0].texel
            ..self.horizontal.taps[self.horizontal.taps.len() - 1].texel + 1;
        for tap in &mut self.horizontal.taps {
            tap.texel =
                if style.flip_x { visible.end - 1 - tap.texel } else { tap.texel - visible.start };
        }
        if style.flip_x {
            visible = width - visible.end..width - visible.start;
        }
        self.mixed.resize(visible.len(), 0);
        self.stretched.resize(columns.len(), 0);

        let mut previous: &[Tap] = &[];
        for (y, taps) in rows.zip(self.vertical.pixels()) {
            // The rows inside one enlarged texel are all alike.
            if taps != previous {
                let texels = mix_rows(&mut self.mixed, sprite, visible.clone(), taps);
                if rect.width == width as f64 {
                    shift(&mut self.stretched, texels, &self.horizontal);
                } else {
                    stretch(&mut self.stretched, texels, &self.horizontal);
                }
                tint.apply(&mut self.stretched);
                previous = taps;
            }
            blend::overlay(&mut surface.row(y)[columns.clone()], &self.stretched);
        }
    }
}

fn mix_rows<'a>(
    mixed: &'a mut [u32],
    sprite: Texels<'a>,
    visible: Range<usize>,
    taps: &[Tap],
) -> &'a [u32] {
    let row = |tap: &Tap| &sprite.row(tap.texel)[visible.clone()];
    match taps {
        [only, ..] if only.weight == FULL => return row(only),
        [upper, lower] => {
            blend::mix_rows(mixed, row(upper), upper.weight, row(lower), lower.weight)
        }
        _ => {
            for (x, paint) in mixed.iter_mut().enumerate() {
                *paint = blend::mix_all(taps.iter().map(|tap| (row(tap)[x], tap.weight)));
            }
        }
    }
    mixed
}

/// [`stretch`] for a sprite at its own size. Every pixel but the first and the last has the same
/// weights, so the loop can be vectorised.
fn shift(stretched: &mut [u32], texels: &[u32], horizontal: &Axis) {
    let ([head, inside @ .., tail], [head_taps, first, .., last, tail_taps]) =
        (&mut *stretched, horizontal.taps.as_chunks::<2>().0)
    else {
        return stretch(stretched, texels, horizontal);
    };
    for (paint, [left, right]) in [(head, head_taps), (tail, tail_taps)] {
        *paint = blend::mix(texels[left.texel], left.weight, texels[right.texel], right.weight);
    }
    let flipped = last[0].texel < first[0].texel;
    let [left, right] = if flipped { last } else { first };
    blend::mix_rows(
        inside,
        &texels[left.texel..],
        left.weight,
        &texels[right.texel..],
        right.weight,
    );
    if flipped {
        inside.reverse();
    }
}

fn stretch(stretched: &mut [u32], texels: &[u32], horizontal: &Axis) {
    if horizontal.per_pixel == 2 {
        for (paint, [left, right]) in stretched.iter_mut().zip(horizontal.taps.as_chunks().0) {
            *paint = match left.weight {
                FULL => texels[left.texel],
                _ => blend::mix(texels[left.texel], left.weight, texels[right.texel], right.weight),
            };
        }
    } else {
        for (paint, taps) in stretched.iter_mut().zip(horizontal.pixels()) {
            *paint = blend::mix_all(taps.iter().map(|tap| (texels[tap.texel], tap.weight)));
        }
    }
}
