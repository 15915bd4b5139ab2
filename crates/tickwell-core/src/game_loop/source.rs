//! Where the records of frames come from.

use alloc::boxed::Box;

use super::inbox::Inbox;
use super::player::Player;
use crate::replay::{Arrival, Door, Playback, Replay, Timeline};
use crate::time::RealInstant;

/// A replay can turn live, when the player takes over. A live run never turns into a replay.
pub(super) enum Source {
    /// Each record is made from the clock, and from what the host has passed on.
    Live(Inbox),
    /// Each record is read from a recording.
    Replay(Box<Player>),
}

impl Source {
    pub fn new(replay: Option<Box<Replay>>, door: &Door) -> Self {
        match replay {
            Some(replay) => Self::Replay(Box::new(Player::new(
                *replay,
                door.replay_start.is_some(),
                door.on_divergence,
            ))),
            None => Self::Live(Inbox::default()),
        }
    }

    #[inline]
    pub fn playback(&self) -> Option<Playback> {
        match self {
            Self::Live(_) => None,
            Self::Replay(player) => Some(player.playback()),
        }
    }

    #[inline]
    pub fn timeline(&self) -> Option<&Timeline> {
        match self {
            Self::Live(_) => None,
            Self::Replay(player) => player.timeline.as_ref(),
        }
    }

    /// Whether nothing waits for the next frame.
    #[inline]
    pub fn is_empty(&self) -> bool {
        !matches!(self, Self::Live(inbox) if !inbox.is_empty())
    }

    /// Keeps an arrival for the next frame. A replay drops it, since it has its own.
    pub fn push(&mut self, at: RealInstant, arrival: Arrival) {
        if let Self::Live(inbox) = self {
            inbox.push(at, arrival);
        }
    }
}
