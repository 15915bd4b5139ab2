//! Draws the overlay on canvases of its own, and lays them over the game's picture.

#[cfg(test)]
mod tests;

use tickwell_core::Viewport;

use super::{Align, Canvas, Color, Placement, TextStyle};
use crate::overlay::OverlayPicture;

const TEXT_SIZE: f32 = 13.0;

pub(super) type Overlay = crate::overlay::Overlay<OverlayCanvas>;

pub(super) struct OverlayCanvas(Canvas);

impl Default for OverlayCanvas {
    fn default() -> Self {
        let mut canvas = Canvas::new(0, 0);
        canvas.set_placement(Placement::WholePixel);
        Self(canvas)
    }
}

impl OverlayPicture for OverlayCanvas {
    fn resize(&mut self, size: Viewport) {
        self.0.resize(size);
    }

    fn fill(&mut self, [x, y]: [f32; 2], [width, height]: [f32; 2], color: u32) {
        self.0.fill_rect(x, y, width, height, Color::hex(color));
    }

    fn write(&mut self, line: &str, [x, y]: [f32; 2], is_right_aligned: bool, color: u32) {
        let align = if is_right_aligned { Align::Right } else { Align::Left };
        self.0.text(line, x, y, TextStyle::new(TEXT_SIZE, Color::hex(color)).align(align));
    }
}

/// Draws the overlay onto a copy of the game's picture, whose rows have `stride` pixels.
pub(super) fn cover(overlay: &Overlay, picture: &mut [u32], stride: usize) {
    for ([left, top], OverlayCanvas(canvas)) in overlay.pictures() {
        let width = canvas.pixel_size()[0] as usize;
        let rows = picture.chunks_mut(stride.max(1)).skip(top as usize);
        for (row, ours) in rows.zip(canvas.pixels().chunks(width.max(1))) {
            let row = row.get_mut(left as usize..).unwrap_or_default();
            row.iter_mut().zip(ours).for_each(|(pixel, ours)| *pixel = *ours);
        }
    }
}
