//! Why a game cannot be saved or loaded.

use alloc::string::String;
use core::fmt;

use crate::failure::Failure;
use crate::world::SnapshotError;

/// Why a game cannot be saved or loaded. Nothing has changed.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// The loop's part cannot be copied, or put back.
    Snapshot(SnapshotError),
    /// The task of this name was not started or [declared](crate::Context::declare) by the start hook.
    Undeclared(&'static str),
    /// There is no such file yet.
    Missing,
    /// It does not begin as a save does.
    NotASave,
    /// It has been cut short or changed since it was written.
    Damaged,
    /// It is a save of another game, which has this name.
    OtherGame(String),
    /// A later version of the game, or of Tickwell, wrote it.
    Newer,
    /// The game's own state does not encode or decode.
    State(Failure),
    /// The file cannot be read or written.
    File(Failure),
}

impl From<SnapshotError> for SaveError {
    fn from(error: SnapshotError) -> Self {
        Self::Snapshot(error)
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Snapshot(error) => error.fmt(f),
            Self::Undeclared(name) => write!(
                f,
                "the task {name:?} could not be loaded again, since the start hook does not know its \
                 closure: name it there, with `Context::declare`"
            ),
            Self::Missing => f.write_str("nothing has been saved yet"),
            Self::NotASave => f.write_str("it is not a saved game, or not in the encoding that it was saved in"),
            Self::Damaged => f.write_str(
                "the save has been cut short or changed, perhaps by an editor or a change of its line \
                 endings; use another copy",
            ),
            Self::OtherGame(name) => write!(f, "it is a save of another game, {name:?}"),
            Self::Newer => f.write_str("a later version of the game saved it; update the game"),
            // A decoder may quote the file, which must not be able to send commands to a terminal.
            Self::State(cause) => {
                let cause = alloc::format!("{cause}").replace(char::is_control, " ");
                write!(f, "the game's state does not fit the save's format: {cause}")
            }
            Self::File(cause) => cause.fmt(f),
        }
    }
}

impl core::error::Error for SaveError {}
