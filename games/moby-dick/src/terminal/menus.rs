//! Draws each screen's panel and its buttons.

use tickwell::Frame;
use tickwell_terminal::Grid;

use super::settings;
use super::view::{FADED, PAPER, PLAIN, RED, Rect, View, WIDTH, shorten};
use crate::player_name::NameField;
use crate::screens::Page;
use crate::ui_text::{self, ButtonText};
use crate::{BestTimes, Choice, MobyDick, Screen};

/// The columns that a button in a panel's bottom row takes, with the gap after it.
const BUTTON_SPACING: i32 = 15;

/// The screen on top, and the settings if they lie under it.
pub fn draw(view: &mut View, game: &MobyDick, frame: &Frame) {
    let mut pages = game.hunt.screens.iter().rev();
    let Some(&top) = pages.next() else { return };
    if let Some(&under) = pages.find(|page| page.screen == Screen::Settings) {
        page(view, game, Page { focus: usize::MAX, ..under }, frame);
    }
    page(view, game, top, frame);
}

fn page(view: &mut View, game: &MobyDick, Page { screen, focus }: Page, frame: &Frame) {
    if screen != Screen::Play {
        view.clear_pointer_map();
    }
    let Some(panel_text) = ui_text::panel_text(screen, game, frame.now()) else { return };
    let panel = panel_rect(screen, game);
    view.frame(panel);
    view.centred(&panel_text.headline, panel.y + 1, PLAIN.bold());
    panel_text
        .body
        .lines()
        .zip(panel.y + 3..)
        .for_each(|(line, y)| _ = view.centred(line, y, PLAIN));
    match screen {
        Screen::Name => name(view, &game.menus.name, panel.y + 5),
        Screen::BestTimes => best_times(view, panel, game),
        Screen::Settings => settings::draw(view, game, frame.input()),
        _ => {}
    }
    let buttons = game.menu_layout().buttons(screen);
    let bottom = panel.y + panel.height - 2;
    for (it, index) in buttons.iter().zip(0..) {
        let rect = match (screen, it.choice) {
            (Screen::Settings, choice) => settings::button_rect(choice),
            (_, Choice::Set(_)) => Rect::centred(panel.y + 3 + index, 26, 1),
            (Screen::Levels(_), _) => Rect::centred(bottom, BUTTON_SPACING - 1, 1),
            _ => {
                let left = (WIDTH - buttons.len() as i32 * BUTTON_SPACING + 1) / 2;
                Rect::new(left + index * BUTTON_SPACING, bottom, BUTTON_SPACING - 1, 1)
            }
        };
        button(
            view,
            rect,
            &ui_text::button_text(it.choice, game, frame.input()),
            index as usize == focus,
        );
        view.map_pointer(rect, it.area.centre());
    }
}

fn panel_rect(screen: Screen, game: &MobyDick) -> Rect {
    match screen {
        Screen::Title | Screen::Play => Rect::centred(9, 64, 9),
        Screen::End => {
            // The panel goes in the half of the sea that the whale is not in.
            let is_north = game.menu_layout().whale_is_north;
            Rect::centred(if is_north { 14 } else { 3 }, 64, 7)
        }
        Screen::Name => Rect::centred(7, 44, 10),
        Screen::BestTimes => Rect::centred(4, 64, 16),
        Screen::Settings => settings::PANEL,
        Screen::Rebind(_) => Rect::centred(9, 50, 6),
        Screen::Levels(target) => Rect::centred(6, 34, 6 + target.levels().len() as i32),
        Screen::Confirm(_) => Rect::centred(8, 60, 9),
    }
}

fn button(
    view: &mut View,
    Rect { x, y, width, .. }: Rect,
    button_text: &ButtonText,
    has_focus: bool,
) {
    let style = if button_text.is_warning { RED } else { PLAIN }.on(PAPER);
    let style = if has_focus { style.reverse() } else { style };
    let Some(value) = &button_text.value else {
        view.text(&format!("[{:^1$}]", button_text.label, width as usize - 2), x, y, style);
        return;
    };
    view.text(&format!(" {:1$}", button_text.label, width as usize - 1), x, y, style);
    let room = width - 3 - Grid::text_width(&button_text.label).max(12);
    // A list of bindings that is too long loses whole entries from its end, where the gamepad's
    // are.
    let mut value = value.as_str();
    while let (true, Some((first, _))) = (Grid::text_width(value) > room, value.rsplit_once(" · "))
    {
        value = first;
    }
    view.right(&shorten(value, room), x + width - 1, y, style);
}

/// The terminal's own cursor follows the text, since an input method composes there.
fn name(view: &mut View, field: &NameField, y: i32) {
    let (text, style) = if field.text.is_empty() {
        (NameField::DEFAULT_NAME, FADED)
    } else {
        (&*field.text, PLAIN.bold())
    };
    let end = view.centred(text, y, style);
    view.show_cursor(if field.text.is_empty() { end - Grid::text_width(text) } else { end }, y);
    view.centred(&"─".repeat(34), y + 1, FADED);
}

fn best_times(view: &mut View, panel: Rect, game: &MobyDick) {
    for (place, y) in (0..BestTimes::PLACES).zip(panel.y + 3..) {
        let style = if game.menus.newest_entry == Some(place) { RED.bold() } else { PLAIN };
        view.right(&(place + 1).to_string(), panel.x + 5, y, FADED);
        if let Some(win) = game.best_times().entries().get(place) {
            let time = format!("{:.2} s", f64::from(win.milliseconds) / 1000.0);
            view.text(&shorten(&win.name, 32), panel.x + 7, y, style);
            view.right(&format!("{} moves", win.moves), panel.x + 50, y, FADED);
            view.right(&time, panel.x + 60, y, style);
        }
    }
}
