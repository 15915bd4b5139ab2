//! The cells that a game draws on.

use std::fmt;
use std::ops::Range;

use tickwell::{Position, Vec2};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::{Color, Style};

/// The most columns or rows. A larger size reported by a terminal is clamped to this.
const MAX_SIDE: u16 = 1024;
/// The most UTF-8 bytes in a cell, which is enough for the emoji of a family of four. Accents
/// beyond this are dropped.
const MAX_CELL_BYTES: usize = 28;

/// A picture made of characters, as large as the terminal. It is blank at the start of each frame.
///
/// `x` counts columns from the left and `y` rows from the top, both from 0. What falls outside is
/// cut off. `Display` gives its text, a line for each row.
///
/// ```
/// use tickwell_terminal::{Grid, Style};
///
/// let mut grid = Grid::new(8, 1);
/// grid.text("白鯨\x1b[2J", 1, 0, Style::new());
/// assert_eq!(grid.to_string(), " 白鯨\u{fffd}[2\n");
/// ```
#[derive(Clone, Debug)]
pub struct Grid {
    pub(super) screen: Screen,
    /// For each cell, the canvas position that the game gave it with `map_pointer`.
    pointer_map: Vec<Option<Vec2>>,
}

/// The part of a grid that the terminal shows: the cells and the cursor.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Screen {
    pub width: u16,
    pub height: u16,
    pub cells: Vec<Cell>,
    pub cursor: Option<(u16, u16)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    bytes: [u8; MAX_CELL_BYTES],
    length: u8,
    /// 2 for a wide character, and 0 for the cell that its right half covers.
    pub width: u8,
    pub style: Style,
}

impl Grid {
    /// A blank grid of at most 1,024 by 1,024, for tests of drawing. The host makes its own.
    pub fn new(columns: u16, rows: u16) -> Self {
        let [width, height] = [columns, rows].map(|side| side.min(MAX_SIDE));
        let count = usize::from(width) * usize::from(height);
        let cells = vec![Cell::blank(None); count];
        Self {
            screen: Screen { width, height, cells, cursor: None },
            pointer_map: vec![None; count],
        }
    }

    /// How many columns there are.
    pub fn width(&self) -> i32 {
        self.screen.width.into()
    }

    /// How many rows there are.
    pub fn height(&self) -> i32 {
        self.screen.height.into()
    }

    /// Blanks every cell, with this background.
    pub fn clear(&mut self, background: Color) {
        self.screen.cells.fill(Cell::blank(Some(background)));
    }

    /// Blanks a rectangle, with this background.
    pub fn fill(&mut self, x: i32, y: i32, width: i32, height: i32, background: Color) {
        for index in self.rectangle(x, y, width, height) {
            self.split_wide(index);
            self.screen.cells[index] = Cell::blank(Some(background));
        }
    }

    /// Writes one line of text, and returns the column after its end.
    ///
    /// Any text is safe. A wide character takes two cells, accents stay with their letter, a control
    /// character (also a line break or a tab) shows as `�`, and what has no width is left out.
    pub fn text(&mut self, text: &str, mut x: i32, y: i32, style: Style) -> i32 {
        for cell in cells_of(text) {
            let last = x.saturating_add(i32::from(cell.width) - 1);
            if let (Some(left), Some(right)) = (self.index(x, y), self.index(last, y)) {
                self.split_wide(left);
                self.split_wide(right);
                let cells = &mut self.screen.cells;
                let background = style.background.or(cells[left].style.background);
                let style = Style { background, ..style };
                cells[right] = Cell { width: 0, length: 0, style, ..cell };
                cells[left] = Cell { style, ..cell };
            }
            x = last.saturating_add(1);
        }
        x
    }

    /// How many columns [`text`](Self::text) would take.
    pub fn text_width(text: &str) -> i32 {
        cells_of(text).fold(0, |sum, cell| sum.saturating_add(cell.width.into()))
    }

    /// Shows the terminal's cursor here for this frame. An input method composes at the cursor.
    pub fn show_cursor(&mut self, x: i32, y: i32) {
        self.screen.cursor = self.index(x, y).map(|_| (x as u16, y as u16));
    }

