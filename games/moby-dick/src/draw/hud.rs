//! Paints the words around the chart: the heading, the clock, the help and the notices.

use tickwell::{Align, Canvas, Color, GameInstant, TextStyle};

use super::colors;
use super::widgets::centred;
use crate::layout::{BOTTOM, HEIGHT, LEFT, RIGHT, TOP, WIDTH};
use crate::rules::TIME_LIMIT;
use crate::{MobyDick, Screen, ui_text};

/// The heading, the clock, the score and the line of help.
pub fn margins(canvas: &mut Canvas, game: &MobyDick, now: GameInstant) {
    heading(canvas);
    clock(canvas, game);
    if let Some(score) = ui_text::score(game.stats()) {
        canvas.text(&score, WIDTH / 2.0 + 60.0, 30.0, centred(16.0, colors::FADED_INK));
    }
    let line = match game.screen() {
        _ if ui_text::has_just_missed(game, now) => {
            return help(canvas, ui_text::NEAR_MISS, colors::RED_INK);
        }
        Screen::Play => ui_text::remark(game, now).unwrap_or(
            "Keys, mouse or gamepad steer  ·  Sail onto the whale while he is in your wake  ·  R rewinds  ·  F2 saves  ·  Esc quits",
        ),
        Screen::Title | Screen::End => {
            "Space or an arrow key sets sail  ·  Tab and Enter choose  ·  Esc quits"
        }
        Screen::Name => {
            "Type your name, or spell it with the d-pad  ·  Enter signs  ·  Esc goes back"
        }
        Screen::Rebind(_) => "Esc, a click or the gamepad's right face button goes back",
        _ => "Arrows and Enter choose  ·  Esc goes back",
    };
    help(canvas, line, colors::INK);
}

/// Error messages, on a red strip that grows upward from the bottom edge.
pub fn notices(canvas: &mut Canvas, notices: &[String]) {
    let lines: Vec<String> =
        notices.iter().flat_map(|it| ui_text::wrap(it, 120).into_iter().take(3)).collect();
    if lines.is_empty() {
        return;
    }
    let text_height = 15.0 * lines.len() as f32;
    let height = (text_height + 10.0).max(40.0);
    let top = HEIGHT - 9.0 - height;
    canvas.fill_rect(LEFT - 13.0, top, RIGHT - LEFT + 26.0, height, colors::RED_INK);
    for (index, line) in lines.iter().enumerate() {
        let y = top + (height - text_height) / 2.0 + 15.0 * index as f32;
        canvas.text(line, WIDTH / 2.0, y, centred(14.0, colors::PAPER));
    }
}

/// The banner of a paused game.
pub fn paused(canvas: &mut Canvas) {
    let top = (TOP + BOTTOM) / 2.0 - 40.0;
    canvas.fill_rect(LEFT, top, RIGHT - LEFT, 80.0, colors::INK);
    canvas.text("PAUSED", WIDTH / 2.0, top + 12.0, centred(30.0, colors::PAPER));
    canvas.text(ui_text::PAUSE_HINT, WIDTH / 2.0, top + 51.0, centred(15.0, colors::BRASS));
}

fn heading(canvas: &mut Canvas) {
    canvas.text("MOBY DICK", LEFT - 12.0, 16.0, TextStyle::new(34.0, colors::INK));
    let subtitle = TextStyle::new(13.0, colors::FADED_INK);
    canvas.text("A chart of the Pequod's whaling grounds", LEFT - 11.0, 55.0, subtitle);
}

fn clock(canvas: &mut Canvas, game: &MobyDick) {
    let (left, digits) = ui_text::clock(game);
    let color = if left <= ui_text::RUNNING_OUT { colors::RED_INK } else { colors::INK };
    canvas.text(&digits, RIGHT + 12.0, 16.0, TextStyle::new(34.0, color).align(Align::Right));
    let right = RIGHT + 12.0;
    let width = 180.0;
    let full = width * left.div_duration_f32(TIME_LIMIT);
    canvas.fill_rect(right - width, 60.0, width, 7.0, colors::OLD_PAPER);
    canvas.fill_rect(right - full, 60.0, full, 7.0, color);
}

fn help(canvas: &mut Canvas, line: &str, color: Color) {
    canvas.text(line, WIDTH / 2.0, BOTTOM + 28.0, centred(15.0, color));
}
