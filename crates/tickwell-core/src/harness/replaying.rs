//! Recordings in tests.

use alloc::boxed::Box;
use alloc::format;

use super::Harness;
use crate::failure::Failure;
use crate::replay::{Command, Door, Replay};
use crate::settings::Settings;
use crate::time::RealInstant;
use crate::world::Game;

/// Recordings: from [`finish`](Self::finish), or from a file that `--record` wrote.
impl<G: Game> Harness<G> {
    /// Replays a recording to its end, and gives back the game as it then is.
    ///
    /// It fails with [`Diverged`](crate::Diverged), which names the first tick that differs, with
    /// a [`ReplayError`](crate::ReplayError), or with the game's own error. If the recording holds no
    /// checksums of the game's state, it says so on standard error.
    pub fn replay(game: G, recording: &[u8]) -> Result<G, Failure> {
        let mut this = Self::with_door(replaying(recording)?, game, Settings::new())?;
        while this.frame_by(RealInstant::MAX).is_some() {}
        let finished = this.running.finish();
        finished.failure.map_or(Ok(()), Err)?;
        #[cfg(feature = "std")]
        if finished.report.compared_ticks == 0 && finished.report.ticks > 0 {
            std::eprintln!(
                "warning: the replay did not compare the game's state: declare that state, and record again"
            );
        }
        Ok(finished.game)
    }

    /// Replays a recording to the end of the frame that holds `tick`, and lets the test play on
    /// from there. The recorded keys are let go. The `settings` give all but the seed, the tick rate
    /// and the delivery, which are the recording's.
    ///
    /// It fails as [`replay`](Self::replay) does, and if the recording has no such tick.
    pub fn take_over(
        game: G,
        settings: Settings,
        recording: &[u8],
        tick: u64,
    ) -> Result<Self, Failure> {
        let mut this = Self::recording(game, settings, replaying(recording)?)?;
        this.command(Command::RunToTick(tick));
        while this.frame_by(RealInstant::MAX).is_some() {}
        if this.running.failure().is_some() || this.running.ticks() < tick {
            let finished = this.running.finish();
            let last = finished.report.ticks;
            let too_short = || format!("the recording ends at tick {last}, before {tick}").into();
            return Err(finished.failure.unwrap_or_else(too_short));
        }
        this.command(Command::TakeOver);
        while this.running.playback().is_some() && this.running.failure().is_none() {
            this.running.frame(|_, _| {});
        }
        match this.running.take_failure() {
            Some(failure) => Err(failure),
            None => Ok(this),
        }
    }
}

pub(super) fn replaying(recording: &[u8]) -> Result<Door, Failure> {
    Ok(Door::new().replay(open(recording)?))
}

pub(super) fn open(recording: &[u8]) -> Result<Replay, Failure> {
    Ok(Replay::from_bytes(Box::<[u8]>::from(recording))?)
}
