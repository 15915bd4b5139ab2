//! Where the game's own time departs from running on: hit-stop, slow motion and jumps.

use crate::time::{GameInstant, Shift};

/// How the last tick is drawn, until the next one runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Picture {
    /// From the state before it to the state after it.
    #[default]
    Gliding,
    /// As it ended.
    Still,
    /// From its end back to its start, while rewinding.
    Backwards,
    /// As it ended, while a rewind can go no further, or goes in steps of several ticks.
    Rewound,
}

impl Picture {
    /// The blend to draw with, once this share of the next tick's time has passed.
    #[inline]
    pub fn blend(self, into_tick: f32) -> f32 {
        match self {
            Self::Gliding => into_tick,
            Self::Backwards => 1.0 - into_tick,
            Self::Still | Self::Rewound => 1.0,
        }
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct TimeFlow {
    /// How many of the coming ticks are hit-stop.
    pub hit_stop: u32,
    pub(super) slow_motion_ends: Option<GameInstant>,
    pub picture: Picture,
    /// A jump that the waiting input has not been moved by yet.
    pub shift: Option<Shift>,
}

impl TimeFlow {
    /// Whether the coming tick will not move the game on.
    #[inline]
    pub fn stands_still(&self) -> bool {
        self.hit_stop > 0 || matches!(self.picture, Picture::Backwards | Picture::Rewound)
    }
}
