//! The part of the terminal that the game draws on, and its colours.

use tickwell::Vec2;
use tickwell_terminal::{Color, Grid, Style};
use unicode_segmentation::UnicodeSegmentation;

/// The columns that the game needs.
pub const COLUMNS: u16 = 80;
/// The rows that the game needs.
pub const ROWS: u16 = 24;
pub const WIDTH: i32 = COLUMNS as i32;

// These are brighter than the window's colours, so that they stay distinct on terminals with 256 or
// 16 colours.
pub const PAPER: Color = Color::hex(0xe9d9b0);
pub const INK: Color = Color::hex(0x33261c);
pub const FADED_INK: Color = Color::hex(0x5f5548);
pub const RED_INK: Color = Color::hex(0xa8221a);
pub const SEA: Color = Color::hex(0x064a7c);
pub const WAKE: Color = Color::hex(0x1f98a8);
pub const FOAM: Color = Color::hex(0xc9f2ee);
pub const BRASS: Color = Color::hex(0xf5d060);

pub const PLAIN: Style = Style::new().color(INK);
pub const FADED: Style = Style::new().color(FADED_INK);
pub const RED: Style = Style::new().color(RED_INK);

/// A rectangle of the view, in columns and rows.
#[derive(Clone, Copy)]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

impl Rect {
    pub const fn new(x: i32, y: i32, width: i32, height: i32) -> Self {
        Self { x, y, width, height }
    }

    /// A rectangle that is centred horizontally.
    pub const fn centred(y: i32, width: i32, height: i32) -> Self {
        Self::new((WIDTH - width) / 2, y, width, height)
    }
}

/// The game's 80 by 24 cells, centred in a terminal that may be larger.
pub struct View<'a> {
    grid: &'a mut Grid,
    left: i32,
    top: i32,
}

impl<'a> View<'a> {
    pub fn centred_in(grid: &'a mut Grid) -> Self {
        let left = (grid.width() - WIDTH) / 2;
        let top = (grid.height() - i32::from(ROWS)) / 2;
        let mut view = Self { grid, left, top };
        view.fill(Rect::centred(0, WIDTH, ROWS.into()), PAPER);
        view.clear_pointer_map();
        view
    }

    pub fn fill(&mut self, rect: Rect, color: Color) {
        self.grid.fill(self.left + rect.x, self.top + rect.y, rect.width, rect.height, color);
    }

    /// Returns the column after the text.
    pub fn text(&mut self, text: &str, x: i32, y: i32, style: Style) -> i32 {
        self.grid.text(text, self.left + x, self.top + y, style) - self.left
    }

    pub fn centred(&mut self, text: &str, y: i32, style: Style) -> i32 {
        let text = shorten(text, WIDTH - 2);
        self.text(&text, (WIDTH - Grid::text_width(&text)) / 2, y, style)
    }

    /// The text ends just before column `end`.
    pub fn right(&mut self, text: &str, end: i32, y: i32, style: Style) {
        self.text(text, end - Grid::text_width(text), y, style);
    }

    /// Blanks a rectangle, and draws a border around it.
    pub fn frame(&mut self, rect: Rect) {
        let Rect { x, y, width, height } = rect;
        self.fill(rect, PAPER);
        let rule = "─".repeat(width as usize - 2);
        self.text(&format!("┌{rule}┐"), x, y, PLAIN);
        self.text(&format!("└{rule}┘"), x, y + height - 1, PLAIN);
        for y in y + 1..y + height - 1 {
            self.text("│", x, y, PLAIN);
            self.text("│", x + width - 1, y, PLAIN);
        }
    }

    pub fn show_cursor(&mut self, x: i32, y: i32) {
        self.grid.show_cursor(self.left + x, self.top + y);
    }

    /// Menus and steering test the pointer against the window's layout. This makes a pointer over
    /// `rect` count as being at `place` on that canvas.
    pub fn map_pointer(&mut self, Rect { x, y, width, height }: Rect, place: Vec2) {
        self.grid.map_pointer(self.left + x, self.top + y, width, height, place);
    }

    pub fn clear_pointer_map(&mut self) {
        self.grid.map_pointer(0, 0, i32::MAX, i32::MAX, Vec2::ZERO);
    }
}

/// As much of `text` as fits into `width`, with an ellipsis if that is not all.
pub fn shorten(text: &str, width: i32) -> String {
    if Grid::text_width(text) <= width {
        return text.to_owned();
    }
    let mut room = width - 1;
    let fits = |letter: &&str| {
        room -= Grid::text_width(letter);
        room >= 0
    };
    text.graphemes(true).take_while(fits).chain(["…"]).collect()
}
