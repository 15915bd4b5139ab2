//! One thing that a search has found, with its recording and its file.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use tickwell_core::Replay;

use super::Effort;
use crate::cause::Cause;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Shrinking {
    /// It has not begun, or no shorter run has shown the find.
    NotTried,
    /// The run did not show the find again, so there is nothing to shrink by.
    NotRepeated,
    CutShort,
    Complete,
}

#[derive(Clone)]
pub(crate) struct Find {
    pub cause: Cause,
    pub recording: Vec<u8>,
    /// The last tick that ran to its end.
    pub tick: u64,
    pub events: u64,
    events_at_first: u64,
    pub shrinking: Shrinking,
    pub effort: Effort,
    path: PathBuf,
    /// Why the file could not be written, if it could not.
    problem: Option<String>,
}

impl Find {
    /// Writes its file at once.
    pub fn new(cause: Cause, recording: Vec<u8>, tick: u64, effort: Effort, folder: &Path) -> Self {
        // A CRC would be the same for all recordings of one length, since each holds its own CRC.
        let hash =
            tickwell_core::checksum(&(&recording, cause.to_string())).unwrap_or_default() as u32;
        let kind = if matches!(cause, Cause::Goal(_)) { "route" } else { "bug" };
        let path = folder.join(format!("{kind}-{hash:08x}.replay"));
        let shrinking = Shrinking::NotTried;
        let mut this = Self {
            cause,
            recording: Vec::new(),
            tick,
            events: 0,
            events_at_first: 0,
            shrinking,
            effort,
            path,
            problem: None,
        };
        this.replace(recording, tick);
        this.events_at_first = this.events;
        this
    }

    /// Takes a shorter recording, and writes it over the file.
    pub fn replace(&mut self, recording: Vec<u8>, tick: u64) {
        let summary = Replay::from_bytes(recording.clone()).and_then(Replay::summarize);
        self.events = summary.map_or(0, |summary| summary.events);
        self.problem = write_whole(&self.path, &recording).err().map(|error| error.to_string());
        (self.recording, self.tick) = (recording, tick);
    }

    pub fn file(&self) -> Option<&Path> {
        self.problem.is_none().then_some(&self.path)
    }

    pub fn headline(&self) -> String {
        format!("{}, after tick {}.", self.cause, self.tick)
    }

    /// The loop options that show it. A replay that stopped at the last good tick would miss a crash.
    pub fn options(&self) -> String {
        let path = self.path.display();
        let needs_quotes =
            path.to_string().contains(|it: char| !it.is_alphanumeric() && !"/\\:._-".contains(it));
        let path = if needs_quotes {
            format!("'{}'", path.to_string().replace('\'', r"'\''"))
        } else {
            path.to_string()
        };
        match self.cause.ends_the_game() || matches!(self.cause, Cause::Goal(_)) {
            true => format!("--replay {path}"),
            false => format!("--run-to {} --replay {path}", self.tick),
        }
    }
}

/// The file is never seen half written, even if the process is killed.
pub(crate) fn write_whole(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    file.persist(path)?;
    Ok(())
}

impl fmt::Display for Find {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { events, events_at_first, .. } = self;
        writeln!(f, "{}", self.headline())?;
        match self.shrinking {
            Shrinking::NotTried => writeln!(f, "Its run has {events} events."),
            Shrinking::NotRepeated => {
                writeln!(f, "That did not happen again in a replay: try `check_determinism`.")
            }
            Shrinking::CutShort => writeln!(
                f,
                "Its events were shrunk from {events_at_first} to {events}, when the time ran out."
            ),
            Shrinking::Complete => {
                writeln!(f, "Its events were shrunk from {events_at_first} to {events}.")
            }
        }?;
        match &self.problem {
            None => write!(f, "To see it: {}", self.options()),
            Some(problem) => {
                write!(f, "Its recording cannot be written to {:?}: {problem}", self.path)
            }
        }
    }
}
