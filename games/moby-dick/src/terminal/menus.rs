//! Draws each screen's slip of paper and its buttons.

use tickwell::Frame;
use tickwell_terminal::Grid;

use super::settings;
use super::sheet::{Block, FADED, PAPER, PLAIN, RED, Sheet, WIDTH, shorten};
use crate::player_name::NameField;
use crate::screens::Page;
use crate::words::{self, Face};
use crate::{BestTimes, Choice, MobyDick, Screen};

/// Of a button at the foot of a slip, with the gap after it.
const PITCH: i32 = 15;

/// The screen on top, and the settings if they lie under it.
pub fn draw(sheet: &mut Sheet, game: &MobyDick, frame: &Frame) {
    let mut pages = game.screens.iter().rev();
    let Some(&top) = pages.next() else { return };
    if let Some(&under) = pages.find(|page| page.screen == Screen::Settings) {
        page(sheet, game, Page { focus: usize::MAX, ..under }, frame);
    }
    page(sheet, game, top, frame);
}

fn page(sheet: &mut Sheet, game: &MobyDick, Page { screen, focus }: Page, frame: &Frame) {
    if screen != Screen::Play {
        sheet.point_at_nothing();
    }
    let Some(speech) = words::speech(screen, game, frame.now()) else { return };
    let slip = slip_of(screen, game);
    sheet.frame(slip);
    sheet.centred(&speech.headline, slip.y + 1, PLAIN.bold());
    speech.body.lines().zip(slip.y + 3..).for_each(|(line, y)| _ = sheet.centred(line, y, PLAIN));
    match screen {
        Screen::Name => name(sheet, &game.menus.name, slip.y + 5),
        Screen::BestTimes => best_times(sheet, slip, game),
        Screen::Settings => settings::draw(sheet, game, frame.input()),
        _ => {}
    }
    let (buttons, foot) = (game.menu_layout().buttons(screen), slip.y + slip.height - 2);
    for (it, index) in buttons.iter().zip(0..) {
        let block = match (screen, it.choice) {
            (Screen::Settings, choice) => settings::block_of(choice),
            (_, Choice::Set(_)) => Block::centred(slip.y + 3 + index, 26, 1),
            (Screen::Levels(_), _) => Block::centred(foot, PITCH - 1, 1),
            _ => {
                let left = (WIDTH - buttons.len() as i32 * PITCH + 1) / 2;
                Block::new(left + index * PITCH, foot, PITCH - 1, 1)
            }
        };
        button(sheet, block, &words::face(it.choice, game, frame.input()), index as usize == focus);
        sheet.point_at(block, it.area.centre());
    }
}

fn slip_of(screen: Screen, game: &MobyDick) -> Block {
    match screen {
        Screen::Title | Screen::Play => Block::centred(9, 64, 9),
        Screen::End => {
            // In the half of the sea that the whale is not in.
            let is_north = game.menu_layout().whale_is_north;
            Block::centred(if is_north { 14 } else { 3 }, 64, 7)
        }
        Screen::Name => Block::centred(7, 44, 10),
        Screen::BestTimes => Block::centred(4, 64, 16),
        Screen::Settings => settings::SLIP,
        Screen::Rebind(_) => Block::centred(9, 50, 6),
        Screen::Levels(worker) => Block::centred(6, 34, 6 + worker.levels().len() as i32),
        Screen::Confirm(_) => Block::centred(8, 60, 9),
    }
}

fn button(sheet: &mut Sheet, Block { x, y, width, .. }: Block, face: &Face, has_focus: bool) {
    let style = if face.is_warning { RED } else { PLAIN }.on(PAPER);
    let style = if has_focus { style.reverse() } else { style };
    let Some(value) = &face.value else {
        sheet.text(&format!("[{:^1$}]", face.label, width as usize - 2), x, y, style);
        return;
    };
    sheet.text(&format!(" {:1$}", face.label, width as usize - 1), x, y, style);
    let room = width - 3 - Grid::text_width(&face.label).max(12);
    // A list of bindings gives up its last ones whole. Those are the gamepad's.
    let mut value = value.as_str();
    while let (true, Some((first, _))) = (Grid::text_width(value) > room, value.rsplit_once(" · "))
    {
        value = first;
    }
    sheet.right(&shorten(value, room), x + width - 1, y, style);
}

/// The terminal's own cursor follows the text, since an input method composes there.
fn name(sheet: &mut Sheet, field: &NameField, y: i32) {
    let (text, style) = if field.text.is_empty() {
        (NameField::NOBODY, FADED)
    } else {
        (&*field.text, PLAIN.bold())
    };
    let end = sheet.centred(text, y, style);
    sheet.show_cursor(if field.text.is_empty() { end - Grid::text_width(text) } else { end }, y);
    sheet.centred(&"─".repeat(34), y + 1, FADED);
}

fn best_times(sheet: &mut Sheet, slip: Block, game: &MobyDick) {
    for (place, y) in (0..BestTimes::PLACES).zip(slip.y + 3..) {
        let style = if game.menus.signed == Some(place) { RED.bold() } else { PLAIN };
        sheet.right(&(place + 1).to_string(), slip.x + 5, y, FADED);
        if let Some(win) = game.best_times().entries().get(place) {
            let time = format!("{:.2} s", f64::from(win.milliseconds) / 1000.0);
            sheet.text(&shorten(&win.name, 32), slip.x + 7, y, style);
            sheet.right(&format!("{} moves", win.moves), slip.x + 50, y, FADED);
            sheet.right(&time, slip.x + 60, y, style);
        }
    }
}
