//! Lines, circles and polygons. tiny-skia works out their coverage; the blending is the canvas's own.

use tickwell_core::Vec2;
use tiny_skia::{FillRule, Mask, PathBuilder, Transform};

use super::blend;
use super::surface::Surface;
use super::view::{Rect, View};

/// In pixels. Beyond this, four curves stray from a true circle by more than half a pixel.
const LARGEST_CURVED_RADIUS: f64 = 2048.0;
/// How far along the tangent a cubic's handles lie when it stands for a quarter of a unit circle.
const HANDLE: f32 = 0.552_284_8;

#[derive(Default)]
pub(super) struct Shapes {
    /// A builder that is reused, so that drawing does not allocate.
    path: PathBuilder,
    /// The size of the drawn area, and all zero between shapes.
    mask: Option<Mask>,
}

impl Shapes {
    pub fn line(
        &mut self,
        surface: &mut Surface,
        view: &View,
        ends: [f32; 4],
        width: f32,
        paint: u32,
    ) {
        let ([x0, y0], [x1, y1]) = (view.point(ends[0], ends[1]), view.point(ends[2], ends[3]));
        let width = view.snap_size(view.pixels(width));
        let half = width / 2.0;
        let (dx, dy) = (x1 - x0, y1 - y0);
        let length = dx.hypot(dy);
        if width <= 0.0 || length == 0.0 {
            return;
        }
        if dx == 0.0 || dy == 0.0 {
            let x = x0.min(x1);
            let y = y0.min(y1);
            let along = view.snap_size(length);
            let (x, y, width, height) =
                if dy == 0.0 { (x, y - half, along, width) } else { (x - half, y, width, along) };
            let rect = Rect { x: view.snap_position(x), y: view.snap_position(y), width, height };
            return surface.fill_rect(rect, paint);
        }

        // Along and across its own direction the line is an upright rectangle. Cutting that down to the
        // surroundings of the surface keeps the numbers small enough for the rasteriser's fixed point.
        let (x0, y0) = (view.snap_position(x0), view.snap_position(y0));
        let (cos, sin) = (dx / length, dy / length);
        let (centre_x, centre_y) = (surface.width as f64 / 2.0, surface.height as f64 / 2.0);
        let reach = centre_x.hypot(centre_y) + 1.0;
        let along = (x0 - centre_x) * cos + (y0 - centre_y) * sin;
        let across = (y0 - centre_y) * cos - (x0 - centre_x) * sin;
        let [start, end, near, far] = [along, along + length, across - half, across + half]
            .map(|edge| edge.clamp(-reach, reach));
        if start >= end || near >= far {
            return;
        }
        let [first, rest @ ..] =
            [(start, near), (end, near), (end, far), (start, far)].map(|(along, across)| {
                (
                    (centre_x + along * cos - across * sin) as f32,
                    (centre_y + along * sin + across * cos) as f32,
                )
            });
        self.path.move_to(first.0, first.1);
        rest.into_iter().for_each(|(x, y)| self.path.line_to(x, y));
        self.path.close();
        self.fill_path(surface, FillRule::Winding, paint);
    }

    /// A disc, or with a `border` only that much of it, measured inward from its edge.
    pub fn circle(
        &mut self,
        surface: &mut Surface,
        view: &View,
        [x, y, radius]: [f32; 3],
        border: Option<f32>,
        paint: u32,
    ) {
        let diameter = view.snap_size(view.pixels(radius) * 2.0);
        let radius = diameter / 2.0;
        let hole = border.map_or(0.0, |border| radius - view.snap_size(view.pixels(border)));
        let [x, y] = view.point(x, y).map(|pixels| view.snap_position(pixels - radius));
        if radius <= 0.0 || hole >= radius {
            return;
        }
        let Some((_, rows)) = surface.touched(Rect { x, y, width: diameter, height: diameter })
        else {
            return;
        };
        let x = x + radius;
        let y = y + radius;
        let hole = hole.max(0.0);
        if radius > LARGEST_CURVED_RADIUS {
            for row in rows {
                let y_squared = (row as f64 + 0.5 - y).powi(2);
                let [outer, inner] =
                    [radius, hole].map(|radius| (radius.powi(2) - y_squared).max(0.0).sqrt());
                let mut span = |x, width| {
                    surface.fill_rect(Rect { x, y: row as f64, width, height: 1.0 }, paint);
                };
                if inner > 0.0 {
                    span(x - outer, outer - inner);
                    span(x + inner, outer - inner);
                } else {
                    span(x - outer, outer * 2.0);
                }
            }
            return;
        }
        self.trace_circle(x as f32, y as f32, radius as f32);
        if hole > 0.0 {
            self.trace_circle(x as f32, y as f32, hole as f32);
        }
        self.fill_path(surface, FillRule::EvenOdd, paint);
    }

