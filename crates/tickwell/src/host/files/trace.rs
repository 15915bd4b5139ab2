//! Collects what the loop does as plain data, for a thread to write as a trace.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use tickwell_core::host::Tracer;
use tickwell_core::{Event, FrameReport, RealInstant};

use super::background_writer::{BackgroundWriter, Batch, Sequel, WhenBehind};
use super::overwriting::{check_output, has_keys};
use super::trace_json::{Entry, TraceJson};
use crate::{Error, Result};

/// This is about five hours at 60 frames a second.
const MAX_BYTES: u64 = 1 << 30;

#[derive(Default)]
struct Entries {
    list: Vec<Entry>,
    /// The names of messages, end to end, so that a frame allocates none.
    names: String,
}

impl Batch for Entries {
    fn size(&self) -> usize {
        size_of_val(&self.list[..]) + self.names.len()
    }

    /// The format forgives a missing end, but not half an event.
    fn worth_keeping(written: &[u8]) -> usize {
        written.iter().rposition(|byte| *byte == b'\n').map_or(0, |place| place + 1)
    }
}

pub(in crate::host) struct TraceFile(BackgroundWriter<Entries>);

impl TraceFile {
    /// Refuses a file that is there, unless it is a trace.
    pub fn check(path: &Path) -> Result<()> {
        check_output(path, "trace", |start| has_keys(start, &["tickwell_trace"]))
    }

    /// Creates the file, in place of any that is there.
    pub fn create(path: &Path, game: &str, when_behind: WhenBehind) -> Result<Self> {
        Self::create_within(MAX_BYTES, path, game, when_behind)
    }

    fn create_within(limit: u64, path: &Path, game: &str, when_behind: WhenBehind) -> Result<Self> {
        let mut json =
            TraceJson::new(game).map_err(|cause| Error::Write { path: path.into(), cause })?;
        let encode = move |entries: &mut Entries, sequel, file: &mut Vec<u8>| {
            entries.list.drain(..).try_for_each(|entry| json.add(entry, &entries.names))?;
            entries.names.clear();
            match sequel {
                Sequel::More => {}
                Sequel::End => json.end()?,
                Sequel::Lost => json.cut_short()?,
            }
            json.take(file);
            Ok(())
        };
        let writer = BackgroundWriter::create(path, "trace", Some(limit), when_behind, encode)?;
        // The file's opening is written even if no frame ever ends.
        writer.add(|_| {});
        Ok(Self(writer))
    }

    fn push(&self, entry: Entry) {
        self.0.add(|entries| entries.list.push(entry));
    }
}

impl Tracer for TraceFile {
    fn work_ended(&mut self, name: &'static str, time: Range<RealInstant>) {
        self.push(Entry::Work(name, time));
    }

    fn skipped(&mut self, name: &'static str, at: RealInstant) {
        self.push(Entry::Skip(name, at));
    }

    fn input(&mut self, event: &Event, at: RealInstant) {
        self.push(Entry::Input(event.clone(), at));
    }

    fn message(&mut self, name: &str, at: RealInstant) {
        self.0.add(|Entries { list, names }| {
            list.push(Entry::Message(names.len()..names.len() + name.len(), at));
            names.push_str(name);
        });
    }

    fn press_presented(&mut self, time: Range<RealInstant>) {
        self.push(Entry::Presented(time));
    }

    fn frame_ended(&mut self, start: RealInstant, report: &FrameReport, budget: Option<Duration>) {
        self.push(Entry::Frame(start, *report, budget));
    }

    fn rests(&mut self) {
        self.push(Entry::Rest);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_trace_ends_within_its_limit_at_a_whole_event_and_says_that_it_was_cut() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut trace =
            TraceFile::create_within(1 << 20, file.path(), "Pong", WhenBehind::Wait).unwrap();
        (0..200_000).for_each(|nanos| trace.skipped("sparks", RealInstant::from_nanos(nanos)));
        drop(trace);
        let text = std::fs::read_to_string(file.path()).unwrap();
        assert!((1_040_000..=1 << 20).contains(&text.len()), "{} bytes", text.len());
        let closed = format!("{}]", text.strip_suffix(",\n").unwrap());
        let events: Vec<serde_json::Value> = serde_json::from_str(&closed).unwrap();
        assert_eq!(events.last().unwrap()["name"], "cut short");
    }
}
