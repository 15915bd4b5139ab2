//! Draws turned sprites. Each pixel mixes the four texels nearest to its middle. Where texels are larger
//! than pixels the mix is narrowed to one pixel, so that pixel art stays sharp.

use std::ops::Range;

use super::SpriteStyle;
use super::blend::{self, Tint};
use super::sprite::Texels;
use super::surface::Surface;
use super::view::Rect;

/// One texel, in the fixed point that steps along a row.
const ONE: f64 = (1_u64 << 32) as f64;
/// Every other channel of two texels. The gaps leave room to multiply four channels at once.
const LANES: u64 = 0x00ff_00ff_00ff_00ff;

/// Where pixels land along one of the sprite's axes. The middle of its first texel is at 1, so that the
/// transparent border, into which its edge fades, begins at 0.
struct Axis {
    /// For the middle of the pixel at 0, 0.
    origin: f64,
    per_column: f64,
    per_row: f64,
    /// How far the sprite reaches, with the fade at its edges.
    reach: Range<f64>,
    /// Pixels for each texel, in 256ths, but no less than one.
    sharpness: i64,
}

impl Axis {
    /// The axis runs in `direction` from `corner`, and has `texels` in `size` pixels.
    fn new(corner: [f64; 2], direction: [f64; 2], size: f64, texels: usize, flip: bool) -> Self {
        let (texels, step) = (texels as f64, texels as f64 / size);
        let [per_column, per_row] = direction.map(|it| it * if flip { -step } else { step });
        let at_corner = if flip { texels + 0.5 } else { 0.5 };
        let fade = step.min(1.0) / 2.0;
        Self {
            origin: at_corner + (0.5 - corner[0]) * per_column + (0.5 - corner[1]) * per_row,
            per_column,
            per_row,
            reach: 0.5 - fade..texels + 0.5 + fade,
            sharpness: (256.0 / step).clamp(256.0, 1e9) as i64,
        }
    }

    fn at(&self, column: usize, row: usize) -> f64 {
        self.origin + column as f64 * self.per_column + row as f64 * self.per_row
    }

    /// Those of `columns` that are within reach in this row.
    #[inline]
    fn narrow(&self, columns: Range<usize>, row: usize) -> Range<usize> {
        let start = self.at(0, row);
        let [one, other] =
            [self.reach.start, self.reach.end].map(|it| (it - start) / self.per_column);
        // The casts saturate, also where the axis is upright and these are infinite.
        let [first, end] = [one.min(other), one.max(other)].map(|it| (it + 1.0) as usize);
        columns.start.max(first)..columns.end.min(end)
    }
}

/// The weight of the later of the two texels around a place, from 0 to 256.
#[inline(always)]
fn weight<const SHARP: bool>(place: i64, sharpness: i64) -> u64 {
    match SHARP {
        true => {
            (((((place >> 16 & 0xffff) - 0x8000) * sharpness) >> 16) + 128).clamp(0, 256) as u64
        }
        false => (place >> 24 & 0xff) as u64,
    }
}

/// Working memory, kept from one sprite to the next.
#[derive(Default)]
pub(super) struct Rotator {
    paints: Vec<u32>,
}

impl Rotator {
    /// `upright` is where the sprite would be with its pivot at its top left corner, and no rotation.
    pub fn draw(
        &mut self,
        surface: &mut Surface,
        texels: Texels<'_>,
        upright: Rect,
        style: SpriteStyle,
    ) {
        let (sin, cos) = f64::from(style.rotation.radians()).sin_cos();
        let Rect { x, y, width, height } = upright;
        let turned = |[across, down]: [f64; 2]| {
            let across = (across - f64::from(style.pivot[0])) * width;
            let down = (down - f64::from(style.pivot[1])) * height;
            [x + across * cos - down * sin, y + across * sin + down * cos]
        };
        let (corner, middle) = (turned([0.0; 2]), turned([0.5; 2]));
        let half_width = (width * cos.abs() + height * sin.abs()) / 2.0 + 1.0;
        let half_height = (width * sin.abs() + height * cos.abs()) / 2.0 + 1.0;
        let bounds = Rect {
            x: middle[0] - half_width,
            y: middle[1] - half_height,
            width: half_width * 2.0,
            height: half_height * 2.0,
        };
        let Some((columns, rows)) = surface.touched(bounds) else { return };
        let axes = [
            Axis::new(corner, [cos, sin], width, texels.width, style.flip_x),
            Axis::new(corner, [-sin, cos], height, texels.height, style.flip_y),
        ];
        let is_enlarged = axes.iter().any(|axis| axis.sharpness > 256);
        let tint = Tint::new(style.tint, style.opacity);
        self.paints.resize(self.paints.len().max(columns.len()), 0);
        for row in rows {
            let columns = axes[1].narrow(axes[0].narrow(columns.clone(), row), row);
            if columns.is_empty() {
                continue;
            }
            let paints = &mut self.paints[..columns.len()];
            match is_enlarged {
                true => sample::<true>(paints, texels, &axes, columns.start, row),
                false => sample::<false>(paints, texels, &axes, columns.start, row),
            }
            tint.apply(paints);
            blend::overlay(&mut surface.row(row)[columns], paints);
        }
    }
}

fn sample<const SHARP: bool>(
    paints: &mut [u32],
    texels: Texels<'_>,
    [across, down]: &[Axis; 2],
    column: usize,
    row: usize,
) {
    let [mut u, mut v] = [across, down].map(|axis| (axis.at(column, row) * ONE) as i64);
    let [du, dv] = [across, down].map(|axis| (axis.per_column * ONE) as i64);
    for paint in paints {
        let [x, y] = [u, v].map(|place| ((place >> 32) as usize).wrapping_sub(1));
        let [upper, lower] = if x < texels.width - 1 && y < texels.height - 1 {
            let square = &texels.all[y * texels.stride + x..][..texels.stride + 2];
            [pair(square[0], square[1]), pair(square[texels.stride], square[texels.stride + 1])]
        } else {
            at_edge(texels, x, y)
        };
        let weights = [weight::<SHARP>(u, across.sharpness), weight::<SHARP>(v, down.sharpness)];
        *paint = bilinear(upper, lower, weights);
        (u, v) = (u.wrapping_add(du), v.wrapping_add(dv));
    }
}

#[inline(always)]
fn pair(left: u32, right: u32) -> u64 {
    u64::from(left) | u64::from(right) << 32
}

/// The two pairs of texels from `x`, `y`, of which some are outside the sprite.
#[inline(always)]
fn at_edge(texels: Texels<'_>, x: usize, y: usize) -> [u64; 2] {
    [y, y.wrapping_add(1)].map(|y| {
        let row = if y < texels.height { texels.row(y) } else { &[] };
        let [left, right] = [x, x.wrapping_add(1)].map(|x| row.get(x).copied().unwrap_or(0));
        pair(left, right)
    })
}

#[inline(always)]
fn bilinear(upper: u64, lower: u64, [right, down]: [u64; 2]) -> u32 {
    let mix = |a: u64, b: u64, weight: u64| (a * (256 - weight) + b * weight) >> 8 & LANES;
    let even = mix(upper & LANES, lower & LANES, down);
    let odd = mix(upper >> 8 & LANES, lower >> 8 & LANES, down);
    let mixed = mix(even & 0xffff_ffff | odd << 32, even >> 32 | odd & !0xffff_ffff, right);
    (mixed | mixed >> 24) as u32
}
