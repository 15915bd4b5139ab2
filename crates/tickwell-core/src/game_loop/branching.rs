//! Lets a search for bugs go on from one moment of a recorded run in many ways.

use super::Loop;
use super::source::Source;
use crate::failure::Failure;
use crate::replay::{Door, Encoder, FrameRecord, Recorder};
use crate::settings::Settings;
use crate::time::Clock;
use crate::world::{Game, WorldCopy};

/// A moment between two frames of a run that is being recorded.
pub(crate) struct Branch<G> {
    /// `None` if it could not be copied, and must be played to again.
    world: Option<WorldCopy<G>>,

    place: (Encoder, FrameRecord),
}

impl<G: Game> Branch<G> {
    /// The record that would end the recording here.
    pub fn last_record(&self) -> alloc::vec::Vec<u8> {
        let (mut encoder, record) = self.place.clone();
        encoder.close(&record);
        encoder.end(crate::replay::End::Excerpt).to_vec()
    }

    /// A live loop that goes on from here, with nothing held. `begin` must give a loop of a new game.
    /// If it is told to, that must have played the recording up to here.
    pub fn go_on(
        &self,
        clock: impl Clock + 'static,
        settings: Settings,
        recorder: impl Recorder + 'static,
        begin: impl FnOnce(bool) -> Result<Loop<G>, Failure>,
    ) -> Result<Loop<G>, Failure> {
        let Loop { mut world, mut jobs, .. } = begin(self.world.is_none())?;
        if let Some(copy) = &self.world {
            world.go_to_copy(copy)?;
            jobs.forget_all();
        }
        world.cx.closures.forget_accounts();
        let door = Door::after(self.place.clone(), recorder);
        let mut game =
            Loop::with_world(world, door, Source::Live(Default::default()), clock, settings);
        game.jobs = jobs;
        game.go_live();
        game.omit_checksums();
        Ok(game)
    }
}

impl<G: Game> Loop<G> {
    /// The present moment, if the run is being recorded.
    pub(crate) fn branch(&mut self) -> Option<Branch<G>> {
        Some(Branch { place: self.door.place()?, world: self.world.copy(true) })
    }

    /// A recording of a bug must still replay once that is mended.
    pub(crate) fn omit_checksums(&mut self) {
        self.door.skips_checksums = true;
    }

    /// How many of the recording's frames a replay has begun.
    pub(crate) fn frames_replayed(&self) -> u64 {
        self.player_ref().map_or(0, |player| player.frames)
    }

    pub(crate) fn has_exited(&self) -> bool {
        self.world.cx.state.has_ended()
    }
}
