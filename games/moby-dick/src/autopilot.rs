//! The computer player. It sees only what a player sees, and tracks the probability of the whale
//! being in each cell.

use tickwell::Progress;

use crate::rules::{Cell, CellMap, Observation, WHALE_STEP};

/// What the odds of all cells add up to. They are integers, so that every platform steers alike.
const CERTAIN: u64 = 1 << 24;

/// Steers one voyage.
#[derive(Clone, Debug)]
pub struct Autopilot {
    odds: CellMap<u64>,
    /// How many of the whale's moves the odds allow for.
    whale_moves: u128,
}

impl Default for Autopilot {
    fn default() -> Self {
        Self { odds: CellMap::filled(1), whale_moves: 0 }
    }
}

impl Autopilot {
    /// Does one slice of planning, a few passes over the chart at most. Call it with the same
    /// `observation` until it gives the cell to sail to.
    pub fn think(&mut self, observation: Observation) -> Progress<Cell> {
        let whale_moves = observation.elapsed.as_nanos() / WHALE_STEP.as_nanos();
        if self.whale_moves < whale_moves {
            self.whale_moves += 1;
            self.spread();
            return Progress::More(1.0 / (2 + whale_moves - self.whale_moves) as f32);
        }
        self.observe(observation);
        Progress::Done(self.choose(observation).unwrap_or(observation.ship))
    }

    /// Picks the move that gets closest to the target. Ties go to unmarked cells, and then to the
    /// best odds.
    fn choose(&self, observation: Observation) -> Option<Cell> {
        let target = self.target(observation.ship)?;
        observation.ship.neighbours().min_by_key(|&cell| {
            (cell.moves_to(target), observation.wake[cell].is_some(), CERTAIN - self.odds[cell])
        })
    }

    fn observe(&mut self, observation: Observation) {
        // Every cell that could hide the whale keeps some odds, so that a wrong guess can be
        // corrected.
        for cell in Cell::all() {
            self.odds[cell] = match observation.whale {
                Some(whale) => u64::from(cell == whale),
                None if observation.wake[cell].is_some() => 0,
                None => self.odds[cell].max(1),
            };
        }
        let total = Cell::all().map(|cell| self.odds[cell]).sum::<u64>().max(1);
        Cell::all().for_each(|cell| self.odds[cell] = self.odds[cell] * CERTAIN / total);
    }

    /// Spreads each cell's odds over its neighbours, to allow for one move of the whale.
    fn spread(&mut self) {
        let before = std::mem::replace(&mut self.odds, CellMap::filled(0));
        for cell in Cell::all() {
            let share = before[cell] / cell.neighbours().count() as u64;
            cell.neighbours().for_each(|next| self.odds[next] += share);
        }
    }

    /// The cell with the best odds for its distance. It is never the ship's own cell, because a
    /// whale there can be caught only by leaving and coming back.
    fn target(&self, ship: Cell) -> Option<Cell> {
        Cell::all().filter(|&cell| cell != ship).max_by_key(|&cell| {
            let moves = u64::from(ship.moves_to(cell));
            (self.odds[cell] / (moves + 2), u64::MAX - moves)
        })
    }
}
