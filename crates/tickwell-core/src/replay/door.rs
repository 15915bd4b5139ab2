//! Answers each question that the loop asks of the outside: live, or from a journal.

use alloc::vec::{IntoIter, Vec};
use core::fmt;

use super::{FrameRecord, Header};

/// A run, written down in memory: all that passed the door, frame by frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Journal {
    pub(crate) header: Header,
    frames: Vec<FrameRecord>,
}

/// A replayed game's checksum differed from the recorded one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diverged {
    /// The first tick after which they differed.
    pub tick: u64,
}

impl fmt::Display for Diverged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the replay diverged at tick {}: the game has changed, or it reads something (a clock, \
             a file, a HashMap's order) that does not come through the loop",
            self.tick
        )
    }
}

impl core::error::Error for Diverged {}

enum Mode {
    Live,
    Recording(Journal),
    Replaying(IntoIter<FrameRecord>),
}

pub(crate) struct Door {
    mode: Mode,
    /// The frame in progress, or else the latest one.
    pub record: FrameRecord,
    /// Whether `record` holds a frame that has not been written down yet.
    open: bool,
}

impl Door {
    pub fn live() -> Self {
        Self { mode: Mode::Live, record: FrameRecord::default(), open: false }
    }

    pub fn recording(header: Header) -> Self {
        Self { mode: Mode::Recording(Journal { header, frames: Vec::new() }), ..Self::live() }
    }

    pub fn replaying(journal: Journal) -> Self {
        Self { mode: Mode::Replaying(journal.frames.into_iter()), ..Self::live() }
    }

    pub fn is_replaying(&self) -> bool {
        matches!(self.mode, Mode::Replaying(_))
    }

    /// Whether a replay has no more frames.
    pub fn is_exhausted(&self) -> bool {
        matches!(&self.mode, Mode::Replaying(frames) if frames.len() == 0)
    }

    /// Begins a frame, whose record comes from `live` unless it comes from the journal.
    #[inline]
    pub fn open(&mut self, live: impl FnOnce(&mut FrameRecord)) {
        self.close();
        self.open = true;
        if let Mode::Replaying(frames) = &mut self.mode {
            self.record = frames.next().unwrap_or_default();
        } else {
            self.record.clear();
            live(&mut self.record);
        }
    }

    /// Whether to stop catching up after `ticks` ticks, given whether real time has `run_out`.
    #[inline]
    pub fn stops_after(&mut self, ticks: u64, run_out: bool) -> bool {
        if run_out && !self.is_replaying() {
            self.record.tick_limit = Some(ticks);
        }
        self.record.tick_limit == Some(ticks)
    }

    /// Whether the optional task at `index` runs, given whether the frame `has_room` for it.
    pub fn runs(&mut self, index: u32, has_room: bool) -> bool {
        match self.mode {
            Mode::Replaying(_) => return self.record.skipped.binary_search(&index).is_err(),
            Mode::Recording(_) if !has_room => self.record.skipped.push(index),
            Mode::Recording(_) | Mode::Live => {}
        }
        has_room
    }

    /// Writes down that a spare-time job has had a slice.
    pub fn note_slice(&mut self, job: u64) {
        match (&self.mode, self.record.slices.last_mut()) {
            (Mode::Live | Mode::Replaying(_), _) => {}
            (_, Some((last, count))) if *last == job && *count < u32::MAX => *count += 1,
            _ => self.record.slices.push((job, 1)),
        }
    }

    /// Writes down the game's checksum after the frame's `nth` tick, or compares it in a replay.
    #[inline]
    pub fn agrees(&mut self, nth: usize, checksum: impl FnOnce() -> Option<u64>) -> bool {
        let fold = |sum: u64| (sum ^ sum >> 32) as u32;
        match self.mode {
            Mode::Live => {}
            Mode::Recording(_) => {
                if let Some(sum) = checksum() {
                    self.record.checksums.resize(nth, None);
                    self.record.checksums.push(Some(fold(sum)));
                }
            }
            Mode::Replaying(_) => {
                let both = self.record.checksums.get(nth).copied().flatten().zip(checksum());
                return both.is_none_or(|(recorded, now)| recorded == fold(now));
            }
        }
        true
    }

    pub fn into_journal(mut self) -> Option<Journal> {
        self.close();
        match self.mode {
            Mode::Recording(journal) => Some(journal),
            Mode::Live | Mode::Replaying(_) => None,
        }
    }

    #[inline]
    fn close(&mut self) {
        if let (true, Mode::Recording(journal)) = (self.open, &mut self.mode) {
            journal.frames.push(self.record.clone());
        }
        self.open = false;
    }
}
