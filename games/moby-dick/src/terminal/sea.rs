//! Draws the sea and what is on it. Each thing has a shape of its own, so none depends on colour.

use tickwell_terminal::{Color, Style};

use super::sheet::{BRASS, Block, FOAM, INK, SEA, Sheet, WAKE};
use crate::layout::centre;
use crate::rules::{COLUMNS, Cell, ROWS, Track, Voyage};
use crate::{MobyDick, Screen};

/// Four columns by two rows look about square.
pub const WATER: Block = Block::centred(2, 4 * COLUMNS, 2 * ROWS);

type Art = [&'static str; 2];

/// Facing east, and facing west.
const SHIP: [Art; 2] = [[r" |\ ", r"\__/"], [r" /| ", r"\__/"]];
const WHALE: [Art; 2] = [["", ">=o)"], ["", "(o=<"]];
const SPOUT: [Art; 2] = [[r" \|/", ""], [r"\|/ ", ""]];
const RIPPLES: Art = ["~ ~ ", " ~ ~"];
const CLOUD: Art = ["####", "' ' "];
const BUOY: Art = [" P  ", " o  "];

pub fn draw(sheet: &mut Sheet, game: &MobyDick) {
    sheet.fill(WATER, SEA);
    for cell in Cell::all() {
        figure(sheet, cell, ["", " ."], Style::new().color(WAKE));
        sheet.point_at(block(cell), centre(cell));
    }
    match (&game.menus.trial, game.voyage()) {
        // It keeps to the strip of sea that the settings leave free.
        (Some(trial), _) => {
            trial.cloud.shadow().for_each(|it| cloud(sheet, Cell::new(it.column, 0)))
        }
        (None, Some(voyage)) => {
            let buoy = game.helm.destination().filter(|_| game.screen() == Screen::Play);
            hunt(sheet, voyage, buoy);
        }
        (None, None) => {
            ship(sheet, Cell::new(7, 1), false);
            whale(sheet, Cell::new(10, 1), false, true);
            (4..7).for_each(|column| wake(sheet, Cell::new(column, 1)));
        }
    }
}

fn hunt(sheet: &mut Sheet, voyage: &Voyage, buoy: Option<Cell>) {
    Cell::all().filter(|&cell| voyage.is_marked(cell)).for_each(|cell| wake(sheet, cell));
    voyage.cloud().shadow().for_each(|cell| cloud(sheet, cell));
    if let Some(cell) = buoy {
        figure(sheet, cell, BUOY, Style::new().color(BRASS));
    }
    ship(sheet, voyage.ship().cell, voyage.ship().faces_west);
    // Over the ship's hull where they share a cell, so that both are seen.
    let (Track { cell, faces_west, .. }, is_over) = (voyage.whale(), voyage.outcome().is_some());
    if is_over || voyage.shows_whale_in(cell) {
        let is_spouting = voyage.is_blowing() && !is_over && cell != voyage.ship().cell;
        whale(sheet, cell, faces_west, is_spouting);
    }
}

fn wake(sheet: &mut Sheet, cell: Cell) {
    figure(sheet, cell, RIPPLES, Style::new().color(FOAM).on(WAKE));
}

fn cloud(sheet: &mut Sheet, cell: Cell) {
    figure(sheet, cell, CLOUD, Style::new().color(Color::hex(0xb8c0c8)));
}

fn ship(sheet: &mut Sheet, cell: Cell, faces_west: bool) {
    let [sail, hull] = SHIP[usize::from(faces_west)];
    figure(sheet, cell, [sail, ""], Style::new().color(Color::WHITE).bold());
    figure(sheet, cell, ["", hull], Style::new().color(BRASS).on(INK).bold().reverse());
}

fn whale(sheet: &mut Sheet, cell: Cell, faces_west: bool, is_spouting: bool) {
    let (side, white) = (usize::from(faces_west), Style::new().color(Color::WHITE).bold());
    figure(sheet, cell, WHALE[side], white.on(INK).reverse());
    if is_spouting {
        figure(sheet, cell, SPOUT[side], white);
    }
}

fn figure(sheet: &mut Sheet, cell: Cell, art: Art, style: Style) {
    let Block { x, y, .. } = block(cell);
    art.into_iter().zip(y..).for_each(|(line, y)| _ = sheet.text(line, x, y, style));
}

fn block(cell: Cell) -> Block {
    Block::new(WATER.x + 4 * cell.column, WATER.y + 2 * cell.row, 4, 2)
}
