//! Writes a game's state as text, for `--dump-state`.

use std::path::Path;

use tickwell_core::Game;
use tickwell_core::host::Loop;

use super::{check_output, write_output};
use crate::{Error, Result};

const START: &str = "# tick ";

/// Refuses a file that is there, unless it is a dump.
pub(super) fn check(path: &Path) -> Result<()> {
    check_output(path, "dump of a state", |start| {
        let text = String::from_utf8_lossy(start);
        let tick = text.lines().next().and_then(|line| line.strip_prefix(START));
        tick.is_some_and(|it| it.parse::<u64>().is_ok())
    })
}

/// Writes the number of the last tick in a line of its own, and then the game's fields.
pub(super) fn write<G: Game>(path: &Path, game: &mut Loop<G>) -> Result<()> {
    let why = "the game's state cannot be written: it has declared no `Game::STATE`";
    let fields = game.fields().ok_or_else(|| Error::Game(why.into()))?;
    let tick = game.playback().map_or(game.report().ticks, |playback| playback.tick);
    // The run itself may have made a file of this name.
    check(path)?;
    write_output(path, format!("{START}{tick}\n{fields}"))
}
