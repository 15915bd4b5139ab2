//! What a search gives back.

mod effort;
mod find;

use std::fmt;
use std::path::Path;

pub use self::effort::Effort;
pub(crate) use self::find::{Find, Shrinking, write_whole};

/// All that a [survey](crate::Search::survey) has found. It prints as a report.
#[derive(Debug)]
#[non_exhaustive]
#[must_use]
pub struct Findings {
    /// Each bug once, in the order in which they were found. A goal that was not reached comes last.
    pub bugs: Vec<Bug>,
    /// The way to each goal that was reached.
    pub routes: Vec<Route>,
    /// How much was played.
    pub effort: Effort,
}

impl fmt::Display for Findings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Played {}.", self.effort)?;
        self.routes.iter().try_for_each(|route| write!(f, "\n\nRoute: {route}"))?;
        self.bugs.iter().try_for_each(|bug| write!(f, "\n\nBug: {bug}"))
    }
}

/// A run in which the game goes wrong.
///
/// `Debug` says all that `Display` does, so that `?` and `unwrap` read well in a test.
pub struct Bug(pub(crate) Box<Find>);

/// A run that reaches a [goal](crate::Search::goal).
pub struct Route(pub(crate) Box<Find>);

macro_rules! of_a_find {
    ($type:ty, $about_recording:literal) => {
        impl $type {
            #[doc = $about_recording]
            pub fn recording(&self) -> &[u8] {
                &self.0.recording
            }

            /// The file that holds the recording, unless it could not be written.
            pub fn file(&self) -> Option<&Path> {
                self.0.file()
            }

            /// How many input events it has.
            pub fn events(&self) -> u64 {
                self.0.events
            }

            /// The last tick that ran to its end.
            pub fn tick(&self) -> u64 {
                self.0.tick
            }

            /// What it took to find.
            pub fn effort(&self) -> Effort {
                self.0.effort
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    };
}

of_a_find!(
    Bug,
    "The run, for `--replay` or for [`Search::check`](crate::Search::check). It has no checksums, so it \
     still replays once the game is mended."
);
of_a_find!(
    Route,
    "The run, with its checksums. A test that replays it fails once the game plays differently."
);

impl std::error::Error for Bug {}
