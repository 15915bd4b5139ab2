//! What the machines say to each other.
//!
//! Each machine sends each other one packet in every tick. That packet says all that the other may not
//! have heard yet, so none is ever sent again, and a newer one makes all older ones needless.

use serde::{Deserialize, Serialize};
use tickwell::Rate;

use crate::controls::MAX_PLAYERS;

/// A random number for one run of one machine. It tells that run's packets from an earlier one's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct MachineId(pub u64);

/// A set of players, with a bit for each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Seats(u8);

impl Seats {
    pub const NONE: Self = Self(0);

    pub fn one(player: usize) -> Self {
        Self(1 << player)
    }

    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..MAX_PLAYERS).filter(move |player| self.0 >> player & 1 == 1)
    }

    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    pub fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Packet {
    Hello(Hello),
    /// The answer to this machine, which is no part of the sender's match.
    Begun(MachineId),
    Progress(Progress),
    Chunk(Chunk),
}

/// What a machine says until its match begins.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hello {
    pub game: String,
    pub version: String,
    pub players: usize,
    pub role: Role,
    /// The match takes this and the tick rate from the machine of player 0.
    pub seed: u64,
    pub tick_rate: Rate,
    pub ready: Option<Ready>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) enum Role {
    These(Seats),
    /// So many players, with any numbers.
    Any(u8),
    Spectator,
}

/// A machine knows all the players, and has started the game.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Ready {
    /// A hash of the players' machines.
    pub match_id: u64,
    /// The game's checksum after its start hook.
    pub start: u64,
}

/// What a machine says during the match.
#[derive(Serialize, Deserialize)]
pub(crate) struct Progress {
    pub match_id: u64,
    pub pulse: Pulse,
    pub absent: Absent,
    /// These are of the session that the players who are not absent have.
    pub letters: [Letter; 2],
    pub checksums: Checksums,
    /// What the sender is asking for, and how many chunks of that it has.
    pub wants: Option<(Topic, u32)>,
    /// The first tick that is known to differ.
    pub desync: Option<u64>,
    /// If the sender is leaving, the number of ticks for which it has given input.
    pub leaves_after: Option<u64>,
}

/// A message of GGRS's, encoded.
pub(crate) type Letter = Vec<u8>;

/// The players who are no longer in the match.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Absent {
    pub all: Seats,
    /// Those of them who have said that they leave.
    pub by_choice: Seats,
}

/// For measuring the ping and keeping in step. Times are counts of the ticks that have been due.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pulse {
    pub sent: u32,
    /// The `sent` of the receiver's latest packet, plus the time since that came.
    pub echo: Option<u32>,
    /// How many ticks the sender has run.
    pub ticks: u64,
    /// How far ahead the sender seems to itself, in 256ths of a tick.
    pub lead: i32,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Checksums {
    /// The sender's, after each of the ticks that follow this one.
    pub after: u64,
    pub list: Vec<u32>,
    /// Up to which tick the sender has found the receiver's equal to its own.
    pub agreed: u64,
}

/// Something that is too large for one packet, and is sent only to a machine that asks.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Topic {
    /// The sender's latest confirmed input, as it stood when these players had become absent.
    Inputs(Seats),
    /// The fields of its state after this tick.
    Fields(u64),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Chunk {
    pub topic: Topic,
    pub place: u32,
    pub is_last: bool,
    pub bytes: Vec<u8>,
}