    /// Makes the pointer's [`canvas`](Position::canvas) position `place` while it is over this
    /// rectangle, so that a game which is also drawn in a window can keep one set of hit tests.
    ///
    /// Elsewhere that position is the middle of the cell, in columns and rows, as
    /// [`window`](Position::window) always is.
    pub fn map_pointer(&mut self, x: i32, y: i32, width: i32, height: i32, place: Vec2) {
        self.rectangle(x, y, width, height).for_each(|index| self.pointer_map[index] = Some(place));
    }

    pub(crate) fn locate(&self, x: i32, y: i32) -> Position {
        let window = Vec2::new(x as f32 + 0.5, y as f32 + 0.5);
        let place = self.index(x, y).and_then(|index| self.pointer_map[index]);
        Position { window, canvas: place.unwrap_or(window) }
    }

    pub(crate) fn reset(&mut self) {
        self.screen.cells.fill(Cell::blank(None));
        self.screen.cursor = None;
        self.pointer_map.fill(None);
    }

    fn index(&self, x: i32, y: i32) -> Option<usize> {
        let is_inside = (0..self.width()).contains(&x) && (0..self.height()).contains(&y);
        is_inside.then(|| (y * self.width() + x) as usize)
    }

    fn rectangle(
        &self,
        x: i32,
        y: i32,
        width: i32,
        height: i32,
    ) -> impl Iterator<Item = usize> + use<> {
        let within = |from: i32, length: i32, side: i32| -> Range<i32> {
            from.max(0)..from.saturating_add(length).min(side)
        };
        let columns = within(x, width, self.width());
        let pitch = self.width();
        within(y, height, self.height())
            .flat_map(move |y| columns.clone().map(move |x| (y * pitch + x) as usize))
    }

    /// Blanks both halves of a wide character that lies here, since no terminal can show one half.
    fn split_wide(&mut self, index: usize) {
        let left = match self.screen.cells[index].width {
            0 => index - 1,
            2 => index,
            _ => return,
        };
        let blank = Cell::blank(self.screen.cells[left].style.background);
        self.screen.cells[left..=left + 1].fill(blank);
    }
}

impl fmt::Display for Grid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.screen.rows().try_for_each(|row| {
            row.iter().try_for_each(|cell| f.write_str(cell.text()))?;
            f.write_str("\n")
        })
    }
}

impl Screen {
    pub fn rows(&self) -> impl Iterator<Item = &[Cell]> {
        self.cells.chunks(usize::from(self.width).max(1))
    }

    /// Copies without allocating, which the derived `clone_from` would not do.
    pub fn copy_from(&mut self, other: &Self) {
        self.width = other.width;
        self.height = other.height;
        self.cursor = other.cursor;
        self.cells.clone_from(&other.cells);
    }
}

impl Cell {
    pub fn blank(background: Option<Color>) -> Self {
        let mut bytes = [0; MAX_CELL_BYTES];
        bytes[0] = b' ';
        Self { bytes, length: 1, width: 1, style: Style { background, ..Style::new() } }
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.bytes[..self.length.into()]).unwrap_or_default()
    }
}

/// Splits text into cells and replaces control characters. All text passes through here, so none of
/// it can act as an escape sequence.
fn cells_of(text: &str) -> impl Iterator<Item = Cell> {
    let is_command = |it: char| it.is_control() || matches!(it, '\u{2028}' | '\u{2029}');
    text.graphemes(true).filter_map(move |cluster| {
        let cluster = if cluster.contains(is_command) { "\u{fffd}" } else { cluster };
        let cluster = &cluster[..cluster.floor_char_boundary(MAX_CELL_BYTES)];
        let length = cluster.len() as u8;
        let width = cluster.width().min(2) as u8;
        let mut bytes = [0; MAX_CELL_BYTES];
        bytes[..cluster.len()].copy_from_slice(cluster.as_bytes());
        (width > 0).then_some(Cell { bytes, length, width, style: Style::new() })
    })
}
