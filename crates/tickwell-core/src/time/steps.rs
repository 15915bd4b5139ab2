//! Cuts game time into ticks.

use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::{GameInstant, Grid, Rate, nanos};
use crate::saved::MAX_COUNT;

/// One tick's place in game time: it covers `start..end`, and is due once `end` has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub number: u64,
    pub start: GameInstant,
    pub end: GameInstant,
    pub rate: Rate,
}

/// A jump of game time. A moment at some distance after `from` moves to the same distance after `to`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Shift {
    pub from: GameInstant,
    pub to: GameInstant,
}

impl Shift {
    pub fn apply(self, moment: GameInstant) -> GameInstant {
        self.to + (moment - self.from)
    }

    pub fn then(self, next: Self) -> Self {
        Self { from: self.from + (next.from - self.to), to: next.apply(self.to) }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "SavedSteps", into = "SavedSteps")]
pub(crate) struct Steps {
    /// The grid's current point is the end of the last tick.
    grid: Grid<GameInstant>,
    count: u64,
}

/// This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
struct SavedSteps {
    rate: Rate,
    last_end: GameInstant,
    carry: u64,
    count: u64,
}

impl From<Steps> for SavedSteps {
    fn from(Steps { grid, count }: Steps) -> Self {
        Self { rate: grid.rate(), last_end: grid.point(), carry: grid.carry(), count }
    }
}

impl TryFrom<SavedSteps> for Steps {
    type Error = &'static str;

    fn try_from(saved: SavedSteps) -> Result<Self, Self::Error> {
        let SavedSteps { rate, last_end, carry, count } = saved;
        let grid = Grid::resume(last_end, rate, carry);
        let grid = grid.filter(|_| count.max(last_end.as_nanos()) < MAX_COUNT);
        grid.map(|grid| Self { grid, count }).ok_or("no game has such a time")
    }
}

impl Steps {
    pub fn new(rate: Rate) -> Self {
        Self { grid: Grid::new(GameInstant::ZERO, rate), count: 0 }
    }

    pub fn rate(&self) -> Rate {
        self.grid.rate()
    }

    /// Changes the length of the ticks after the last one taken.
    pub fn set_rate(&mut self, rate: Rate) {
        if rate != self.rate() {
            self.grid = Grid::new(self.grid.point(), rate);
        }
    }

    /// The number of the last tick that was taken.
    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn last_end(&self) -> GameInstant {
        self.grid.point()
    }

    pub fn next_end(&self) -> GameInstant {
        self.grid.next()
    }

    #[inline]
    pub fn is_due(&self, now: GameInstant) -> bool {
        self.last_end() < now && self.next_end() <= now
    }

    /// The tick that comes next.
    #[inline]
    pub fn peek(&self) -> Span {
        Span {
            number: self.count + 1,
            start: self.last_end(),
            end: self.next_end(),
            rate: self.rate(),
        }
    }

    #[inline]
    pub fn take(&mut self) -> Span {
        let span = self.peek();
        self.grid.step();
        self.count += 1;
        span
    }

    /// The end of the last whole tick at or before `moment`.
    pub fn floor(&self, moment: GameInstant) -> GameInstant {
        let mut grid = self.grid;
        grid.skip_to(moment);
        grid.point()
    }

    /// How far `moment` lies into its tick, and how far from that tick's end.
    #[inline]
    pub fn around(&self, moment: GameInstant) -> (Duration, Duration) {
        let mut grid = self.grid;
        grid.skip_to(moment);
        (moment - grid.point(), grid.next() - moment)
    }

    /// The end of the tick that comes `ticks` after the last one that is complete at `moment`.
    pub fn ahead_of(&self, moment: GameInstant, ticks: u32) -> GameInstant {
        let mut grid = self.grid;
        grid.skip_to(moment);
        grid.skip_to(grid.point() + self.rate().span_of(ticks.into()) + Duration::from_nanos(1));
        grid.point()
    }

    /// Forgets all the ticks that are owed but one, which then ends at `now`.
    pub fn skip_idle_ticks(&mut self, now: GameInstant) {
        if self.is_due(now) {
            self.grid = Grid::new(now - self.rate().period(), self.rate());
        }
    }

    /// How far `now` lies between the last tick's end and the next one's, from 0 to 1.
    #[inline]
    pub fn blend(&self, now: GameInstant) -> f32 {
        let length = nanos(self.next_end() - self.last_end()).max(1);
        (nanos(now - self.last_end()) as f32 / length as f32).min(1.0)
    }
}
