//! Where things lie on the canvas. Drawing and the mouse's hit tests both use it.

use tickwell::Vec2;

use crate::rules::{COLUMNS, Cell, ROWS};

/// The canvas's logical width.
pub const WIDTH: f32 = 960.0;
/// The canvas's logical height.
pub const HEIGHT: f32 = 640.0;

pub const CELL: f32 = 48.0;
pub const SEA_WIDTH: f32 = COLUMNS as f32 * CELL;
pub const SEA_HEIGHT: f32 = ROWS as f32 * CELL;
pub const LEFT: f32 = (WIDTH - SEA_WIDTH) / 2.0;
pub const RIGHT: f32 = LEFT + SEA_WIDTH;
pub const TOP: f32 = 92.0;
pub const BOTTOM: f32 = TOP + SEA_HEIGHT;

/// A cell's top left corner.
pub fn corner(cell: Cell) -> Vec2 {
    Vec2::new(LEFT + cell.column as f32 * CELL, TOP + cell.row as f32 * CELL)
}

/// A cell's middle.
pub fn centre(cell: Cell) -> Vec2 {
    corner(cell) + Vec2::new(CELL / 2.0, CELL / 2.0)
}

/// The cell at a point of the canvas, which may be off the chart.
pub fn cell_at(x: f32, y: f32) -> Cell {
    Cell::new(((x - LEFT) / CELL).floor() as i32, ((y - TOP) / CELL).floor() as i32)
}

/// The middle of the line on which a name is typed.
pub const NAME_LINE: Vec2 = Vec2::new(WIDTH / 2.0, 328.0);

/// A rectangle of the canvas.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    /// The top left corner.
    pub at: Vec2,
    /// The width and the height.
    pub size: Vec2,
}

impl Area {
    pub(crate) const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { at: Vec2::new(x, y), size: Vec2::new(width, height) }
    }

    /// An area that is centred horizontally.
    pub(crate) const fn centred(y: f32, width: f32, height: f32) -> Self {
        Self::new((WIDTH - width) / 2.0, y, width, height)
    }

    /// Its middle.
    pub fn centre(self) -> Vec2 {
        self.at + self.size * 0.5
    }

    pub(crate) fn contains(self, point: Vec2) -> bool {
        let Vec2 { x, y } = point - self.at;
        (0.0..self.size.x).contains(&x) && (0.0..self.size.y).contains(&y)
    }
}
