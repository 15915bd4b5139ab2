//! How much a search has played.

use std::fmt;
use std::time::Duration;

/// How much a [`Search`](crate::Search) has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The real time that it took.
    pub elapsed: Duration,
    /// How often it started a game, or went on from an earlier one.
    pub runs: u64,
    /// The ticks of all runs. A paused game counts as if it ticked.
    pub ticks: u64,
    /// How many cells it has reached.
    pub cells: u64,
    /// The most [progress](crate::Search::progress) that it saw.
    pub best_progress: Option<i64>,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, ticks, cells, .. } = self;
        let seconds = self.elapsed.as_secs_f64();
        write!(f, "{ticks} ticks in {runs} runs and {seconds:.1} s, reaching {cells} cells")?;
        self.best_progress.map_or(Ok(()), |best| write!(f, ", with progress up to {best}"))
    }
}
