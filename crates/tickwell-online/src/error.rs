//! Why a match did not begin, or did not come to its end.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use tickwell::{Difference, Failure};

/// The message of a desync lists no more fields than this.
const MOST_LISTED: usize = 20;

/// Why a match did not begin, or did not come to its end. The host's `run` returns it, within
/// [`Error::Game`](tickwell::Error::Game).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OnlineError {
    /// The game or its options allow no match.
    #[error("cannot play online: {0}")]
    Setup(String),
    /// The port or the room cannot be used.
    #[error("{0}")]
    Transport(Failure),
    /// Another machine runs a game with another [name](tickwell::Game::name).
    #[error("the other machine runs another game: it has {theirs:?}, and this is {ours:?}")]
    OtherGame {
        /// This machine's.
        ours: String,
        /// The other machine's.
        theirs: String,
    },
    /// Another machine has another [version](tickwell::Game::version) of the game, or of its
    /// [state](tickwell::State::version).
    #[error(
        "the other machine has another version of the game: it has {theirs:?}, and this is {ours:?}; \
         update the older one"
    )]
    OtherVersion {
        /// This machine's. It is empty if the game gives none.
        ours: String,
        /// The other machine's.
        theirs: String,
    },
    /// Another machine's Tickwell sends packets of another form.
    #[error("the other machine has another version of Tickwell's protocol; update the older game")]
    OtherProtocol,
    /// The game's state differs between the machines after its start hook.
    #[error(
        "the other machine has another starting state: start the game with the same options and the \
         same data on each"
    )]
    OtherStart,
    /// Two machines have asked to be this player.
    #[error("two machines have asked to be player {0}: give each a number of its own")]
    SamePlayer(usize),
    /// The machines have more players between them than the game has.
    #[error("more players have come than the game's {0}")]
    TooManyPlayers(usize),
    /// The others began without this machine.
    #[error("the match has begun without this machine")]
    Begun,
    /// The match had not begun after this long, for this reason.
    #[error("not all the players had come after {0:.0?}: {1}")]
    NobodyCame(Duration, String),
    /// This machine stood still for longer than the timeout, and the others have played on without it.
    #[error("the others have played on without this machine, which stood still for too long")]
    Dropped,
    /// This spectator's connection was lost for longer than the match can make up for.
    #[error("this spectator has lost the match after tick {0}: its connection was interrupted")]
    LostTheMatch(u64),
    /// The game's state has come to differ between the machines.
    #[error("{0}")]
    Desync(Box<Desync>),
}

/// Where the machines of a match have parted.
#[derive(Debug)]
#[non_exhaustive]
pub struct Desync {
    /// The first tick after which the state differs, as a replay counts them.
    pub tick: u64,
    /// The fields that differ then, each with this machine's value and then the other's. It is empty if
    /// the states could not be compared.
    pub differences: Vec<Difference>,
    /// This machine's recording of the match, unless that has grown beyond 32 MiB.
    pub recording: Option<Vec<u8>>,
    /// The file that the recording has been written to, or why that has failed. A test writes none.
    pub file: Option<std::io::Result<PathBuf>>,
}

impl fmt::Display for Desync {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the match has ended in a desync: the machines differ after tick {}", self.tick)?;
        for Difference { path, values, .. } in self.differences.iter().take(MOST_LISTED) {
            let [here, there] = values.each_ref().map(|it| it.as_deref().unwrap_or("absent"));
            let line = format!("{path} is {here} here and {there} there");
            // The other machine's text must not be able to send commands to a terminal.
            write!(f, "\n  {}", line.replace(char::is_control, " "))?;
        }
        match self.differences.len() {
            0 => f.write_str(
                "\n  No field is known to differ, or the states could not be compared.",
            )?,
            1..=MOST_LISTED => {}
            count => write!(f, "\n  {} more fields differ.", count - MOST_LISTED)?,
        }
        f.write_str(
            "\nOnline, only ticks may change the state, and they must do the same on every machine.",
        )?;
        match &self.file {
            Some(Ok(path)) => write!(f, " The recording is {path:?}."),
            Some(Err(cause)) => write!(f, " The recording could not be written: {cause}."),
            None => Ok(()),
        }
    }
}
