//! Paints each screen's panel and its buttons.

use tickwell::{Align, Canvas, Frame, GameInstant, TextStyle};

use super::actors::sine_wave;
use super::widgets::{button, centred, panel, shorten};
use super::{colors, settings};
use crate::layout::{Area, LEFT, NAME_LINE, SEA_HEIGHT, SEA_WIDTH, TOP};
use crate::player_name::NameField;
use crate::screens::Page;
use crate::{BestTimes, MobyDick, Screen, ui_text};

/// The screen on top, and the settings if they lie under it.
pub fn screens(canvas: &mut Canvas, game: &MobyDick, frame: &Frame) {
    let mut pages = game.hunt.screens.iter().rev();
    let Some(&top) = pages.next() else { return };
    if let Some(&under) = pages.find(|page| page.screen == Screen::Settings) {
        page(canvas, game, under, frame);
        canvas.fill_rect(LEFT, TOP, SEA_WIDTH, SEA_HEIGHT, colors::DEEP.with_alpha(0.6));
    }
    page(canvas, game, top, frame);
}

fn page(canvas: &mut Canvas, game: &MobyDick, Page { screen, focus }: Page, frame: &Frame) {
    let area = game.menu_layout().panel(screen);
    let now = frame.now();
    let Some(panel_text) = ui_text::panel_text(screen, game, now) else { return };
    panel(canvas, area, &panel_text);
    match screen {
        Screen::Name => name(canvas, &game.menus.name, now),
        Screen::BestTimes => best_times(canvas, area, game),
        Screen::Settings => settings::draw(canvas, area, game, frame.input()),
        _ => {}
    }
    for (index, it) in game.menu_layout().buttons(screen).iter().enumerate() {
        button(
            canvas,
            it.area,
            &ui_text::button_text(it.choice, game, frame.input()),
            index == focus,
        );
    }
}

/// What is typed, then what is being composed, underlined in red, and then the caret.
fn name(canvas: &mut Canvas, field: &NameField, now: GameInstant) {
    let style = TextStyle::new(28.0, colors::DEEP);
    let y = NAME_LINE.y - 8.0;
    let typed = style.width(&field.text);
    let preedit = shorten(&field.preedit, style, 480.0 - typed);
    let composed = style.width(&preedit);
    let left = NAME_LINE.x - (typed + composed) / 2.0;
    if typed + composed == 0.0 {
        canvas.text(NameField::DEFAULT_NAME, NAME_LINE.x, y, centred(28.0, colors::OLD_PAPER));
    }
    canvas.text(&field.text, left, y, style);
    canvas.text(&preedit, left + typed, y, TextStyle::new(28.0, colors::RED_INK));
    canvas.fill_rect(left + typed, y + 29.0, composed, 2.0, colors::RED_INK);
    canvas.fill_rect(NAME_LINE.x - 160.0, y + 35.0, 320.0, 1.0, colors::FADED_INK);
    if sine_wave(now, 1.0, 0.0) > -0.3 {
        canvas.fill_rect(left + typed + composed + 1.0, y, 2.0, 28.0, colors::INK);
    }
}

fn best_times(canvas: &mut Canvas, area: Area, game: &MobyDick) {
    for place in 0..BestTimes::PLACES {
        let x = area.at.x + 40.0;
        let y = area.at.y + 72.0 + 27.5 * place as f32;
        let color =
            if game.menus.newest_entry == Some(place) { colors::RED_INK } else { colors::INK };
        let style = TextStyle::new(18.0, color);
        let faded = TextStyle::new(14.0, colors::FADED_INK);
        canvas.fill_rect(x, y + 22.0, area.size.x - 80.0, 1.0, colors::OLD_PAPER);
        canvas.text(&(place + 1).to_string(), x + 20.0, y + 3.0, faded.align(Align::Right));
        if let Some(win) = game.best_times().entries().get(place) {
            let time = format!("{:.2} s", f64::from(win.milliseconds) / 1000.0);
            canvas.text(&shorten(&win.name, style, 220.0), x + 40.0, y, style);
            canvas.text(
                &format!("{} moves", win.moves),
                x + 340.0,
                y + 3.0,
                faded.align(Align::Right),
            );
            canvas.text(&time, x + 436.0, y, style.align(Align::Right));
        }
    }
}
