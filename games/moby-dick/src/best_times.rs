//! The table of the quickest wins.

use std::time::Duration;

use serde::{Deserialize, Serialize};

/// One entry in the table.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BestTime {
    /// Who won.
    pub name: String,
    /// The game time that it took.
    pub milliseconds: u32,
    /// How many cells the ship sailed.
    pub moves: u32,
}

/// The quickest wins, best first. Of two equal times, the earlier stays ahead.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct BestTimes(Vec<BestTime>);

impl BestTimes {
    /// How many are kept.
    pub const PLACES: usize = 10;

    /// The table, best first.
    pub fn entries(&self) -> &[BestTime] {
        &self.0
    }

    /// The place, from 0, that a win in this time would take.
    pub fn place_for(&self, time: Duration) -> Option<usize> {
        let place = self.0.partition_point(|it| u128::from(it.milliseconds) <= time.as_millis());
        (place < Self::PLACES).then_some(place)
    }

    /// Adds a win if it is quick enough, and returns its place.
    pub fn enter(&mut self, win: BestTime) -> Option<usize> {
        let place = self.place_for(Duration::from_millis(win.milliseconds.into()))?;
        self.0.insert(place, win);
        self.0.truncate(Self::PLACES);
        Some(place)
    }
}
