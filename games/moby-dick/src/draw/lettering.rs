//! Paints the words around the chart: the heading, the clock, the help and the notices.

use tickwell::{Align, Canvas, Color, GameInstant, TextStyle};

use super::ink;
use super::paper::centred;
use crate::layout::{BOTTOM, HEIGHT, LEFT, RIGHT, TOP, WIDTH};
use crate::rules::TIME_LIMIT;
use crate::{MobyDick, Screen, words};

/// All that is written on the margins.
pub fn margins(canvas: &mut Canvas, game: &MobyDick, now: GameInstant) {
    heading(canvas);
    clock(canvas, game);
    if let Some(score) = words::score(game.logbook()) {
        canvas.text(&score, WIDTH / 2.0 + 60.0, 30.0, centred(16.0, ink::FADED_INK));
    }
    let line = match game.screen() {
        _ if words::has_just_missed(game, now) => {
            return help(canvas, words::NEAR_MISS, ink::RED_INK);
        }
        Screen::Play => {
            "Steer by keys, mouse or gamepad  ·  Sail onto the whale while he is in your wake  ·  Esc quits"
        }
        Screen::Title | Screen::End => {
            "Space or an arrow key sets sail  ·  Tab and Enter choose  ·  Esc quits"
        }
        Screen::Name => {
            "Type your name, or spell it with the d-pad  ·  Enter signs  ·  Esc goes back"
        }
        Screen::Rebind(_) => "Esc, a click or the gamepad's right face button goes back",
        _ => "Arrows and Enter choose  ·  Esc goes back",
    };
    help(canvas, line, ink::INK);
}

/// What has gone wrong, on a red strip that grows upward from the foot of the sheet.
pub fn notices(canvas: &mut Canvas, notices: &[String]) {
    let lines: Vec<String> =
        notices.iter().flat_map(|it| words::wrap(it, 120).into_iter().take(3)).collect();
    if lines.is_empty() {
        return;
    }
    let text_height = 15.0 * lines.len() as f32;
    let height = (text_height + 10.0).max(40.0);
    let top = HEIGHT - 9.0 - height;
    canvas.fill_rect(LEFT - 13.0, top, RIGHT - LEFT + 26.0, height, ink::RED_INK);
    for (index, line) in lines.iter().enumerate() {
        let y = top + (height - text_height) / 2.0 + 15.0 * index as f32;
        canvas.text(line, WIDTH / 2.0, y, centred(14.0, ink::PAPER));
    }
}

/// The banner of a game that stands still.
pub fn paused(canvas: &mut Canvas) {
    let top = (TOP + BOTTOM) / 2.0 - 40.0;
    canvas.fill_rect(LEFT, top, RIGHT - LEFT, 80.0, ink::INK);
    canvas.text("PAUSED", WIDTH / 2.0, top + 12.0, centred(30.0, ink::PAPER));
    canvas.text(words::BECALMED, WIDTH / 2.0, top + 51.0, centred(15.0, ink::BRASS));
}

fn heading(canvas: &mut Canvas) {
    canvas.text("MOBY DICK", LEFT - 12.0, 16.0, TextStyle::new(34.0, ink::INK));
    let subtitle = TextStyle::new(13.0, ink::FADED_INK);
    canvas.text("A chart of the Pequod's whaling grounds", LEFT - 11.0, 55.0, subtitle);
}

fn clock(canvas: &mut Canvas, game: &MobyDick) {
    let (left, digits) = words::clock(game);
    let color = if left <= words::RUNNING_OUT { ink::RED_INK } else { ink::INK };
    canvas.text(&digits, RIGHT + 12.0, 16.0, TextStyle::new(34.0, color).align(Align::Right));
    let (right, width) = (RIGHT + 12.0, 180.0);
    let full = width * left.div_duration_f32(TIME_LIMIT);
    canvas.fill_rect(right - width, 60.0, width, 7.0, ink::OLD_PAPER);
    canvas.fill_rect(right - full, 60.0, full, 7.0, color);
}

fn help(canvas: &mut Canvas, line: &str, color: Color) {
    canvas.text(line, WIDTH / 2.0, BOTTOM + 28.0, centred(15.0, color));
}
