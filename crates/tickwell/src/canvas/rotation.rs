//! Draws turned sprites. Each pixel mixes the four texels nearest to its middle. Where texels are larger
//! than pixels the mix is narrowed to one pixel, so that pixel art stays sharp.
//!
//! Texels must be fetched one by one. So that is done first, for many rows, and the mixing is then one
//! long loop of vector code.

use std::ops::Range;

use super::SpriteStyle;
use super::blend::{self, Tint};
use super::sprite::Texels;
use super::surface::Surface;
use super::view::Rect;

/// One texel, in the fixed point that steps along a row.
const ONE: f64 = (1_u64 << 32) as f64;
/// How many pixels are fetched before they are mixed. Their data fits in the processor's first cache.
const BATCH: usize = 512;

/// Where pixels land along one of the sprite's axes. The sprite is given a transparent border, into
/// which its edge fades. The middle of that is at 0, and the middle of the first texel at 1.
struct Axis {
    /// The position along this axis, in texels, of the middle of pixel (0, 0).
    origin: f64,
    per_column: f64,
    per_row: f64,
    /// The columns at which the sprite begins and ends in row 0, and how far they move in each row.
    edges: [f64; 2],
    slope: f64,
    /// Pixels for each texel, in 256ths, but no less than one.
    sharpness: i64,
    /// The texels that are needed, counted with the border.
    needed: Range<usize>,
}

impl Axis {
    /// The axis runs in `direction` from `corner`, and has `texels` in `size` pixels.
    fn new(corner: [f64; 2], direction: [f64; 2], size: f64, texels: usize, flip: bool) -> Self {
        let (length, step) = (texels as f64, texels as f64 / size);
        let [per_column, per_row] = direction.map(|it| it * if flip { -step } else { step });
        let at_corner = if flip { length + 0.5 } else { 0.5 };
        let origin = at_corner + (0.5 - corner[0]) * per_column + (0.5 - corner[1]) * per_row;
        let fade = step.min(1.0) / 2.0;
        let [one, other] = [0.5 - fade, length + 0.5 + fade].map(|it| (it - origin) / per_column);
        Self {
            origin,
            per_column,
            per_row,
            edges: [one.min(other), one.max(other)],
            slope: -per_row / per_column,
            sharpness: (256.0 / step).clamp(256.0, 1e9) as i64,
            needed: 0..texels + 2,
        }
    }

    /// Limits the needed texels to those under these pixels, so that a large backdrop costs only its
    /// visible part.
    fn crop(&mut self, columns: &Range<usize>, rows: &Range<usize>) {
        let [left, right] = [columns.start, columns.end].map(|it| it as f64 * self.per_column);
        let [top, bottom] = [rows.start, rows.end].map(|it| it as f64 * self.per_row);
        let last = self.needed.end - 1;
        let end = ((self.origin + left.max(right) + top.max(bottom) + 2.0) as usize).min(last) + 1;
        let start = ((self.origin + left.min(right) + top.min(bottom) - 1.0) as usize).min(end - 1);
        self.needed = start..end;
        self.origin -= start as f64;
    }

    /// The place of a pixel, and the step to the next in its row, in fixed point.
    #[inline]
    fn walk(&self, column: u32, row: f64) -> [i64; 2] {
        let place = self.origin + f64::from(column) * self.per_column + row * self.per_row;
        [place, self.per_column].map(|it| (it * ONE) as i64)
    }

    /// The weight of the later of the two texels around a place, from 0 to 256, in both halves.
    #[inline(always)]
    fn weight<const SHARP: bool>(&self, place: i64) -> u32 {
        let weight = match SHARP {
            true => {
                (((((place >> 16 & 0xffff) - 0x8000) * self.sharpness) >> 16) + 128).clamp(0, 256)
            }
            false => place >> 24 & 0xff,
        };
        weight as u32 * 0x1_0001
    }
}

/// Pixels whose texels have been fetched.
struct Batch {
    /// Top left, top right, bottom left and bottom right.
    corners: [[u32; BATCH]; 4],
    /// The weights of the right texels and of the bottom texels.
    weights: [[u32; BATCH]; 2],
    count: usize,
    /// The row and the columns of each run of pixels.
    runs: Vec<(usize, Range<usize>)>,
}

impl Batch {
    fn new() -> Box<Self> {
        let (corners, weights) = ([[0; BATCH]; 4], [[0; BATCH]; 2]);
        Box::new(Self { corners, weights, count: 0, runs: Vec::with_capacity(BATCH) })
    }

