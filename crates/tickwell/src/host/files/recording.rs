//! Recordings as files: writing one, and opening one to replay.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use tickwell_core::host::{Recorder, Tape};
use tickwell_core::{Replay, ReplayError};

use super::background_writer::{BackgroundWriter, Batch, WhenBehind};
use super::check_output;
use crate::{Error, Result};

/// Opens a recording, to be replayed or described.
pub fn open_replay(path: impl AsRef<Path>) -> Result<Replay> {
    let path = path.as_ref();
    let file = File::open(path).map_err(|cause| ReplayError::Unreadable(cause.into()));
    let replay = file.and_then(|mut file| {
        Replay::from_reader(move |buffer| {
            loop {
                match file.read(buffer) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                    read => return Ok(read?),
                }
            }
        })
    });
    replay.map_err(|cause| Error::Replay { path: path.into(), cause })
}

#[derive(Default)]
struct Records {
    bytes: Vec<u8>,
    lengths: Vec<usize>,
}

impl Records {
    fn push(&mut self, record: &[u8]) {
        self.bytes.extend_from_slice(record);
        self.lengths.push(record.len());
    }

    fn clear(&mut self) {
        self.bytes.clear();
        self.lengths.clear();
    }
}

impl Batch for Records {
    fn append(&mut self, later: &mut Self) {
        self.bytes.append(&mut later.bytes);
        self.lengths.append(&mut later.lengths);
    }

    fn size(&self) -> usize {
        self.bytes.len() + size_of_val(&self.lengths[..])
    }
}

/// A [`Recorder`] that writes a file, from a thread of its own.
///
/// After a panic nothing is lost, and after `kill -9` at most the last second. Once the file has
/// taken half of the room on its disk, the recording ends there, with a warning on standard error.
pub struct RecordFile(BackgroundWriter<Records>);

impl RecordFile {
    /// Creates the file, in place of an earlier recording. Any other file of that name is refused.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        Self::check(path.as_ref())?;
        Self::create_with(path.as_ref(), WhenBehind::GiveUp)
    }

    /// Refuses a file that is there, unless it is a recording. That may be damaged, or of any version.
    pub(super) fn check(path: &Path) -> Result<()> {
        check_output(path, "recording", |start| {
            !matches!(Replay::from_bytes(Vec::from(start)), Err(ReplayError::NotARecording))
        })
    }

    pub(super) fn create_with(path: &Path, when_behind: WhenBehind) -> Result<Self> {
        let mut tape = Tape::default();
        let encode = move |records: &mut Records, _, file: &mut Vec<u8>| {
            let mut rest = &records.bytes[..];
            let appended = records.lengths.drain(..).try_for_each(|length| {
                let record;
                (record, rest) = rest.split_at(length);
                tape.append(record)
            });
            records.bytes.clear();
            tape.take(file);
            appended.map_err(io::Error::other)
        };
        BackgroundWriter::create(path, "recording", None, when_behind, encode).map(Self)
    }
}

impl Recorder for RecordFile {
    fn append(&mut self, record: &[u8]) {
        self.0.hold_for_crash(Records::clear);
        self.0.add(|records| records.push(record));
    }

    fn hold_for_crash(&mut self, record: &[u8]) {
        self.0.hold_for_crash(|records| records.push(record));
    }
}
