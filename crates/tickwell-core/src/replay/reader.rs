//! A recording that is being read, a frame at a time.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::format::{Blocks, Decoder, Malformed, NextRecord, Reader};
use super::{About, Cuts, End, Ending, FrameRecord, ReplayError, Rules};
use crate::failure::Failure;

/// The most ticks of a last frame whose recording does not say how many it ran.
const MOST_UNRECORDED_TICKS: u64 = 1024;

/// A recording, opened to be replayed or described. It is read as it is played, so that its length
/// costs no memory.
pub struct Replay {
    blocks: Blocks,
    /// How much of the latest block has been decoded.
    used: usize,
    decoder: Decoder,
    about: About,
    pub(crate) rules: Rules,
    /// What follows `ahead`, or `None` if the file stops short.
    then: Option<NextRecord>,
    /// The frame to be played next. At first it is the start hook's record.
    ahead: FrameRecord,
    state: Progress,
}

enum Progress {
    HasFrame,
    Over,
    Broken(ReplayError),
}

/// A place between two frames of a recording that has been read to its end.
#[derive(Clone)]
pub(crate) struct Bookmark {
    used: usize,
    decoder: Decoder,
    then: Option<NextRecord>,
    ahead: FrameRecord,
}

impl Replay {
    /// Opens a recording that is in memory, as from `include_bytes!`.
    pub fn from_bytes(bytes: impl AsRef<[u8]> + 'static) -> Result<Self, ReplayError> {
        let mut taken = 0;
        Self::from_reader(move |buffer| {
            let rest = &bytes.as_ref()[taken..];
            let count = rest.len().min(buffer.len());
            buffer[..count].copy_from_slice(&rest[..count]);
            taken += count;
            Ok(count)
        })
    }

    /// Opens a recording that `read` gives in pieces, as `std::io::Read` does: it fills some of the
    /// buffer and returns how much, which is 0 at the end.
    pub fn from_reader(
        read: impl FnMut(&mut [u8]) -> Result<usize, Failure> + 'static,
    ) -> Result<Self, ReplayError> {
        let mut blocks = Blocks::open(Box::new(read))?;
        if !blocks.advance()? {
            return Err(ReplayError::Empty);
        }
        let mut reader = Reader(&blocks.records);
        let about = reader.get().map_err(|Malformed| blocks.damage())?;
        let rules = if blocks.version >= 2 { reader.get() } else { Ok(Rules::V1) };
        let rules = rules.map_err(|Malformed| blocks.damage())?;
        let mut this = Self {
            used: blocks.records.len() - reader.0.len(),
            decoder: Decoder::new(blocks.version),
            blocks,
            about,
            rules,
            then: None,
            ahead: FrameRecord::default(),
            state: Progress::HasFrame,
        };
        this.read_closing()?;
        if this.then.is_some() { Ok(this) } else { Err(ReplayError::Empty) }
    }

    /// Which game it is of, and how that was started.
    pub fn about(&self) -> &About {
        &self.about
    }

    /// The version of the format that it is in.
    pub fn format_version(&self) -> u16 {
        self.blocks.version
    }

    /// The recorded real time up to the next frame, if there is one.
    #[inline]
    pub(crate) fn next_gap(&self) -> Option<Duration> {
        matches!(self.state, Progress::HasFrame).then_some(self.ahead.gap)
    }

    /// Whether its last frame has been read, and the run did not finish with that.
    #[inline]
    pub(crate) fn has_stopped_short(&self) -> bool {
        matches!(self.state, Progress::Over)
            && !matches!(self.then, Some(NextRecord::End(End::Finished { .. })))
    }

