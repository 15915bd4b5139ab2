//! A recording that is being read, a frame at a time.

use alloc::boxed::Box;
use core::fmt;
use core::time::Duration;

use super::format::{Blocks, Decoder, Malformed, NextRecord, Reader};
use super::{About, End, Ending, FrameRecord, ReplayError, Rules};
use crate::failure::Failure;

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
    state: State,
}

enum State {
    HasFrame,
    Over,
    Broken(ReplayError),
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
            state: State::HasFrame,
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
        matches!(self.state, State::HasFrame).then_some(self.ahead.gap)
    }

    /// Whether the file stops in the frame that was last given, and so does not say how it went.
    #[inline]
    pub(crate) fn has_stopped_short(&self) -> bool {
        matches!((&self.state, &self.then), (State::Over, None))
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
                self.read_frame(flags).map_or_else(State::Broken, |()| State::HasFrame)
            }
            Some(NextRecord::End(_) | NextRecord::Closing) | None => State::Over,
        };
        true
    }

    /// How the run ended, and what it ended with, or `None` if frames are left.
    pub(crate) fn into_end(self) -> Result<Option<(Ending, End)>, ReplayError> {
        Ok(Some(match (self.state, self.then) {
            (State::HasFrame, _) => return Ok(None),
            (State::Broken(error), _) => return Err(error),
            (_, Some(NextRecord::End(end @ End::Finished { .. }))) => (Ending::Finished, end),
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
