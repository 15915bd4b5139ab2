//! Paints what the settings say: the bindings, their conflicts, and how the cloud keeps time.

use std::time::Duration;

use tickwell::{Align, Binding, Canvas, Input, TextStyle, Vec2};

use super::ink;
use super::layout::Area;
use super::paper::{Face, shorten, slip};
use crate::screens::Trial;
use crate::{MobyDick, Steer};

const GRAPH: Vec2 = Vec2::new(280.0, 76.0);
/// A beat this late has lost a frame, and is drawn in red.
const VISIBLY_LATE: Duration = Duration::from_millis(16);

/// All but the buttons.
pub fn sheet(canvas: &mut Canvas, area: Area, game: &MobyDick, input: &Input) {
    slip(canvas, area, "", &[]);
    let (left, right, top) = (area.at.x + 30.0, area.at.x + 530.0, area.at.y);
    canvas.text("STEERING", left, top + 27.0, TextStyle::new(22.0, ink::INK));
    canvas.text("PRIORITY", right, top + 27.0, TextStyle::new(22.0, ink::INK));
    let warning = TextStyle::new(14.0, ink::RED_INK);
    for (index, conflict) in game.bindings().conflicts().take(2).enumerate() {
        let ([first, second], name) = (conflict.actions, label(conflict.binding, input));
        let line =
            shorten(canvas, &format!("{name} steers both {first} and {second}."), warning, 470.0);
        canvas.text(&line, left, top + 304.0 + 16.0 * index as f32, warning);
    }
    if let Some(trial) = &game.menus.trial {
        punctuality(canvas, Vec2::new(right, top + 162.0), trial);
    }
}

/// The line of one point of the compass.
pub fn binding_face(steer: Steer, game: &MobyDick, input: &Input) -> Face {
    let names: Vec<String> = game.bindings().of(steer).iter().map(|it| label(*it, input)).collect();
    Face {
        label: steer.to_string(),
        value: Some(if names.is_empty() { "nothing".to_owned() } else { names.join(" · ") }),
        is_warning: game.bindings().conflicts().any(|conflict| conflict.actions.contains(&steer)),
    }
}

fn label(binding: Binding, input: &Input) -> String {
    let name = binding.label(input).to_string();
    name.replace("GamepadDpad", "D-pad ")
        .replace("Gamepad", "Pad ")
        .replace("LeftStick", "L-stick ")
        .replace("RightStick", "R-stick ")
}

/// A bar for each beat, on a scale of powers of ten from 10 µs to 1 s, and the figures under it.
fn punctuality(canvas: &mut Canvas, at: Vec2, trial: &Trial) {
    let faded = TextStyle::new(14.0, ink::FADED_INK);
    canvas.text("How late the cloud's thread wakes", at.x, at.y, faded);
    let floor = at.y + 20.0 + GRAPH.y;
    canvas.fill_rect(at.x, floor - GRAPH.y, GRAPH.x, GRAPH.y, ink::DEEP);
    for decade in 1..5 {
        canvas.fill_rect(at.x, floor - GRAPH.y * decade as f32 / 5.0, GRAPH.x, 1.0, ink::GRID);
    }
    let pitch = GRAPH.x / Trial::BEATS as f32;
    for (index, &late) in trial.lateness.iter().enumerate() {
        let height = GRAPH.y * ((late.as_secs_f32() * 1e5).log10() / 5.0).clamp(0.03, 1.0);
        let color = if late >= VISIBLY_LATE { ink::RED_INK } else { ink::BRASS };
        canvas.fill_rect(
            at.x + pitch * index as f32 + 1.0,
            floor - height,
            pitch - 2.0,
            height,
            color,
        );
    }
    let mut sorted = Vec::from(trial.lateness.clone());
    sorted.sort();
    let millis = |late: Option<&Duration>| {
        late.map_or("–".to_owned(), |it| format!("{:.2} ms", it.as_secs_f32() * 1e3))
    };
    let figures = [
        ("Typical", millis(sorted.get(sorted.len() / 2))),
        ("Worst", millis(sorted.last())),
        ("Missed beats", trial.missed.to_string()),
    ];
    for (index, (name, value)) in figures.iter().enumerate() {
        let y = floor + 9.0 + 19.0 * index as f32;
        canvas.text(name, at.x, y, TextStyle::new(15.0, ink::INK));
        canvas.text(value, at.x + GRAPH.x, y, TextStyle::new(15.0, ink::INK).align(Align::Right));
    }
}
