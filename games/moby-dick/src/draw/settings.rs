//! Paints what the settings say: the bindings, their conflicts, and how the cloud keeps time.

use tickwell::{Align, Canvas, Input, TextStyle, Vec2};

use super::ink;
use super::paper::shorten;
use crate::layout::Area;
use crate::screens::Trial;
use crate::{MobyDick, words};

const GRAPH: Vec2 = Vec2::new(280.0, 76.0);

/// All but the buttons.
pub fn sheet(canvas: &mut Canvas, area: Area, game: &MobyDick, input: &Input) {
    let (left, right, top) = (area.at.x + 30.0, area.at.x + 530.0, area.at.y);
    canvas.text("STEERING", left, top + 27.0, TextStyle::new(22.0, ink::INK));
    canvas.text("PRIORITY", right, top + 27.0, TextStyle::new(22.0, ink::INK));
    let warning = TextStyle::new(14.0, ink::RED_INK);
    for (index, line) in words::conflicts(game, input).iter().enumerate() {
        let line = shorten(line, warning, 470.0);
        canvas.text(&line, left, top + 304.0 + 16.0 * index as f32, warning);
    }
    if let Some(trial) = &game.menus.trial {
        punctuality(canvas, Vec2::new(right, top + 162.0), trial);
    }
}

/// A bar for each beat, on a scale of powers of ten from 10 µs to 1 s, and the figures under it.
fn punctuality(canvas: &mut Canvas, at: Vec2, trial: &Trial) {
    let faded = TextStyle::new(14.0, ink::FADED_INK);
    canvas.text(words::PUNCTUALITY, at.x, at.y, faded);
    let floor = at.y + 20.0 + GRAPH.y;
    canvas.fill_rect(at.x, floor - GRAPH.y, GRAPH.x, GRAPH.y, ink::DEEP);
    for decade in 1..5 {
        canvas.fill_rect(at.x, floor - GRAPH.y * decade as f32 / 5.0, GRAPH.x, 1.0, ink::GRID);
    }
    let pitch = GRAPH.x / Trial::BEATS as f32;
    for (index, &late) in trial.lateness.iter().enumerate() {
        let height = GRAPH.y * Trial::height_of(late);
        let color = if late >= Trial::VISIBLY_LATE { ink::RED_INK } else { ink::BRASS };
        canvas.fill_rect(
            at.x + pitch * index as f32 + 1.0,
            floor - height,
            pitch - 2.0,
            height,
            color,
        );
    }
    for (index, (name, value)) in words::figures(trial).iter().enumerate() {
        let y = floor + 9.0 + 19.0 * index as f32;
        canvas.text(name, at.x, y, TextStyle::new(15.0, ink::INK));
        canvas.text(value, at.x + GRAPH.x, y, TextStyle::new(15.0, ink::INK).align(Align::Right));
    }
}