    /// Takes as many of `columns` as there is room for, and leaves the rest in it.
    #[inline]
    fn fetch<const SHARP: bool>(
        &mut self,
        bordered: &[u32],
        [across, down]: &[Axis; 2],
        row: u32,
        columns: &mut Range<u32>,
    ) {
        let end = (self.count + columns.len()).min(BATCH);
        let [[mut u, du], [mut v, dv]] =
            [across, down].map(|it| it.walk(columns.start, row.into()));
        let stride = across.needed.len().min(1 << 16);
        let (upper, lower) = (bordered, bordered.get(stride..).unwrap_or_default());
        for pixel in self.count..end {
            let at = (v >> 32) as u32 as usize * stride + (u >> 32) as u32 as usize;
            let square = match lower.get(at..at + 2) {
                Some(lower) => [upper[at], upper[at + 1], lower[0], lower[1]],
                None => [0; 4],
            };
            self.corners.iter_mut().zip(square).for_each(|(all, texel)| all[pixel] = texel);
            self.weights[0][pixel] = across.weight::<SHARP>(u);
            self.weights[1][pixel] = down.weight::<SHARP>(v);
            (u, v) = (u.wrapping_add(du), v.wrapping_add(dv));
        }
        let first = columns.start as usize;
        self.runs.push((row as usize, first..first + end - self.count));
        columns.start += (end - std::mem::replace(&mut self.count, end)) as u32;
    }

    /// Mixes and paints.
    fn flush(&mut self, surface: &mut Surface, tint: Tint) {
        let count = std::mem::take(&mut self.count);
        let [a, b, c, d] = &mut self.corners;
        let [right, down] = &self.weights;
        mix(&mut a[..count], b, right);
        mix(&mut c[..count], d, right);
        let paints = &mut a[..count];
        mix(paints, c, down);
        tint.apply(paints);
        let mut paints = &*paints;
        for (row, columns) in self.runs.drain(..) {
            let (run, rest) = paints.split_at(columns.len());
            blend::overlay(&mut surface.row(row)[columns], run);
            paints = rest;
        }
    }
}

/// Moves each paint towards its other by its weight. It works on 16-bit halves, as [`blend`] does.
fn mix(paints: &mut [u32], others: &[u32], weights: &[u32]) {
    let [others, weights] = [others, weights].map(bytemuck::cast_slice::<u32, u16>);
    let halves = bytemuck::cast_slice_mut::<u32, u16>(paints);
    for ((half, other), &weight) in halves.iter_mut().zip(others).zip(weights) {
        let mixed = |from: u16, to: u16| {
            (from << 8).wrapping_add(to.wrapping_sub(from).wrapping_mul(weight))
        };
        *half = mixed(*half & 0xff, other & 0xff) >> 8 | mixed(*half >> 8, other >> 8) & 0xff00;
    }
}

/// Working memory, kept from one sprite to the next.
#[derive(Default)]
pub(super) struct Rotator {
    /// The texels that are needed, in their transparent border.
    bordered: Vec<u32>,
    batch: Option<Box<Batch>>,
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
        // An edge that is just level would have no slope.
        let sin = if sin.abs() < 1e-9 { 1e-9 } else { sin };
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
        let mut axes = [
            Axis::new(corner, [cos, sin], width, texels.width, style.flip_x),
            Axis::new(corner, [-sin, cos], height, texels.height, style.flip_y),
        ];
        axes.iter_mut().for_each(|axis| axis.crop(&columns, &rows));
        self.copy_with_border(texels, &axes);

        let batch = self.batch.get_or_insert_with(Batch::new);
        let is_enlarged = axes.iter().any(|axis| axis.sharpness > 256);
        let tint = Tint::new(style.tint, style.opacity);
        for row in rows.start as u32..rows.end as u32 {
            let mut run = columns.start as u32..columns.end as u32;
            for Axis { edges, slope, .. } in &axes {
                // The casts saturate, which clips at zero.
                let [start, end] = edges.map(|it| (it + slope * f64::from(row) + 1.0) as u32);
                run = run.start.max(start)..run.end.min(end);
            }
            while !run.is_empty() {
                match is_enlarged {
                    true => batch.fetch::<true>(&self.bordered, &axes, row, &mut run),
                    false => batch.fetch::<false>(&self.bordered, &axes, row, &mut run),
                }
                if batch.count == BATCH {
                    batch.flush(surface, tint);
                }
            }
        }
        batch.flush(surface, tint);
    }

    fn copy_with_border(&mut self, texels: Texels<'_>, [across, down]: &[Axis; 2]) {
        let Range { start, end } = across.needed;
        self.bordered.clear();
        self.bordered.resize((end - start) * down.needed.len(), 0);
        let (first, last) = (start.max(1), end.min(texels.width + 1));
        for (row, y) in self.bordered.chunks_exact_mut(end - start).zip(down.needed.clone()) {
            if (1..=texels.height).contains(&y) && first < last {
                row[first - start..last - start]
                    .copy_from_slice(&texels.row(y - 1)[first - 1..last - 1]);
            }
        }
    }
}
