//! The search, on small games that each have one difficulty.

mod archives;
mod bugs;
mod finishing;
mod maze;
mod questions;

use std::path::PathBuf;
use std::time::Duration;

use tickwell_core::Game;
use tickwell_search::Search;

/// No test should take this long. They end by a find, or by a budget of ticks.
const LIMIT: Duration = Duration::from_secs(200);

fn ms(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn secs(count: u64) -> Duration {
    Duration::from_secs(count)
}

fn folder() -> PathBuf {
    let test = std::thread::current().name().unwrap().replace(':', "-");
    PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join("search").join(test)
}

fn empty_folder() -> PathBuf {
    let _ = std::fs::remove_dir_all(folder());
    folder()
}

/// It goes the same way every time.
fn search_of<G: Game>(new_game: impl FnMut() -> G + Send + 'static) -> Search<G> {
    Search::new(new_game).threads(1).folder(folder())
}
