//! Saves: a snapshot as bytes, which another run of the game can load.

mod error;
mod format;

use alloc::vec::Vec;

pub use self::error::SaveError;
use self::format::{ClosureName, Contents, Label};
use crate::failure::Failure;
use crate::world::{Context, Extent, SnapshotError};

/// Saves as bytes, to keep wherever you like. For files there is `tickwell::SaveFile`.
impl<G> Context<G> {
    /// Makes a save of the game's `state`, in whatever format you have encoded it, and of all that a
    /// [snapshot](Self::snapshot) holds of the loop. `version` is the game's own number for that format.
    ///
    /// It is refused where a snapshot is, and if a timer or a frame task has a closure that the start
    /// hook has neither started nor [declared](Self::declare).
    pub fn make_save(&self, version: u32, state: &[u8]) -> Result<Vec<u8>, SaveError> {
        self.expect_no_tick()?;
        let moment = self.moment(Extent::TicksAndFrames)?.rename_closures(|id| {
            let namesakes = || self.closures.started_with_name(id.name);
            let nth = namesakes().position(|it| it == id).ok_or(SaveError::Undeclared(id.name))?;
            Ok::<_, SaveError>(ClosureName {
                task: id.name.into(),
                nth,
                among: namesakes().count(),
            })
        })?;
        let label = Label { game: self.game_name.clone(), version };
        Ok(Contents { label, moment, state }.to_bytes())
    }

    /// Goes to a save as [`restore`](Self::restore) goes to a snapshot, and returns what `decode`
    /// makes of its state. That is given the save's version, which is `newest_version` at most.
    ///
    /// A save that is damaged, another game's or newer is an error, and changes nothing. For the run
    /// to replay, the bytes must have come through [`recorded`](Self::recorded) or a message.
    pub fn load_save<T, E: Into<Failure>>(
        &mut self,
        save: &[u8],
        newest_version: u32,
        decode: impl FnOnce(u32, &[u8]) -> Result<T, E>,
    ) -> Result<T, SaveError> {
        self.expect_no_tick()?;
        let Contents { label, moment, state } = Contents::from_bytes(save)?;
        if label.game != self.game_name {
            return Err(SaveError::OtherGame(label.game));
        }
        if label.version > newest_version {
            return Err(SaveError::Newer);
        }
        let moment = moment.rename_closures(|ClosureName { task, nth, among }| {
            let namesakes = || self.closures.started_with_name(&task);
            let id = namesakes().nth(nth).filter(|_| namesakes().count() == among);
            id.ok_or(SnapshotError::UnknownTask(task))
        })?;
        let state = decode(label.version, state).map_err(|error| SaveError::State(error.into()))?;
        self.jump_to(moment)?;
        Ok(state)
    }
}
