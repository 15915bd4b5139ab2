//! How a replay is being played, as drawing and hosts are told it.

use crate::time::Speed;

/// How a replay is being played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playback {
    /// How fast, against the recorded run. `None` is as fast as frames are run.
    pub speed: Option<Speed>,
    /// Whether it stands still. The recorded game's own pauses are apart from this.
    pub paused: bool,
    /// How many ticks have been played, as [`Command::RunToTick`](crate::Command::RunToTick) counts.
    /// It includes those of hit-stop and of rewinding, and does not go back with a load.
    pub tick: u64,
    /// The first tick after which the game differed from the recorded one, once that has been met.
    pub diverged_at: Option<u64>,
    /// The stretch that is [repeated](crate::Command::RepeatTicks).
    pub repeats: Option<(u64, u64)>,
    /// Whether the last command asked to go back, which needs a declared [`State`](crate::State).
    pub cannot_go_back: bool,
}
