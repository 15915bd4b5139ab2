//! A check that an earlier save still loads.

use core::time::Duration;

use super::Harness;
use crate::failure::Failure;
use crate::replay::Door;
use crate::settings::Settings;
use crate::time::Clock;
use crate::world::Game;

/// Starts the game, loads a save that an earlier build has written, and plays on for a second with no
/// input. It gives back the game as it then is, or else why the save was refused or the game failed.
///
/// `tickwell::check_saves` does this for each file in a folder.
pub fn check_save<G: Game>(game: G, save: &[u8]) -> Result<G, Failure> {
    let mut play = Harness::with_door(Door::new(), game, Settings::new())?;
    play.frame_by(play.clock.now());
    play.running.load_from_outside(save)?;
    let end = play.clock.now() + Duration::from_secs(1);
    while play.frame_by(end).is_some() {}
    let finished = play.running.finish();
    finished.failure.map_or(Ok(finished.game), Err)
}
