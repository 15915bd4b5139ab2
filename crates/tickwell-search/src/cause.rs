//! What a search can find, and why a run stops.

use std::fmt;
use std::time::Duration;

use tickwell_core::Failure;

use crate::panics::{self, Panic};

#[derive(Clone, Debug)]
pub(crate) enum Cause {
    Panic(Panic),
    Invariant(&'static str),
    Failure(String),
    /// A frame has not ended within this time.
    Hang(Duration),
    /// The game has reached the goal with this name.
    Goal(&'static str),
    Unreached(&'static str),
    DeadEnd {
        last_move: String,
        ticks_tried: u64,
    },
    /// Check mode has said this of the run.
    Unrepeatable(String),
    /// A save that was made at the end of the run went wrong in this way.
    BadSave(String),
}

impl Cause {
    /// Whether it is the same find. The numbers in a message, such as an index, may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        let words = |text: &str| text.chars().filter(|it| it.is_alphabetic()).collect::<String>();
        match (self, other) {
            (Self::Panic(panic), Self::Panic(its)) => panic.location == its.location,
            (Self::Failure(text), Self::Failure(its)) => words(text) == words(its),
            (Self::Invariant(name), Self::Invariant(its))
            | (Self::Goal(name), Self::Goal(its))
            | (Self::Unreached(name), Self::Unreached(its)) => name == its,
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// Whether a replay cannot go on beyond it.
    pub fn ends_the_game(&self) -> bool {
        matches!(self, Self::Panic(_) | Self::Failure(_) | Self::Hang(_))
    }

    /// Whether its run is worth shrinking. The furthest run towards a goal is only a clue.
    pub fn has_a_way(&self) -> bool {
        !matches!(self, Self::Unreached(_))
    }

    /// Whether one more run shows it again, and can then go on to another.
    pub fn shows_in_a_run(&self) -> bool {
        matches!(self, Self::Panic(_) | Self::Invariant(_) | Self::Failure(_) | Self::Goal(_))
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A message may hold what was typed, or what a recording says.
        match self {
            Self::Panic(Panic { message, location }) => {
                write!(f, "the game panicked at {location} with {message:?}")
            }
            Self::Invariant(name) => write!(f, "the invariant {name:?} broke"),
            Self::Failure(text) => write!(f, "the game failed with {text:?}"),
            Self::Hang(time) => {
                write!(f, "the game hung, with a frame that did not end in {time:?}")
            }
            Self::Goal(name) => write!(f, "the goal {name:?} was reached"),
            Self::Unreached(name) => {
                write!(f, "the goal {name:?} was not reached, and the furthest run ended")
            }
            Self::DeadEnd { last_move, ticks_tried } => write!(
                f,
                "the game may be unwinnable: {ticks_tried} ticks of play found no win, which is no proof, \
                 from where {last_move} led"
            ),
            Self::Unrepeatable(text) => write!(f, "check mode said {text:?} of a run that ended"),
            Self::BadSave(text) => write!(f, "a save went wrong, with {text:?}"),
        }
    }
}

impl From<Failure> for Cause {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure.to_string())
    }
}

/// Why a run cannot go on.
#[derive(Debug)]
pub(crate) enum Stop {
    Found(Cause),
    /// The game has ended its loop.
    Ended,
    /// The game has used its history, which a quick run does not keep.
    NeedsHistory,
    /// The search has no more time.
    Halted,
}

impl From<Cause> for Stop {
    fn from(cause: Cause) -> Self {
        Self::Found(cause)
    }
}

/// Runs the game's code, and turns its panic into an error.
pub(crate) fn attempt<T, E: From<Cause>>(run: impl FnOnce() -> Result<T, E>) -> Result<T, E> {
    panics::catch(run).unwrap_or_else(|panic| Err(Cause::Panic(panic).into()))
}