    /// The outer `border` pixels of `rect`. It is one path, so that the corners have no seams.
    pub fn stroke_rect(&mut self, surface: &mut Surface, rect: Rect, border: f64, paint: u32) {
        if border <= 0.0 {
            return;
        } else if border * 2.0 >= rect.width.min(rect.height) {
            return surface.fill_rect(rect, paint);
        }
        for inset in [0.0, border] {
            let (left, right) = (rect.x + inset, rect.x + rect.width - inset);
            let (top, bottom) = (rect.y + inset, rect.y + rect.height - inset);
            let corners = [[left, top], [right, top], [right, bottom], [left, bottom]];
            self.trace_outline(surface, corners.into_iter());
        }
        self.fill_path(surface, FillRule::EvenOdd, paint);
    }

    pub fn polygon(&mut self, surface: &mut Surface, view: &View, corners: &[Vec2], paint: u32) {
        let place = |at: &Vec2| view.point(at.x, at.y).map(|pixels| view.snap_position(pixels));
        self.trace_outline(surface, corners.iter().map(place));
        self.fill_path(surface, FillRule::Winding, paint);
    }

    /// tiny-skia's own circle is made of quadratics, which look square at the size of a particle.
    fn trace_circle(&mut self, x: f32, y: f32, radius: f32) {
        let (mut dx, mut dy) = (radius, 0.0);
        self.path.move_to(x + dx, y);
        for _ in 0..4 {
            let (hx, hy) = (dx * HANDLE, dy * HANDLE);
            self.path.cubic_to(x + dx - hy, y + dy + hx, x - dy + hx, y + dx + hy, x - dy, y + dx);
            (dx, dy) = (-dy, dx);
        }
        self.path.close();
    }

    /// Joins `corners` in a closed outline. What lies outside the surface is clamped to its
    /// edges, which changes no pixel and keeps the numbers within the rasteriser's fixed point.
    fn trace_outline(&mut self, surface: &Surface, mut corners: impl Iterator<Item = [f64; 2]>) {
        let Some(first) = corners.next() else { return };
        let size = [surface.width as f64, surface.height as f64];
        let clamp_to_surface =
            |at: [f64; 2]| [0, 1].map(|axis| at[axis].clamp(0.0, size[axis]) as f32);
        let [x, y] = clamp_to_surface(first);
        self.path.move_to(x, y);
        let mut from = first;
        for to in corners.chain([first]) {
            // Find where this side crosses the line of each edge. The clamped outline bends there.
            let mut bends = [(0, 0.0), (0, size[0]), (1, 0.0), (1, size[1])]
                .map(|(axis, edge)| (edge - from[axis]) / (to[axis] - from[axis]));
            bends.sort_unstable_by(f64::total_cmp);
            let along =
                |share: f64| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
            let bends = bends.into_iter().filter(|share| *share > 0.0 && *share < 1.0);
            bends
                .map(along)
                .chain([to])
                .map(clamp_to_surface)
                .for_each(|[x, y]| self.path.line_to(x, y));
            from = to;
        }
        self.path.close();
    }

    /// Fills the path through a mask, since tiny-skia would write alpha into the top byte and paint over the bars.
    fn fill_path(&mut self, surface: &mut Surface, rule: FillRule, paint: u32) {
        let Some(path) = std::mem::take(&mut self.path).finish() else { return };
        let size = (surface.width as u32, surface.height as u32);
        if self.mask.as_ref().is_none_or(|mask| (mask.width(), mask.height()) != size) {
            self.mask = Mask::new(size.0, size.1);
        }
        // A pixel wider all round, in case the rasteriser rounds outward.
        let bounds = path.bounds();
        let [x, y, width, height] =
            [bounds.x() - 1.0, bounds.y() - 1.0, bounds.width() + 2.0, bounds.height() + 2.0]
                .map(f64::from);
        let bounds = Rect { x, y, width, height };
        let whole = bounds.touches([0..surface.width, 0..surface.height]);
        if let (Some(mask), Some(clipped), Some(whole)) =
            (&mut self.mask, surface.touched(bounds), whole)
        {
            mask.fill_path(&path, rule, true, Transform::identity());
            let (columns, rows) = clipped.clone();
            for y in rows {
                let coverage = &mut mask.data_mut()[y * surface.width..][columns.clone()];
                paint_and_clear(&mut surface.row(y)[columns.clone()], coverage, paint);
            }
            if clipped != whole {
                let (columns, rows) = whole;
                rows.for_each(|y| mask.data_mut()[y * surface.width..][columns.clone()].fill(0));
            }
        }
        self.path = path.clear();
    }
}

/// Paints through `coverage`, and resets it to zero. It works on groups of pixels, because most
/// groups within a shape's bounds are all empty or all covered.
fn paint_and_clear(row: &mut [u32], coverage: &mut [u8], paint: u32) {
    const GROUP: usize = 16;
    let (groups, rest) = coverage.as_chunks_mut::<GROUP>();
    let (pixel_groups, pixel_rest) = row.as_chunks_mut::<GROUP>();
    for (pixels, group) in pixel_groups.iter_mut().zip(groups) {
        if *group == [0; GROUP] {
            continue;
        } else if *group == [255; GROUP] {
            blend::fill(pixels, paint);
        } else {
            blend::stencil(pixels, group, paint);
        }
        *group = [0; GROUP];
    }
    blend::stencil(pixel_rest, rest, paint);
    rest.fill(0);
}
