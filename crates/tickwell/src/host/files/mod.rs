//! The files that a run reads and writes, and what the user is told of them.

mod background_writer;
#[cfg(feature = "clap")]
mod output;
mod overwriting;
mod recording;
#[cfg(feature = "clap")]
mod report;
mod room;
#[cfg(feature = "clap")]
mod state_dump;
mod trace;
mod trace_json;

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use tickwell_core::host::{Door, Loop};
use tickwell_core::{Ending, Failure, Game, Replay, ReplayError, Report};

pub(super) use self::background_writer::{WhenBehind, flush_for_crash};
#[cfg(feature = "clap")]
pub use self::output::write_output;
pub use self::overwriting::check_output;
pub use self::recording::{RecordFile, open_replay};
pub(super) use self::trace::TraceFile;
use super::warn;
use crate::links::follow_links;
use crate::{Error, Result};

/// A longer recording is not held in memory, and so has no timeline. It is days of play.
pub(super) const MAX_SEEKABLE_BYTES: u64 = 256 << 20;

/// The paths that a run has been given.
#[derive(Default)]
pub(super) struct RunFiles {
    /// What the program itself reads.
    pub inputs: Vec<PathBuf>,
    pub replay: Option<PathBuf>,
    /// What that recording holds, where it is no file of the system's.
    pub replay_bytes: Option<Vec<u8>>,
    pub record: Option<PathBuf>,
    pub trace: Option<PathBuf>,
    pub report: Option<PathBuf>,
    pub state: Option<PathBuf>,
}

impl RunFiles {
    /// Opens them, for the game with this name. No file is overwritten unless all can be used.
    pub fn open(
        mut self,
        game: &str,
        version: Option<&str>,
        when_behind: WhenBehind,
    ) -> Result<(Door, Option<TraceFile>, OpenFiles)> {
        self.check_that_they_differ()?;
        for path in [&self.record, &self.trace, &self.report, &self.state].into_iter().flatten() {
            if self.inputs.iter().any(|input| is_same_file(input, path)) {
                return Err(Error::InputFile(path.into()));
            }
            check_writable(path)?;
        }
        let mut door = Door::new();
        if let Some(path) = &self.replay {
            let replay = match self.replay_bytes.take() {
                Some(bytes) => Replay::from_bytes(bytes)
                    .map_err(|cause| Error::Replay { path: path.clone(), cause })?,
                None => open_replay(path)?,
            };
            check_game_of(&replay, game, version, path)?;
            door = door.replay(replay);
        }
        self.check_what_is_replaced()?;
        if let Some(path) = &self.record {
            door = door.record(RecordFile::create_with(path, when_behind)?);
        }
        let trace =
            self.trace.map(|path| TraceFile::create(&path, game, when_behind)).transpose()?;
        let open = OpenFiles {
            replay: self.replay,
            #[cfg(feature = "clap")]
            report: self.report.map(report::ReportFile::new),
            #[cfg(feature = "clap")]
            state: self.state,
        };
        Ok((door, trace, open))
    }

    /// Whether the replay can be read to its end at once. A pipe may still be being written.
    pub fn is_replay_seekable(&self) -> bool {
        let found = self.replay.as_ref().and_then(|path| fs::metadata(path).ok());
        self.replay_bytes.is_some()
            || found.is_some_and(|it| it.is_file() && it.len() <= MAX_SEEKABLE_BYTES)
    }

    fn check_what_is_replaced(&self) -> Result<()> {
        self.record.as_deref().map_or(Ok(()), RecordFile::check)?;
        self.trace.as_deref().map_or(Ok(()), TraceFile::check)?;
        #[cfg(feature = "clap")]
        {
            self.report.as_deref().map_or(Ok(()), report::ReportFile::check)?;
            self.state.as_deref().map_or(Ok(()), state_dump::check)?;
        }
        Ok(())
    }

    fn check_that_they_differ(&self) -> Result<()> {
        let all = [&self.replay, &self.record, &self.trace, &self.report, &self.state];
        let all: Vec<&PathBuf> = all.into_iter().flatten().collect();
        for (place, path) in all.iter().enumerate() {
            if all[..place].iter().any(|earlier| is_same_file(earlier, path)) {
                return Err(Error::SameFile(path.into()));
            }
        }
        Ok(())
    }
}

