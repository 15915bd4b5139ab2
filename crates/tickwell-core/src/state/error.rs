//! Why a game cannot be saved or loaded.

use alloc::string::String;
use core::fmt;

use crate::failure::Failure;

/// Why a game cannot be saved, loaded or copied. Nothing has changed.
#[derive(Debug)]
#[non_exhaustive]
pub enum SaveError {
    /// The game has not declared its [state](crate::State).
    NoState,
    /// A save's name is empty or very long, or is not the name of a file.
    BadName(String),
    /// The task of this name holds a closure that captures a value, which cannot be stored.
    Closure(&'static str),
    /// The task of this name was not started or [declared](crate::Context::declare) by the start hook.
    Undeclared(&'static str),
    /// The save holds a task of this name, whose closure this run has never started, or cannot tell
    /// from others of that name.
    UnknownTask(String),
    /// The game's scripts, tasks or messages have changed since the save was made, in this way.
    Changed(String),
    /// Nothing has been saved under that name.
    Missing,
    /// It does not begin as a save does.
    NotASave,
    /// It has been cut short or changed since it was written.
    Damaged,
    /// It takes more than 64 MiB once it is compressed, or more than 256 MiB before.
    TooLarge,
    /// It is a save of another game, which has this name.
    OtherGame(String),
    /// A later version of the game, or of Tickwell, wrote it. It is neither loaded nor replaced.
    Newer,
    /// The game is in an online match, or in the replay of one.
    Online,
    /// The game's own state does not encode or decode.
    State(Failure),
    /// The file cannot be read or written.
    File(Failure),
}

impl SaveError {
    pub(crate) fn state(cause: impl Into<Failure>) -> Self {
        Self::State(cause.into())
    }
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoState => f.write_str(
                "the game has not said what its state is: give it a `Game::STATE`, such as \
                 `State::whole()`",
            ),
            Self::BadName(name) => write!(
                f,
                "{name:?} cannot name a save: use 1 to 100 letters, digits, spaces, `-`, `_` and \
                 inner dots"
            ),
            Self::Closure(name) => write!(
                f,
                "the task {name:?} cannot be stored, since its closure captures a value: use a \
                 closure that captures nothing, a script, or `Timers` in the state"
            ),
            Self::Undeclared(name) => write!(
                f,
                "the task {name:?} could not be loaded again, since the start hook does not know its \
                 closure: name it there, with `Context::declare`"
            ),
            Self::UnknownTask(name) => write!(
                f,
                "it holds a task {name:?} that this run lacks, or cannot tell from others of that \
                 name: give it a name of its own, and start or `Context::declare` it in the start hook"
            ),
            Self::Changed(change) => {
                let change = change.replace(char::is_control, " ");
                write!(f, "the game has changed since it was saved: {change}")
            }
            Self::Missing => f.write_str("nothing has been saved yet"),
            Self::NotASave => {
                f.write_str("it is not a saved game, or not in the encoding that it was saved in")
            }
            Self::Damaged => f.write_str(
                "the save has been cut short or changed, perhaps by an editor; use another copy",
            ),
            Self::TooLarge => {
                f.write_str("it is larger than 64 MiB, or than 256 MiB before compression")
            }
            Self::OtherGame(name) => write!(f, "it is a save of another game, {name:?}"),
            Self::Newer => f.write_str("a later version of the game saved it; update the game"),
            Self::Online => f.write_str("an online match is never saved, loaded or rewound"),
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
