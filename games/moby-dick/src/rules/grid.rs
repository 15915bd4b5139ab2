//! The sea's geometry: cells, headings, and a value for each cell.

use std::ops::{Add, Index, IndexMut};

use serde::{Deserialize, Serialize};
use tickwell::GameInstant;

use crate::checksum::Checksum;

/// The chart's width, in cells.
pub const COLUMNS: i32 = 18;
/// The chart's height, in cells.
pub const ROWS: i32 = 10;

/// A square of sea, which may lie off the chart.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell {
    /// From 0 in the west.
    pub column: i32,
    /// From 0 in the north.
    pub row: i32,
}

impl Cell {
    /// The cell in this column and row.
    pub const fn new(column: i32, row: i32) -> Self {
        Self { column, row }
    }

    /// Every cell of the chart, in reading order.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| Self::new(column, row)))
    }

    /// Whether the ship and the whale can be here.
    pub fn is_on_chart(self) -> bool {
        (0..COLUMNS).contains(&self.column) && (0..ROWS).contains(&self.row)
    }

    /// Whether it lies on the chart, or as little beyond it as the cloud goes.
    pub(crate) fn is_near_chart(self) -> bool {
        self.moves_to(self.nearest_on_chart()) <= 2
    }

    /// The cells of the chart that are one move away.
    pub fn neighbours(self) -> impl Iterator<Item = Self> {
        Heading::ALL.into_iter().map(move |to| self + to).filter(|cell| cell.is_on_chart())
    }

    /// The fewest moves that lead to `other`.
    pub fn moves_to(self, other: Self) -> u32 {
        self.column.abs_diff(other.column).max(self.row.abs_diff(other.row))
    }

    /// The first move on the way to `other`, unless that is here.
    pub fn heading_to(self, other: Self) -> Option<Heading> {
        Heading::new(other.column - self.column, other.row - self.row)
    }

    pub(super) fn nearest_on_chart(self) -> Self {
        Self::new(self.column.clamp(0, COLUMNS - 1), self.row.clamp(0, ROWS - 1))
    }
}

impl Add<Heading> for Cell {
    type Output = Self;
    fn add(self, heading: Heading) -> Self {
        Self::new(self.column + heading.east, self.row + heading.south)
    }
}

/// One of the eight ways to move by one cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Heading {
    east: i32,
    south: i32,
}

impl Heading {
    /// Clockwise from north.
    pub const ALL: [Self; 8] = [
        Self { east: 0, south: -1 },
        Self { east: 1, south: -1 },
        Self { east: 1, south: 0 },
        Self { east: 1, south: 1 },
        Self { east: 0, south: 1 },
        Self { east: -1, south: 1 },
        Self { east: -1, south: 0 },
        Self { east: -1, south: -1 },
    ];

    /// The heading with these signs, unless both are zero.
    pub fn new(east: i32, south: i32) -> Option<Self> {
        (east != 0 || south != 0).then_some(Self { east: east.signum(), south: south.signum() })
    }

    /// 1 to the east, −1 to the west, or 0.
    pub fn east(self) -> i32 {
        self.east
    }

    /// 1 to the south, −1 to the north, or 0.
    pub fn south(self) -> i32 {
        self.south
    }
}

/// Where something is, and its last move, so that it can be drawn on the way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Motion {
    /// Where it is, as far as the rules go.
    pub cell: Cell,
    /// Where it was before.
    pub from: Cell,
    /// When it moved, or was placed.
    pub since: GameInstant,
    /// Whether its last move east or west was to the west.
    pub faces_west: bool,
}

impl Motion {
    pub(super) fn at_rest(cell: Cell, now: GameInstant) -> Self {
        Self { cell, from: cell, since: now, faces_west: false }
    }

    pub(super) fn move_to(&mut self, cell: Cell, now: GameInstant) {
        if cell.column != self.cell.column {
            self.faces_west = cell.column < self.cell.column;
        }
        self.from = self.cell;
        self.cell = cell;
        self.since = now;
    }

    pub(super) fn add_to(&self, sum: &mut Checksum) {
        sum.add_pair(self.cell.column, self.cell.row);
        sum.add_moment(self.since);
    }
}

/// A value for each cell. Indexing panics for a cell that is off the chart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellMap<T>([[T; COLUMNS as usize]; ROWS as usize]);

impl<T: Copy> CellMap<T> {
    /// The same value everywhere.
    pub fn filled(value: T) -> Self {
        Self([[value; COLUMNS as usize]; ROWS as usize])
    }
}

impl<T> Index<Cell> for CellMap<T> {
    type Output = T;
    fn index(&self, cell: Cell) -> &T {
        &self.0[cell.row as usize][cell.column as usize]
    }
}

impl<T> IndexMut<Cell> for CellMap<T> {
    fn index_mut(&mut self, cell: Cell) -> &mut T {
        &mut self.0[cell.row as usize][cell.column as usize]
    }
}
