//! Plays in the terminal that the program was started from.

use std::sync::mpsc;

use moby_dick::MobyDick;
use moby_dick::terminal::{COLUMNS, ROWS};
use tickwell::{Failure, Host, LoopOptions};
use tickwell_terminal::Terminal;

use crate::host_setup::set_up;

pub fn is_available() -> bool {
    Terminal::is_available()
}

pub fn play(game: MobyDick, options: &LoopOptions) -> Result<(), Failure> {
    let host = set_up(Terminal::new().min_size(COLUMNS, ROWS), options);
    // Outcomes are printed afterwards, since the game has the screen until then.
    let (log, outcomes) = mpsc::channel();
    let game = game.with_cloud_thread(host.sender()).on_outcome(move |it| _ = log.send(it));
    let played = host.run(game);
    outcomes.try_iter().for_each(crate::print_line);
    Ok(played?)
}
