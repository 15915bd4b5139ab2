//! Draws the sea and what is on it. Each thing has a shape of its own, so none depends on colour.

use tickwell_terminal::{Color, Style};

use super::view::{BRASS, FOAM, INK, Rect, SEA, View, WAKE};
use crate::layout::centre;
use crate::rules::{COLUMNS, Cell, Motion, ROWS, Voyage};
use crate::{MobyDick, Screen};

/// The sea. Each cell is four columns by two rows, which looks about square.
pub const WATER: Rect = Rect::centred(2, 4 * COLUMNS, 2 * ROWS);

type Art = [&'static str; 2];

/// Facing east, and facing west.
const SHIP: [Art; 2] = [[r" |\ ", r"\__/"], [r" /| ", r"\__/"]];
const WHALE: [Art; 2] = [["", ">=o)"], ["", "(o=<"]];
const SPOUT: [Art; 2] = [[r" \|/", ""], [r"\|/ ", ""]];
const RIPPLES: Art = ["~ ~ ", " ~ ~"];
const CLOUD: Art = ["####", "' ' "];
const MARKER: Art = [" P  ", " o  "];

pub fn draw(view: &mut View, game: &MobyDick) {
    view.fill(WATER, SEA);
    for cell in Cell::all() {
        sprite(view, cell, ["", " ."], Style::new().color(WAKE));
        view.map_pointer(rect(cell), centre(cell));
    }
    match (&game.menus.preview, game.voyage()) {
        // The cloud keeps to the strip of sea above the settings panel.
        (Some(preview), _) => {
            preview.cloud.covered_cells().for_each(|it| cloud(view, Cell::new(it.column, 0)))
        }
        (None, Some(voyage)) => {
            let destination = game.steering.destination().filter(|_| game.screen() == Screen::Play);
            hunt(view, voyage, destination);
        }
        (None, None) => {
            ship(view, Cell::new(7, 1), false);
            whale(view, Cell::new(10, 1), false, true);
            (4..7).for_each(|column| wake(view, Cell::new(column, 1)));
        }
    }
}

fn hunt(view: &mut View, voyage: &Voyage, destination: Option<Cell>) {
    Cell::all().filter(|&cell| voyage.is_marked(cell)).for_each(|cell| wake(view, cell));
    voyage.cloud().covered_cells().for_each(|cell| cloud(view, cell));
    if let Some(cell) = destination {
        sprite(view, cell, MARKER, Style::new().color(BRASS));
    }
    ship(view, voyage.ship().cell, voyage.ship().faces_west);
    // The whale is drawn after the ship. Where they share a cell it covers only the hull, so both
    // are seen.
    let Motion { cell, faces_west, .. } = voyage.whale();
    let is_over = voyage.outcome().is_some();
    if is_over || voyage.shows_whale_in(cell) {
        let is_spouting = voyage.is_blowing() && !is_over && cell != voyage.ship().cell;
        whale(view, cell, faces_west, is_spouting);
    }
}

fn wake(view: &mut View, cell: Cell) {
    sprite(view, cell, RIPPLES, Style::new().color(FOAM).on(WAKE));
}

fn cloud(view: &mut View, cell: Cell) {
    sprite(view, cell, CLOUD, Style::new().color(Color::hex(0xb8c0c8)));
}

fn ship(view: &mut View, cell: Cell, faces_west: bool) {
    let [sail, hull] = SHIP[usize::from(faces_west)];
    sprite(view, cell, [sail, ""], Style::new().color(Color::WHITE).bold());
    sprite(view, cell, ["", hull], Style::new().color(BRASS).on(INK).bold().reverse());
}

fn whale(view: &mut View, cell: Cell, faces_west: bool, is_spouting: bool) {
    let side = usize::from(faces_west);
    let white = Style::new().color(Color::WHITE).bold();
    sprite(view, cell, WHALE[side], white.on(INK).reverse());
    if is_spouting {
        sprite(view, cell, SPOUT[side], white);
    }
}

fn sprite(view: &mut View, cell: Cell, art: Art, style: Style) {
    let Rect { x, y, .. } = rect(cell);
    art.into_iter().zip(y..).for_each(|(line, y)| _ = view.text(line, x, y, style));
}

fn rect(cell: Cell) -> Rect {
    Rect::new(WATER.x + 4 * cell.column, WATER.y + 2 * cell.row, 4, 2)
}
