//! The cloud's course: across one random row after another.

use std::time::Duration;

use tickwell::{GameInstant, Random};

use super::{COLUMNS, Cell, ROWS, Track};

/// A squall that blows from the east.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cloud(Track);

impl Cloud {
    /// How long it takes over one cell.
    pub const STEP: Duration = Duration::from_millis(250);
    /// How many cells of its row it covers.
    pub const WIDTH: i32 = 2;

    /// A cloud just off the chart's eastern edge.
    pub(super) fn gather(now: GameInstant, random: &mut Random) -> Self {
        Self(Track::at_rest(Cell::new(COLUMNS, random.range(0..ROWS)), now))
    }

    /// The course of its western end.
    pub fn track(&self) -> Track {
        self.0
    }

    /// The cells of the chart that lie under it.
    pub fn shadow(self) -> impl Iterator<Item = Cell> {
        let Cell { column, row } = self.0.cell;
        (column..column + Self::WIDTH).map(move |at| Cell::new(at, row)).filter(|c| c.is_on_chart())
    }

    pub(super) fn drift(&mut self, now: GameInstant, random: &mut Random) {
        let Cell { column, row } = self.0.cell;
        if column <= -Self::WIDTH {
            *self = Self::gather(now, random);
        } else {
            self.0.move_to(Cell::new(column - 1, row), now);
        }
    }
}
