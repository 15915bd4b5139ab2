//! The pixel buffer. It gives access to rows clipped to the area between the black bars, and fills
//! rectangles.

use std::ops::Range;

use super::blend;
use super::sprite::Texels;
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
    /// The columns and rows to which drawing is confined, if not the whole drawn area.
    pub narrowed: Option<[Range<usize>; 2]>,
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

    /// The drawn area, unless it is empty.
    pub fn as_texels(&self) -> Option<Texels<'_>> {
        let Self { stride, width, height, .. } = *self;
        let texels = || Texels { all: &self.pixels[self.start..], stride, width, height };
        (width > 0 && height > 0).then(texels)
    }

    #[inline]
    pub fn row(&mut self, y: usize) -> &mut [u32] {
        &mut self.pixels[self.start + y * self.stride..][..self.width]
    }

    /// Copies part of a row to the `times` rows below it.
    pub fn repeat_row(&mut self, y: usize, columns: Range<usize>, times: usize) {
        let from = self.start + y * self.stride + columns.start;
        for below in 1..=times {
            self.pixels.copy_within(from..from + columns.len(), from + below * self.stride);
        }
    }

    /// The columns and rows that may be drawn on.
    #[inline]
    pub fn clip(&self) -> [Range<usize>; 2] {
        let within = |range: &Range<usize>, side: usize| range.start.min(side)..range.end.min(side);
        match &self.narrowed {
            Some([columns, rows]) => [within(columns, self.width), within(rows, self.height)],
            None => [0..self.width, 0..self.height],
        }
    }

    /// The part of the clip whose pixels have their middles in `rect`.
    pub fn clip_within(&self, rect: Rect) -> [Range<usize>; 2] {
        let [columns, rows] = self.clip();
        [(columns, rect.x, rect.width), (rows, rect.y, rect.height)].map(|(clip, start, size)| {
            let edge = |at: f64| ((at + 0.5) as usize).clamp(clip.start, clip.end);
            edge(start)..edge(start + size)
        })
    }

    pub fn clear(&mut self, paint: u32) {
        let [columns, rows] = self.clip();
        self.fill_solid(columns, rows, paint);
    }

    fn fill_solid(&mut self, columns: Range<usize>, rows: Range<usize>, paint: u32) {
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let first = self.start + rows.start * self.stride + columns.start;
        let pixels = &mut self.pixels[first..][..(rows.len() - 1) * self.stride + columns.len()];
        if columns.len() == self.stride {
            return pixels.fill(paint & blend::RGB);
        }
        pixels
            .chunks_mut(self.stride)
            .for_each(|row| row[..columns.len()].fill(paint & blend::RGB));
    }

    /// The columns and rows of the clip that `rect` touches, if any.
    pub fn touched(&self, rect: Rect) -> Option<(Range<usize>, Range<usize>)> {
        rect.touches(self.clip())
    }

    pub fn fill_rect(&mut self, rect: Rect, paint: u32) {
        let Some((columns, rows)) = self.touched(rect) else { return };
        let covered = |pixel: usize, start: f64, size: f64| {
            blend::weight((start + size).min(pixel as f64 + 1.0) - start.max(pixel as f64))
        };
        let left = covered(columns.start, rect.x, rect.width);
        let right = covered(columns.end - 1, rect.x, rect.width);
        // Most rectangles are solid and have whole columns, so only their first and last rows need blending.
        let is_plain = paint >> 24 == 255 && left.min(right) == blend::FULL && rows.len() > 2;
        if is_plain {
            self.fill_solid(columns.clone(), rows.start + 1..rows.end - 1, paint);
        }
        for y in rows.clone().step_by(if is_plain { rows.len() - 1 } else { 1 }) {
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
