//! Why a recording cannot be replayed, or stopped matching the game.

use alloc::string::String;
use core::fmt;

use super::version::VERSION;
use crate::failure::Failure;

/// Why a recording cannot be read.
#[derive(Debug)]
#[non_exhaustive]
pub enum ReplayError {
    /// The file does not begin with a recording's signature.
    NotARecording,
    /// The file ends before its header, which names the game, is complete.
    Empty,
    /// It is in a later version of the format, with this number.
    Newer(u16),
    /// A block is corrupt. Everything before it can be replayed.
    Damaged {
        /// Where in the file the first bad block begins.
        offset: u64,
    },
    /// It names another game than the one that is to replay it.
    OtherGame {
        /// The game that made the recording.
        recorded: String,
        /// The game that tried to replay it.
        running: String,
    },
    /// Reading its bytes failed.
    Unreadable(Failure),
}

impl fmt::Display for ReplayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotARecording => {
                f.write_str("it is not a Tickwell recording; `--record FILE` makes one")
            }
            Self::Empty => f.write_str("it ends before any of the run was written; record again"),
            Self::Newer(version) => write!(
                f,
                "it is in version {version} of the format, which is newer than this program's \
                 {VERSION}; use a newer build"
            ),
            Self::Damaged { offset } => {
                write!(f, "it is damaged in the block at byte {offset}; get another copy")
            }
            Self::OtherGame { recorded, running } => write!(
                f,
                "it is a recording of another game, {recorded:?}, and this is {running:?}; \
                 replay it there"
            ),
            Self::Unreadable(cause) => cause.fmt(f),
        }
    }
}

impl core::error::Error for ReplayError {}

/// A replayed game did not do what the recorded one did.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diverged {
    /// The first tick after which their checksums differed, or at which only one of them ended.
    pub tick: u64,
    /// A field of the declared [`State`](crate::State) that differed then, such as `player.speed`. A
    /// recording has only a few bits for each field, so now and then none can be named.
    pub field: Option<String>,
}

impl fmt::Display for Diverged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the replay diverged at tick {}", self.tick)?;
        if let Some(field) = &self.field {
            write!(f, ", where `{}` differs", field.escape_debug())?;
        }
        f.write_str(
            ": the game has changed, or it reads something (a clock, a file, a HashMap's order) that \
             does not come through the loop",
        )
    }
}

impl core::error::Error for Diverged {}
