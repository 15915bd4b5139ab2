//! The pixel buffer. It gives access to rows clipped to the area between the black bars, and fills
//! rectangles.

use std::ops::Range;

use super::blend;
use super::view::{Rect, View};

#[derive(Default)]
pub(super) struct Surface {
    pixels: Vec<u32>,
    stride: usize,
    /// The index of the drawn area's first pixel.
    start: usize,
    /// The width of the drawn area, in pixels.
    pub width: usize,
    /// The height of the drawn area, in pixels.
    pub height: usize,
}

impl Surface {
    /// Blackens everything. Nothing else ever writes to the bars, so they cost nothing in a frame.
    pub fn reset(&mut self, [width, height]: [u32; 2], view: &View) {
        self.stride = width as usize;
        self.pixels.clear();
        self.pixels.resize(self.stride * height as usize, 0);
        self.start = view.corner[1] * self.stride + view.corner[0];
        [self.width, self.height] = view.area;
    }

    pub fn pixels(&self) -> &[u32] {
        &self.pixels
    }

    #[inline]
    pub fn row(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[self.start + y * self.stride..][..self.width]
    }

    pub fn clear(&mut self, paint: u32) {
        for y in 0..self.height {
            self.row(y).fill(paint & blend::RGB);
        }
    }

    /// The columns and rows that `rect` touches, if any.
    pub fn touched(&self, rect: Rect) -> Option<(Range<usize>, Range<usize>)> {
        // The casts saturate, which clips at zero.
        let span = |start: f64, size: f64, limit: usize| {
            start as usize..((start + size).ceil() as usize).min(limit)
        };
        let columns = span(rect.x, rect.width, self.width);
        let rows = span(rect.y, rect.height, self.height);
        (!columns.is_empty() && !rows.is_empty()).then_some((columns, rows))
    }

    pub fn fill_rect(&mut self, rect: Rect, paint: u32) {
        let Some((columns, rows)) = self.touched(rect) else { return };
        let covered = |pixel: usize, start: f64, size: f64| {
            blend::weight((start + size).min(pixel as f64 + 1.0) - start.max(pixel as f64))
        };
        let left = covered(columns.start, rect.x, rect.width);
        let right = covered(columns.end - 1, rect.x, rect.width);
        for y in rows.clone() {
            let is_edge = y == rows.start || y + 1 == rows.end;
            let paint =
                if is_edge { blend::weigh(paint, covered(y, rect.y, rect.height)) } else { paint };
            let mut row = &mut self.row(y)[columns.clone()];
            if left < blend::FULL {
                let (edge, rest) = row.split_at_mut(1);
                blend::fill(edge, blend::weigh(paint, left));
                row = rest;
            }
            if right < blend::FULL && !row.is_empty() {
                let (rest, edge) = row.split_at_mut(row.len() - 1);
                blend::fill(edge, blend::weigh(paint, right));
                row = rest;
            }
            blend::fill(row, paint);
        }
    }
}
