//! Lets a search for bugs go on from one moment of a recorded run in many ways.

use super::Loop;
use super::source::Source;
use crate::replay::{Door, Encoder, FrameRecord, Recorder};
use crate::settings::Settings;
use crate::time::Clock;
use crate::world::{Game, World};

/// A world, and how its game is cloned.
type Copied<G> = (World<G>, fn(&G) -> G);

/// A moment between two frames of a run that is being recorded.
pub(crate) struct Branch<G> {
    /// `None` if it could not be copied, and must be played to again.
    world: Option<Copied<G>>,
    place: (Encoder, FrameRecord),
}

impl<G: Game> Branch<G> {
    /// The record that would end the recording here.
    pub fn last_record(&self) -> alloc::vec::Vec<u8> {
        let (mut encoder, record) = self.place.clone();
        encoder.close(&record);
        encoder.end(crate::replay::End::Abandoned).to_vec()
    }

    /// A live loop that goes on from here, with nothing held. Where the world was not copied,
    /// `replay` must give a loop that has played the recording up to here.
    pub fn go_on<E>(
        &self,
        clock: impl Clock + 'static,
        settings: Settings,
        recorder: impl Recorder + 'static,
        replay: impl FnOnce() -> Result<Loop<G>, E>,
    ) -> Result<Loop<G>, E> {
        let copy = self.world.as_ref().and_then(|(world, clone)| world.try_clone(*clone));
        let (world, jobs) = match copy {
            Some(world) => (world, Default::default()),
            None => replay().map(|played| (played.world, played.jobs))?,
        };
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
    pub(crate) fn branch(&self, clone: Option<fn(&G) -> G>) -> Option<Branch<G>> {
        let world = clone.and_then(|clone| Some((self.world.try_clone(clone)?, clone)));
        Some(Branch { world, place: self.door.place()? })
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
