//! Why a host could not run a game to its end.

use std::path::PathBuf;
use std::{fmt, io};

use tickwell_core::{Failure, ReplayError};

/// What a host's `run` returns.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a host could not run a game to its end.
///
/// `Debug` gives the same sentence as `Display`, so that returning this from `main` reads well.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no desktop to open a window on.
    #[error("there is no display to open a window on ({0}); use a desktop, or run headless")]
    NoDisplay(String),
    /// A system library that a window needs is not installed.
    #[error("a window needs {library}: install it (on Debian or Ubuntu, the package {package})")]
    MissingLibrary {
        /// The library's file name.
        library: &'static str,
        /// The Debian package that holds it.
        package: &'static str,
    },
    /// The window system refused something, or went away.
    #[error("the window failed: {0}")]
    Window(Failure),
    /// The renderer could not be made, or could not draw.
    #[error("the renderer failed: {0}")]
    Renderer(Failure),
    /// One of the game's hooks failed.
    #[error("{0}")]
    Game(Failure),
    /// A file could not be written.
    #[error("cannot write {path:?}: {cause}; {}", write_remedy(cause))]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A recording could not be read, or is not this game's.
    #[error("cannot read the recording {path:?}: {cause}")]
    Replay {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: ReplayError,
    },
    /// One file was named for two things, and one would have overwritten the other.
    #[error(
        "{0:?} is named twice: give the replay, the recording, the trace and the report a file each"
    )]
    SameFile(PathBuf),
    /// The system would not start a thread or pass on Ctrl-C.
    #[error("the system refused a thread or a signal handler: {0}")]
    System(io::Error),
    /// A recording, a trace or a report would have overwritten an
    /// [input file](crate::Host::input_file).
    #[error(
        "{0:?} is a file that the program reads: write the recording, trace or report elsewhere"
    )]
    InputFile(PathBuf),
    /// An output would have replaced a file of another kind, such as a save.
    #[error(
        "{path:?} is there already, and is no {kind}: choose another name, or delete that file"
    )]
    OtherKindOfFile {
        /// The file, which has not been changed.
        path: PathBuf,
        /// What was to be written, such as `recording`.
        kind: &'static str,
    },
}

fn write_remedy(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "make room, or choose a file on another disk"
        }
        io::ErrorKind::FileTooLarge => "raise the limit on a file's size (ulimit -f)",
        io::ErrorKind::BrokenPipe => "let the pipe's reader take all of it",
        io::ErrorKind::IsADirectory => "name a file in that folder",
        io::ErrorKind::NotFound => "make its folder first",
        _ => "choose a file in a folder that you can write to",
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// An [`Error`], with the game as it was then, to be saved or to be run on another host.
///
/// `?` turns it into its error.
#[non_exhaustive]
pub struct Stopped<G> {
    /// Why the game did not run to its end.
    pub error: Error,
    /// If its start hook has succeeded, its exit hook has run too.
    pub game: G,
}

impl Error {
    pub(crate) fn with<G>(self, game: G) -> Stopped<G> {
        Stopped { error: self, game }
    }
}

impl<G> From<Stopped<G>> for Error {
    fn from(stopped: Stopped<G>) -> Self {
        stopped.error
    }
}

impl<G> fmt::Display for Stopped<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<G> fmt::Debug for Stopped<G> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<G> std::error::Error for Stopped<G> {}
