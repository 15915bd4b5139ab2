//! The strip along the bottom of a replay's window.

use tickwell_core::{Mark, Timeline, Viewport};

use super::layer::{AMBER, BACKGROUND, BORDER, Layer, OverlayPicture, RED, TEXT};

const PLAYED: u32 = 0x2a_35_4a;
const PRESS: u32 = 0x6c_c4_ff;
const REPEAT: u32 = 0x7d_e0_8a;

/// Returns its height in pixels, which are its units too.
pub fn draw(layer: &mut Layer<impl OverlayPicture>, window: Viewport, timeline: &Timeline) -> u32 {
    let rows = (Timeline::height_in(window) as u32).min(window.height);
    layer.begin_strip(window, rows);
    let [width, height] = [window.width, rows].map(|it| it as f32);
    let pixel = (height / 16.0).round().max(1.0);
    layer.fill_rect(0.0, 0.0, width, height, BACKGROUND);
    layer.fill_rect(0.0, 0.0, width * timeline.position(), height, PLAYED);
    layer.fill_rect(0.0, 0.0, width, pixel, BORDER);
    // `top` and `bottom` are shares of the strip's height.
    let mut line = |at: f32, thickness: f32, [top, bottom]: [f32; 2], color| {
        let x = (at * (width - thickness)).round();
        layer.fill_rect(x, top * height, thickness, (bottom - top) * height, color);
    };
    for (at, mark) in timeline.marks() {
        match mark {
            Mark::Press => line(at, pixel, [0.625, 1.0], PRESS),
            Mark::SlowFrame => line(at, 2.0 * pixel, [0.125, 0.5], AMBER),
            Mark::RepeatEdge => line(at, 2.0 * pixel, [0.0, 1.0], REPEAT),
            _ => line(at, 6.0 * pixel, [0.0, 1.0], RED),
        }
    }
    line(timeline.position(), 2.0 * pixel, [0.0, 1.0], TEXT);
    rows
}
