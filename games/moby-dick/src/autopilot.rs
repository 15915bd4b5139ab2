//! A captain that hunts by what a player sees: it keeps the odds of the whale being in each cell.

use tickwell::Progress;

use crate::rules::{Cell, Chart, Lookout, WHALE_STEP};

/// What the odds of all cells add up to. They are whole numbers, so every platform steers alike.
const CERTAIN: u64 = 1 << 24;

/// Steers one voyage.
#[derive(Clone, Debug)]
pub struct Autopilot {
    odds: Chart<u64>,
    /// How many of the whale's moves the odds allow for.
    whale_moves: u128,
}

impl Default for Autopilot {
    fn default() -> Self {
        Self { odds: Chart::filled(1), whale_moves: 0 }
    }
}

impl Autopilot {
    /// Does one slice of planning, a few passes over the chart at most. Call it with the same
    /// `lookout` until it gives the cell to sail to.
    pub fn think(&mut self, lookout: Lookout) -> Progress<Cell> {
        let whale_moves = lookout.elapsed.as_nanos() / WHALE_STEP.as_nanos();
        if self.whale_moves < whale_moves {
            self.whale_moves += 1;
            self.spread();
            return Progress::More(1.0 / (2 + whale_moves - self.whale_moves) as f32);
        }
        self.reckon(lookout);
        Progress::Done(self.choose(lookout).unwrap_or(lookout.ship))
    }

    /// Of the moves that close in fastest, the one that searches the likeliest water.
    fn choose(&self, lookout: Lookout) -> Option<Cell> {
        let target = self.target(lookout.ship)?;
        lookout.ship.neighbours().min_by_key(|&cell| {
            (cell.moves_to(target), lookout.wake[cell].is_some(), CERTAIN - self.odds[cell])
        })
    }

    fn reckon(&mut self, lookout: Lookout) {
        // No cell that could hide the whale is ever ruled out, so a wrong guess is not for ever.
        for cell in Cell::all() {
            self.odds[cell] = match lookout.whale {
                Some(whale) => u64::from(cell == whale),
                None if lookout.wake[cell].is_some() => 0,
                None => self.odds[cell].max(1),
            };
        }
        let total = Cell::all().map(|cell| self.odds[cell]).sum::<u64>().max(1);
        Cell::all().for_each(|cell| self.odds[cell] = self.odds[cell] * CERTAIN / total);
    }

    /// Allows for one move of the whale.
    fn spread(&mut self) {
        let before = std::mem::replace(&mut self.odds, Chart::filled(0));
        for cell in Cell::all() {
            let share = before[cell] / cell.neighbours().count() as u64;
            cell.neighbours().for_each(|next| self.odds[next] += share);
        }
    }

    /// The cell with the best odds for the sailing that it takes. The ship's own is never it: a
    /// whale under the keel is caught by leaving and coming back.
    fn target(&self, ship: Cell) -> Option<Cell> {
        Cell::all().filter(|&cell| cell != ship).max_by_key(|&cell| {
            let moves = u64::from(ship.moves_to(cell));
            (self.odds[cell] / (moves + 2), u64::MAX - moves)
        })
    }
}
