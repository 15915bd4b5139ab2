//! What the test harness and check mode need of a loop, beyond what a host does.

use super::Loop;
use crate::failure::Failure;
use crate::pace::FrameRate;
use crate::replay::{Arrival, CheckLog};
use crate::saves::Saves;
use crate::state::SaveError;
use crate::time::{Rate, RealInstant};
use crate::world::{Game, JobId};

impl<G: Game> Loop<G> {
    pub(crate) fn take_failure(&mut self) -> Option<Failure> {
        self.world.cx.failure.take()
    }

    /// Unlike the report, this counts the ticks of a frame that a replay has stopped in.
    pub(crate) fn ticks(&self) -> u64 {
        self.world.cx.state.ticks()
    }

    /// The saves that the run has in memory.
    pub(crate) fn saves(&self) -> &Saves {
        &self.world.store.saves
    }

    /// Loads a save from outside the game, and so outside its recording.
    pub(crate) fn load_from_outside(&mut self, save: &[u8]) -> Result<(), SaveError> {
        self.world.load_foreign(save)
    }

    pub(crate) fn has_job(&self, job: JobId) -> bool {
        self.world.cx.scheduler.jobs.progress(job).is_some()
    }

    /// Passes on an arrival from a recording as it is: it has been through the feed already.
    pub(crate) fn inject(&mut self, at: RealInstant, arrival: Arrival) {
        self.source.push(at, arrival);
    }

    /// Overrules a frame rate that the game has chosen.
    pub(crate) fn hold_frame_rate(&mut self, rate: Rate) {
        self.world.cx.state.pacing.frame_rate = FrameRate::Fixed(rate);
        self.choose_rate(self.meter.mark);
    }

    /// What a run of check mode has written down.
    pub(crate) fn take_check_log(&mut self) -> CheckLog {
        self.door.check_log.take().unwrap_or_default()
    }
}