    /// Puts the next frame in `record`, or returns false if there is none. The first call gives
    /// the start hook's record.
    #[inline]
    pub(crate) fn next(&mut self, record: &mut FrameRecord) -> bool {
        if self.next_gap().is_none() {
            return false;
        }
        core::mem::swap(record, &mut self.ahead);
        self.state = match self.then {
            Some(NextRecord::Frame(flags)) => {
                self.read_frame(flags).map_or_else(Progress::Broken, |()| Progress::HasFrame)
            }
            Some(NextRecord::End(_) | NextRecord::Closing) | None => Progress::Over,
        };
        true
    }

    /// Takes the rest of the recording into memory, so that [`go_to`](Self::go_to) works.
    pub(crate) fn read_to_end(&mut self) {
        self.blocks.read_to_end();
    }

    /// The present place, unless no frame follows it.
    pub(crate) fn bookmark(&self) -> Option<Bookmark> {
        self.next_gap()?;
        let Self { used, decoder, then, ahead, .. } = self;
        Some(Bookmark { used: *used, decoder: decoder.clone(), then: *then, ahead: ahead.clone() })
    }

    pub(crate) fn go_to(&mut self, bookmark: &Bookmark) {
        Bookmark { used: self.used, decoder: self.decoder, then: self.then, ahead: self.ahead } =
            bookmark.clone();
        self.state = Progress::HasFrame;
    }

    /// As [`next`](Self::next), where `record` holds the frame before. A last frame that the file
    /// stops in gets bounds from that one.
    #[inline]
    pub(crate) fn next_to_play(&mut self, record: &mut FrameRecord) -> bool {
        let last = record.cuts;
        let has_frame = self.next(record);
        if has_frame && matches!((&self.state, &self.then), (Progress::Over, None)) {
            // A game that could not keep up owes far more ticks than it ran.
            let ticks = last.ticks.or(Some(MOST_UNRECORDED_TICKS));
            // The crash may have come in a firing beyond the number that the frame before reached.
            let widen = |cut: Option<u64>| cut.map(|count| count.saturating_mul(4));
            let (repeats, real_firings) = (widen(last.repeats), widen(last.real_firings));
            record.cuts = Cuts { ticks, repeats, real_firings };
        }
        has_frame
    }

    /// How the run ended, and what it ended with, or `None` if frames are left.
    pub(crate) fn into_end(self) -> Result<Option<(Ending, End)>, ReplayError> {
        Ok(Some(match (self.state, self.then) {
            (Progress::HasFrame, _) => return Ok(None),
            (Progress::Broken(error), _) => return Err(error),
            (_, Some(NextRecord::End(end @ End::Finished { .. }))) => (Ending::Finished, end),
            (_, Some(NextRecord::End(End::Excerpt))) => (Ending::Excerpt, End::Excerpt),
            (_, Some(NextRecord::End(end))) => (Ending::Abandoned, end),
            _ => (Ending::CutShort, End::Abandoned),
        }))
    }

    #[inline]
    fn read_frame(&mut self, flags: u8) -> Result<(), ReplayError> {
        self.ahead.clear();
        self.decode(|decoder, from, frame| decoder.open(flags, from, frame))?;
        self.read_closing()
    }

    #[inline]
    fn read_closing(&mut self) -> Result<(), ReplayError> {
        self.then = None;
        while matches!(self.then, None | Some(NextRecord::Closing)) {
            if self.used == self.blocks.records.len() {
                if !self.blocks.advance()? {
                    break;
                }
                self.used = 0;
            }
            self.then = Some(self.decode(Decoder::close)?);
        }
        Ok(())
    }

    #[inline]
    fn decode<T>(
        &mut self,
        part: impl FnOnce(&mut Decoder, &mut Reader, &mut FrameRecord) -> Result<T, Malformed>,
    ) -> Result<T, ReplayError> {
        let mut reader = Reader(&self.blocks.records[self.used..]);
        let decoded = part(&mut self.decoder, &mut reader, &mut self.ahead);
        self.used = self.blocks.records.len() - reader.0.len();
        decoded.map_err(|Malformed| self.blocks.damage())
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Replay").field("about", &self.about).finish_non_exhaustive()
    }
}
