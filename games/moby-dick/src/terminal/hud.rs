//! Draws the words around the sea: the heading, the clock, the help and the notices.

use tickwell::GameInstant;
use tickwell_terminal::Style;

use super::sea::WATER;
use super::view::{FADED, INK, PAPER, PLAIN, RED, RED_INK, ROWS, Rect, View, WIDTH};
use crate::{MobyDick, Screen, ui_text};

const LAST_ROW: i32 = ROWS as i32 - 1;

pub fn draw(view: &mut View, game: &MobyDick, now: GameInstant) {
    view.frame(Rect::centred(WATER.y - 1, WATER.width + 2, WATER.height + 2));
    view.text("MOBY DICK", WATER.x, 0, PLAIN.bold());
    let (left, digits) = ui_text::clock(game);
    let style = if left <= ui_text::RUNNING_OUT { RED } else { PLAIN };
    view.right(&digits, WATER.x + WATER.width, 0, style.bold());
    view.centred(&ui_text::score(game.stats()).unwrap_or_default(), 0, FADED);
    let (help, style) = match game.screen() {
        _ if ui_text::has_just_missed(game, now) => (ui_text::NEAR_MISS, RED),
        Screen::Play => {
            let help =
                "Arrows steer · Catch the whale in your wake · R rewinds · F2 saves · Esc quits";
            (ui_text::remark(game, now).unwrap_or(help), PLAIN)
        }
        Screen::Title | Screen::End => {
            ("Space or an arrow key sets sail · Tab and Enter choose · Esc quits", PLAIN)
        }
        Screen::Name => ("Type your name · Enter signs · Esc goes back", PLAIN),
        Screen::Rebind(_) => ("Esc or a click goes back", PLAIN),
        _ => ("Arrows and Enter choose · Esc goes back", PLAIN),
    };
    view.centred(help, LAST_ROW, style);
}

/// Error messages, on a red strip that grows upward from the bottom edge.
pub fn notices(view: &mut View, notices: &[String]) {
    let lines: Vec<String> =
        notices.iter().flat_map(|it| ui_text::wrap(it, 76).into_iter().take(4)).collect();
    for (line, y) in lines.iter().rev().zip((0..=LAST_ROW).rev()) {
        view.fill(Rect::centred(y, WIDTH, 1), RED_INK);
        view.centred(line, y, Style::new().color(PAPER).bold());
    }
}

/// The banner of a paused game.
pub fn paused(view: &mut View) {
    view.fill(Rect::centred(10, WATER.width, 4), INK);
    view.centred("PAUSED", 11, Style::new().color(PAPER).bold());
    view.centred(ui_text::PAUSE_HINT, 12, Style::new().color(PAPER));
}
