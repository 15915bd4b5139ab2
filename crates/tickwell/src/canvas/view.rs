//! Where canvas units land in device pixels: scale, black bars and snapping.

use std::ops::Range;

use tickwell_core::{Vec2, Viewport};

use super::Camera;

/// What happens to a position that falls between device pixels.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Placement {
    /// Edges cover pixels in part, so slow movement glides. The default, since interpolation is wasted without it.
    ///
    /// Two shapes that meet inside a pixel let a faint seam of the background through.
    #[default]
    SubPixel,
    /// Positions snap to the nearest device pixel, for crisp edges.
    ///
    /// Sizes are rounded up on their own, so a thing keeps its size as it moves and tiles leave no gaps.
    WholePixel,
}

/// The `f32` rounding error to allow for, in pixels, so that a size meant to be whole counts as whole.
const TOLERANCE: f64 = 1.0 / 512.0;

/// A rectangle in device pixels, measured from the corner of the drawn area.
///
/// In `f64`, so that no product or sum of finite `f32` arguments overflows.
#[derive(Clone, Copy)]
pub(super) struct Rect {
    pub x: f64,
    pub y: f64,
    pub width: f64,
    pub height: f64,
}

impl Rect {
    /// The columns and rows among those given that the rectangle touches, if any.
    #[inline]
    pub fn touches(
        self,
        [columns, rows]: [Range<usize>; 2],
    ) -> Option<(Range<usize>, Range<usize>)> {
        // The casts saturate, which clips at zero.
        let span = |start: f64, size: f64, limit: Range<usize>| {
            (start as usize).max(limit.start)..((start + size).ceil() as usize).min(limit.end)
        };
        let columns = span(self.x, self.width, columns);
        let rows = span(self.y, self.height, rows);
        (!columns.is_empty() && !rows.is_empty()).then_some((columns, rows))
    }
}

/// From the units that are being drawn in to the canvas's own: a zoom, and then a shift.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    zoom: f64,
    shift: [f64; 2],
}

impl Transform {
    const NONE: Self = Self { zoom: 1.0, shift: [0.0; 2] };

    /// This transform with a camera applied first, or `None` if nothing can be seen through that
    /// camera.
    pub fn through(self, Camera { target, anchor, zoom }: Camera) -> Option<Self> {
        let zoom = self.zoom * f64::from(zoom);
        let shift =
            [(0, anchor.x, target.x), (1, anchor.y, target.y)].map(|(axis, anchor, target)| {
                self.shift[axis] + f64::from(anchor) * self.zoom - f64::from(target) * zoom
            });
        (zoom > 0.0 && all_finite([zoom as f32, shift[0] as f32, shift[1] as f32]))
            .then_some(Self { zoom, shift })
    }
}

#[derive(Clone, Copy)]
pub(super) struct View {
    /// In canvas units.
    pub size: [f32; 2],
    /// Device pixels for each unit. Positive and finite.
    pub scale: f64,
    /// The corner of the drawn area, in device pixels.
    pub corner: [usize; 2],
    /// The size of the drawn area, in device pixels.
    pub area: [usize; 2],
    pub placement: Placement,
    pub transform: Transform,
}

impl View {
    pub fn new(viewport: Viewport, logical: Option<[f32; 2]>, placement: Placement) -> Self {
        let pixels = [viewport.width as usize, viewport.height as usize];
        let transform = Transform::NONE;
        let Some(size) = logical else {
            let size = pixels.map(|side| side as f32 / viewport.scale);
            return Self {
                size,
                scale: viewport.scale.into(),
                corner: [0, 0],
                area: pixels,
                placement,
                transform,
            };
        };
        let fit =
            (pixels[0] as f64 / f64::from(size[0])).min(pixels[1] as f64 / f64::from(size[1]));
        // Rounded down, so that a rectangle of the logical size covers every pixel between the bars.
        let area = size.map(|side| (f64::from(side) * fit + TOLERANCE) as usize);
        let corner = [0, 1].map(|axis| (pixels[axis] - area[axis]) / 2);
        // A minimised window has no pixels, but pointers are still located and text measured.
        Self { size, scale: if fit > 0.0 { fit } else { 1.0 }, corner, area, placement, transform }
    }

    pub fn locate(&self, window: Vec2) -> Vec2 {
        let units =
            |pixel: f32, corner: usize| ((f64::from(pixel) - corner as f64) / self.scale) as f32;
        Vec2::new(units(window.x, self.corner[0]), units(window.y, self.corner[1]))
    }

    /// A length, in device pixels.
    pub fn pixels(&self, units: f32) -> f64 {
        f64::from(units) * self.transform.zoom * self.scale
    }

    /// A place, in device pixels. The camera's shift is snapped on its own, so that things which
    /// stand still in the world all move in the same frame.
    pub fn point(&self, x: f32, y: f32) -> [f64; 2] {
        let [right, down] = self.transform.shift.map(|it| self.snap_position(it * self.scale));
        [self.pixels(x) + right, self.pixels(y) + down]
    }

    pub fn snap_position(&self, pixels: f64) -> f64 {
        match self.placement {
            Placement::SubPixel => pixels,
            // `round` would send halves away from zero, so negative positions would snap differently.
            Placement::WholePixel => (pixels + 0.5).floor(),
        }
    }

    pub fn snap_size(&self, pixels: f64) -> f64 {
        match self.placement {
            Placement::SubPixel => pixels,
            Placement::WholePixel => (pixels - TOLERANCE).ceil(),
        }
    }

    /// Places a rectangle given in units, or returns `None` if it is empty or not finite.
    pub fn place(&self, x: f32, y: f32, width: f32, height: f32) -> Option<Rect> {
        let [left, top] = self.point(x, y);
        let rect = Rect {
            x: self.snap_position(left),
            y: self.snap_position(top),
            width: self.snap_size(self.pixels(width)),
            height: self.snap_size(self.pixels(height)),
        };
        (all_finite([x, y, width, height]) && rect.width > 0.0 && rect.height > 0.0).then_some(rect)
    }
}

pub(super) fn all_finite<const N: usize>(values: [f32; N]) -> bool {
    values.iter().all(|value| value.is_finite())
}
