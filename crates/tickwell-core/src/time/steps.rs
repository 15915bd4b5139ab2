//! Cuts game time into ticks.

use core::time::Duration;

use super::{GameInstant, Grid, Rate, nanos};

/// One tick's place in game time: it covers `start..end`, and is due once `end` has come.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Span {
    pub number: u64,
    pub start: GameInstant,
    pub end: GameInstant,
    pub rate: Rate,
}

#[derive(Clone, Debug)]
pub(crate) struct Steps {
    /// The grid's current point is the end of the last tick.
    grid: Grid<GameInstant>,
    count: u64,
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

    /// Ticks taken so far, which is the number of the last one.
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

    #[inline]
    pub fn take(&mut self) -> Span {
        let start = self.grid.point();
        self.grid.step();
        self.count += 1;
        Span { number: self.count, start, end: self.grid.point(), rate: self.rate() }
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