/// What is still needed of the files at the end of the run.
pub(super) struct OpenFiles {
    replay: Option<PathBuf>,
    #[cfg(feature = "clap")]
    report: Option<report::ReportFile>,
    #[cfg(feature = "clap")]
    state: Option<PathBuf>,
}

impl OpenFiles {
    /// Names the file in a failure that is the replay's.
    pub fn explain(&self, failure: Failure) -> Error {
        match (failure.downcast::<ReplayError>(), &self.replay) {
            (Ok(cause), Some(path)) => Error::Replay { path: path.clone(), cause: *cause },
            (Ok(cause), None) => Error::Game(cause),
            (Err(failure), _) => Error::Game(failure),
        }
    }

    /// Warns if the recording that was replayed is not of a whole run.
    pub fn warn_of(&self, ending: Option<Ending>, ticks: u64) {
        let why = match ending {
            Some(Ending::CutShort) => "is cut short: the game was killed, or the writing failed",
            Some(Ending::Abandoned) => "is of a run that did not finish, as in a panic",
            _ => return,
        };
        let path = self.replay.as_deref().unwrap_or(Path::new(""));
        warn(format_args!("{path:?} {why}. All of it was replayed, up to tick {ticks}."));
    }

    /// Only the command line can ask for the state.
    #[cfg_attr(not(feature = "clap"), expect(unused_variables))]
    pub fn write_state<G: Game>(&self, game: &mut Loop<G>) -> Result<()> {
        #[cfg(feature = "clap")]
        if let Some(path) = &self.state {
            state_dump::write(path, game)?;
        }
        Ok(())
    }

    /// Only the command line can ask for a report.
    #[cfg_attr(not(feature = "clap"), expect(unused_variables))]
    pub fn write_report(self, report: &Report, checksum: Option<u64>) -> Result<()> {
        #[cfg(feature = "clap")]
        if let Some(file) = self.report {
            file.write(report, checksum)?;
        }
        Ok(())
    }
}

/// Refuses a recording of another game, and warns of one of another version.
pub(super) fn check_game_of(
    replay: &Replay,
    game: &str,
    version: Option<&str>,
    path: &Path,
) -> Result<()> {
    let about = replay.about();
    if about.game != game {
        let cause = ReplayError::OtherGame { recorded: about.game.clone(), running: game.into() };
        return Err(Error::Replay { path: path.into(), cause });
    }
    if let Some((then, now)) = about.version.as_deref().zip(version)
        && then != now
    {
        warn(format_args!("{path:?} was recorded by version {then:?}, and this is {now:?}"));
    }
    Ok(())
}

/// Checks that a file can be written, and leaves it as it is. A pipe is not tried, since its reader
/// would take that for the end.
fn check_writable(path: &Path) -> Result<()> {
    if fs::metadata(path).is_ok_and(|it| !it.is_file() && !it.is_dir()) {
        return Ok(());
    }
    let is_new = !path.exists();
    let opened = File::options().create(true).append(true).open(path).map(drop);
    // Windows' `NUL` seems new, and is no file afterwards either.
    let remove = || follow_links(path).and_then(fs::remove_file);
    let restored = opened.and_then(|()| if is_new && path.is_file() { remove() } else { Ok(()) });
    restored.map_err(|cause| Error::Write { path: path.into(), cause })
}

/// Neither need exist yet. A device, such as `/dev/null`, may serve twice.
fn is_same_file(one: &Path, other: &Path) -> bool {
    if one.exists() || other.exists() {
        return one.is_file()
            && other.is_file()
            && same_file::is_same_file(one, other).is_ok_and(|it| it);
    }
    let in_real_folder = |path: &Path| {
        let whole = follow_links(path).ok()?;
        Some(whole.parent()?.canonicalize().ok()?.join(whole.file_name()?))
    };
    in_real_folder(one).is_some_and(|it| Some(it) == in_real_folder(other))
}
