//! Shows a game's own pixels, each as a square of whole device pixels.

use super::blend::RGB;
use super::surface::Surface;

/// Draws `pixels` as large as they fit in the clip, and in its middle.
pub(super) fn draw(surface: &mut Surface, pixels: &[u32], width: usize) {
    let Some(height) = pixels.len().checked_div(width).filter(|height| *height > 0) else { return };
    let [columns, rows] = surface.clip();
    let scale = (columns.len() / width).min(rows.len() / height).max(1);
    // For each axis: the first device pixel, the first of the buffer's, and how many of those show.
    let [(left, skipped_columns, shown_columns), (top, skipped_rows, shown_rows)] =
        [(columns, width), (rows, height)].map(|(room, side)| {
            let shown = side.min(room.len());
            (room.start + (room.len() - shown * scale) / 2, (side - shown) / 2, shown)
        });
    let columns = left..left + shown_columns * scale;
    for (index, row) in pixels.chunks_exact(width).skip(skipped_rows).take(shown_rows).enumerate() {
        let y = top + index * scale;
        let squares = surface.row(y)[columns.clone()].chunks_exact_mut(scale);
        squares.zip(&row[skipped_columns..]).for_each(|(square, pixel)| square.fill(pixel & RGB));
        surface.repeat_row(y, columns.clone(), scale - 1);
    }
}
