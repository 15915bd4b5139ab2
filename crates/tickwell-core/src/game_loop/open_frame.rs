//! What the loop remembers of a frame that is in progress.

use core::time::Duration;

use crate::pace::Start;
use crate::world::{CatchUp, Spent};

/// Where the loop stands, for a host that calls the phases of a frame one by one.
#[derive(Default)]
pub(super) enum FrameProgress {
    #[default]
    BetweenFrames,
    Open(OpenFrame),
    /// A replay has nothing more to play in this frame of the host's.
    NothingToPlay,
}

/// A frame in progress.
pub(super) struct OpenFrame {
    pub next: Stage,
    /// Real time since the frame before.
    pub gap: Duration,
    pub start: Start,
    /// Whether the frame before ended in time, so that a late start is the wait's fault.
    pub follows_good_frame: bool,
    pub catch_up: CatchUp,
    /// The number of the last tick that may run before the host has had its turn again.
    pub last_tick: u64,
    pub optional: Spent,
    /// What look-ahead has cost.
    pub guessing: Duration,
}

/// The parts of a frame that follow its beginning, in order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Ticks,
    Tasks,
    Drawing,
}
