//! Draws the text around the level, the pause menu and the winner's banner.

use crate::menu::{ITEMS, Screen};
use crate::theme::{GOLD, INK, TILE};
use crate::{HEIGHT, Platformer, WIDTH};
use tickwell::Align;
use tickwell::prelude::*;

const HELP: &str = "Arrows: run   Space: jump   Hold R: rewind   F2: save   F4: load   Esc: menu";

pub(crate) fn draw(canvas: &mut Canvas, game: &Platformer) {
    bars(canvas, game);
    if let Some(&Screen::Menu(cursor)) = game.world.screens.top() {
        let top = panel(canvas, "Paused", ITEMS.len());
        for (index, (_, label)) in ITEMS.iter().enumerate() {
            let y = top + index as f32 * TILE;
            if index == cursor {
                canvas.fill_rect(WIDTH / 2.0 - 110.0, y - 3.0, 220.0, TILE, GOLD);
            }
            centered(canvas, label, y, 18.0, if index == cursor { INK } else { Color::WHITE });
        }
    } else if game.is_won() {
        let top = panel(canvas, "You won!", 1);
        centered(canvas, "Esc opens the menu", top, 18.0, Color::WHITE);
    }
}

fn bars(canvas: &mut Canvas, game: &Platformer) {
    let (stage, style) = (game.stage(), TextStyle::new(16.0, Color::WHITE));
    canvas.fill_rect(0.0, 0.0, WIDTH, TILE, INK);
    canvas.text(&format!("{}. {}", stage.index + 1, stage.level().name), 8.0, 4.0, style);
    let score = format!("Keys: {}   Tumbles: {}", stage.keys_held, stage.tumbles);
    canvas.text(&score, WIDTH - 8.0, 4.0, style.align(Align::Right));

    canvas.fill_rect(0.0, HEIGHT - TILE, WIDTH, TILE, INK);
    let (text, color) = game.notice().map_or((HELP, Color::WHITE), |notice| (notice, GOLD));
    centered(canvas, text, HEIGHT - TILE + 5.0, 14.0, color);
}

/// Dims the picture, draws a box with a title, and returns the top of its first line.
fn panel(canvas: &mut Canvas, title: &str, lines: usize) -> f32 {
    let height = (lines as f32 + 3.0) * TILE;
    let top = (HEIGHT - height) / 2.0;
    canvas.fill_rect(0.0, 0.0, WIDTH, HEIGHT, INK.with_alpha(0.5));
    canvas.fill_rect(WIDTH / 2.0 - 130.0, top, 260.0, height, INK);
    canvas.stroke_rect(WIDTH / 2.0 - 130.0, top, 260.0, height, 2.0, GOLD);
    centered(canvas, title, top + 16.0, 26.0, GOLD);
    top + 2.5 * TILE
}

fn centered(canvas: &mut Canvas, text: &str, y: f32, size: f32, color: Color) {
    canvas.text(text, WIDTH / 2.0, y, TextStyle::new(size, color).align(Align::Center));
}
