//! How a voyage ended, and the line that says so.

use std::fmt;
use std::time::Duration;

/// The end of a voyage. It prints as one line that begins `Won` or `Lost`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// Whether the whale was caught.
    pub won: bool,
    /// The game time spent at sea.
    pub time: Duration,
    /// How many cells the ship sailed.
    pub moves: u32,
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = if self.won { "Won: caught the whale" } else { "Lost: the whale got away" };
        let plural = if self.moves == 1 { "" } else { "s" };
        write!(
            f,
            "{verdict} after {:.1} s and {} move{plural}",
            self.time.as_secs_f64(),
            self.moves
        )
    }
}
