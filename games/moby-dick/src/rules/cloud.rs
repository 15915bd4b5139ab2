//! The cloud's course: across one random row after another.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{GameInstant, Random};

use super::{COLUMNS, Cell, Motion, ROWS};

/// The rain cloud, which crosses the sea from east to west and wipes out the wake.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cloud(Motion);

impl Cloud {
    /// How long it takes to move by one cell.
    pub const STEP: Duration = Duration::from_millis(250);
    /// How many cells of its row it covers.
    pub const WIDTH: i32 = 2;

    /// A cloud just off the chart's eastern edge.
    pub(crate) fn spawn(now: GameInstant, random: &mut Random) -> Self {
        Self(Motion::at_rest(Cell::new(COLUMNS, random.range(0..ROWS)), now))
    }

    /// The position and last move of its western end.
    pub fn motion(&self) -> Motion {
        self.0
    }

    /// The cells of the chart that lie under it.
    pub fn covered_cells(self) -> impl Iterator<Item = Cell> {
        let Cell { column, row } = self.0.cell;
        (column..column + Self::WIDTH).map(move |at| Cell::new(at, row)).filter(|c| c.is_on_chart())
    }

    pub(crate) fn drift(&mut self, to: Cell, now: GameInstant) {
        if to.column == COLUMNS {
            self.0 = Motion::at_rest(to, now);
        } else {
            self.0.move_to(to, now);
        }
    }
}

/// Where a cloud will go. It has random numbers of its own, so any thread can follow it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Course {
    cell: Cell,
    random: Random,
}

impl Course {
    /// The course of a cloud whose western end is in `cell`.
    pub fn new(cell: Cell, seed: u64) -> Self {
        Self { cell, random: Random::new(seed) }
    }

    /// Where it has come to.
    pub fn cell(&self) -> Cell {
        self.cell
    }

    /// Goes one cell to the west, or from beyond that edge to the start of a new row.
    pub fn step(&mut self) -> Cell {
        self.cell = if self.cell.column <= -Cloud::WIDTH {
            Cell::new(COLUMNS, self.random.range(0..ROWS))
        } else {
            Cell::new(self.cell.column - 1, self.cell.row)
        };
        self.cell
    }
}
