//! Paints the settings screen: its headings, the conflicts of bindings, and the graph of the
//! cloud's thread.

use tickwell::{Align, Canvas, Input, TextStyle, Vec2};

use super::colors;
use super::widgets::shorten;
use crate::layout::Area;
use crate::screens::CloudPreview;
use crate::{MobyDick, ui_text};

const GRAPH: Vec2 = Vec2::new(280.0, 76.0);

/// Paints everything but the buttons.
pub fn draw(canvas: &mut Canvas, area: Area, game: &MobyDick, input: &Input) {
    let left = area.at.x + 30.0;
    let right = area.at.x + 530.0;
    let top = area.at.y;
    canvas.text("STEERING", left, top + 27.0, TextStyle::new(22.0, colors::INK));
    canvas.text("PRIORITY", right, top + 27.0, TextStyle::new(22.0, colors::INK));
    let warning = TextStyle::new(14.0, colors::RED_INK);
    for (index, line) in ui_text::conflicts(game, input).iter().enumerate() {
        let line = shorten(line, warning, 470.0);
        canvas.text(&line, left, top + 304.0 + 16.0 * index as f32, warning);
    }
    if let Some(preview) = &game.menus.preview {
        lateness_graph(canvas, Vec2::new(right, top + 162.0), preview);
    }
}

/// A bar for each beat's lateness, on a logarithmic scale from 10 µs to 1 s, with the statistics
/// under it.
fn lateness_graph(canvas: &mut Canvas, at: Vec2, preview: &CloudPreview) {
    let faded = TextStyle::new(14.0, colors::FADED_INK);
    canvas.text(ui_text::LATENESS_HEADING, at.x, at.y, faded);
    let floor = at.y + 20.0 + GRAPH.y;
    canvas.fill_rect(at.x, floor - GRAPH.y, GRAPH.x, GRAPH.y, colors::DEEP);
    for decade in 1..5 {
        canvas.fill_rect(at.x, floor - GRAPH.y * decade as f32 / 5.0, GRAPH.x, 1.0, colors::GRID);
    }
    let pitch = GRAPH.x / CloudPreview::BEATS as f32;
    for (index, &late) in preview.lateness.iter().enumerate() {
        let height = GRAPH.y * CloudPreview::height_of(late);
        let color =
            if late >= CloudPreview::VISIBLY_LATE { colors::RED_INK } else { colors::BRASS };
        canvas.fill_rect(
            at.x + pitch * index as f32 + 1.0,
            floor - height,
            pitch - 2.0,
            height,
            color,
        );
    }
    for (index, (name, value)) in ui_text::timing_stats(preview).iter().enumerate() {
        let y = floor + 9.0 + 19.0 * index as f32;
        canvas.text(name, at.x, y, TextStyle::new(15.0, colors::INK));
        canvas.text(
            value,
            at.x + GRAPH.x,
            y,
            TextStyle::new(15.0, colors::INK).align(Align::Right),
        );
    }
}
