//! The search, for a game whose bugs are signals. It needs `fork`.

#[cfg(unix)]
mod forking;
#[cfg(unix)]
mod wire;
#[cfg(unix)]
mod workers;

use std::sync::Arc;
use std::time::Duration;

#[cfg(unix)]
pub use self::forking::run;
use crate::error::Result;
use crate::plan::Plan;
use crate::turn::Turn;

/// Searches for up to some time. It is told whether the game has a goal.
pub type Search = fn(Arc<Plan>, bool, Duration) -> Result<Role>;

/// What the process that asked for a search is to do next.
#[cfg_attr(not(unix), expect(dead_code))]
pub enum Role {
    Done,
    /// It is a copy, which takes the turns that the search sends it.
    Worker(Box<dyn Parent>),
}

/// The search, as a worker sees it.
pub trait Parent {
    /// Gives back the turn that has been taken, and waits for the next. The process ends with the search.
    fn trade(&mut self, turn: &mut Turn);

    /// The game has left its loop, which the search takes for its end.
    fn leave(&self) -> !;
}

#[cfg(not(unix))]
pub fn run(_: Arc<Plan>, _: bool, _: Duration) -> Result<Role> {
    let reason = "--search needs `fork`, which Windows lacks: search a Linux build of the game";
    Err(crate::error::Error::of(reason))
}
