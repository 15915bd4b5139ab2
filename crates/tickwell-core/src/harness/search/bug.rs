//! What a search tells its user: while it runs, and at its end.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::time::Duration;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Instant;
use std::{env, fs};

use super::fault::Fault;
use crate::replay::Replay;

const BETWEEN_NOTES: Duration = Duration::from_secs(3);

/// How much a [`Search`](crate::Search) has played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effort {
    /// The real time that it took.
    pub elapsed: Duration,
    /// How often it started a game, or went on from an earlier one.
    pub runs: u64,
    /// The new ticks of all runs.
    pub ticks: u64,
    /// The most [progress](crate::Search::progress) that it saw.
    pub best_progress: Option<i64>,
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { runs, ticks, .. } = self;
        write!(f, "{ticks} ticks in {runs} runs and {:.1} s", self.elapsed.as_secs_f64())?;
        self.best_progress.map_or(Ok(()), |best| write!(f, ", with progress up to {best}"))
    }
}

/// Keeps a search to its time, and the user informed.
pub(super) struct Watch {
    began: Instant,
    limit: Duration,
    next_note: Duration,
    pub effort: Effort,
}

impl Watch {
    pub fn start(limit: Duration) -> Self {
        Self { began: Instant::now(), limit, next_note: BETWEEN_NOTES, effort: Effort::default() }
    }

    pub fn effort(&self) -> Effort {
        Effort { elapsed: self.began.elapsed(), ..self.effort }
    }

    pub fn leave_at_least(&mut self, time: Duration) {
        self.limit = self.limit.max(self.began.elapsed().saturating_add(time));
    }

    /// Says whether there is time left, and prints a `note` now and then.
    pub fn has_time(&mut self, note: impl FnOnce(Effort) -> String) -> bool {
        let effort = self.effort();
        if effort.elapsed >= self.next_note {
            self.next_note = effort.elapsed + BETWEEN_NOTES;
            // Unlike `eprintln!`, this is seen while a test runs.
            let _ = writeln!(io::stderr(), "{}", note(effort));
        }
        effort.elapsed < self.limit
    }
}

/// How the shrinking of a run went.
#[derive(Clone, Copy)]
pub(super) struct Shrinking {
    pub events_before: u64,
    /// False if the time ran out.
    pub is_complete: bool,
}

/// A run in which the game goes wrong.
///
/// `Debug` says all that `Display` does, so that `?` and `unwrap` read well in a test.
pub struct Bug(alloc::boxed::Box<Details>);

struct Details {
    fault: Fault,
    recording: Vec<u8>,
    events: u64,
    /// `None` if it did not go wrong again in its replay.
    shrinking: Option<Shrinking>,
    effort: Effort,
    path: PathBuf,
    written: io::Result<()>,
}

impl Bug {
    pub(super) fn new(
        fault: Fault,
        recording: Vec<u8>,
        shrinking: Option<Shrinking>,
        effort: Effort,
        folder: Option<&Path>,
    ) -> Self {
        let summary = Replay::from_bytes(recording.clone()).and_then(Replay::summarize);
        let events = summary.map_or(0, |summary| summary.events);
        // A CRC would be the same for all recordings of one length, since each holds its own CRC.
        let hash = crate::checksum(&recording).unwrap_or_default();
        let name = format!("bug-{:08x}.replay", hash as u32);
        let path = folder.map_or_else(env::temp_dir, Path::to_path_buf).join(name);
        let written = write_new(&path, &recording);
        Self(Details { fault, recording, events, shrinking, effort, path, written }.into())
    }

    /// The run, for `--replay` or for [`Search::check`](crate::Search::check). It has no checksums, so
    /// it still replays once the game is mended.
    pub fn recording(&self) -> &[u8] {
        &self.0.recording
    }

    /// The file that holds that, unless it could not be written.
    pub fn file(&self) -> Option<&Path> {
        self.0.written.is_ok().then_some(&self.0.path)
    }

    /// How many input events it has.
    pub fn events(&self) -> u64 {
        self.0.events
    }

    /// The last tick that ran to its end.
    pub fn tick(&self) -> u64 {
        self.0.fault.reached.tick
    }

    /// What it took to find.
    pub fn effort(&self) -> Effort {
        self.0.effort
    }
}

/// The name comes from the content, so a file that is there already is usually this very one.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if fs::read(path).is_ok_and(|there| there == bytes) {
        return Ok(());
    }
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::File::create_new(path)?.write_all(bytes).inspect_err(|_| _ = fs::remove_file(path))
}

impl fmt::Display for Bug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { fault, events, path, .. } = &*self.0;
        writeln!(f, "{fault}.")?;
        match self.0.shrinking {
            Some(Shrinking { events_before, is_complete }) => {
                let note = if is_complete { "" } else { ", when the time ran out" };
                writeln!(f, "Its events were shrunk from {events_before} to {events}{note}.")?;
            }
            None => writeln!(f, "That did not happen again in a replay: try `check_determinism`.")?,
        }
        match &self.0.written {
            Ok(()) => write!(f, "To see it: --run-to {} --replay {}", self.tick(), path.display()),
            Err(cause) => write!(f, "Its recording cannot be written to {path:?}: {cause}"),
        }
    }
}

impl fmt::Debug for Bug {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for Bug {}
