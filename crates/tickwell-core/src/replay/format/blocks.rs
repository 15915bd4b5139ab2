//! The container format of a recording: a signature, and checksummed blocks of whole records.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use crate::failure::Failure;
use crate::replay::ReplayError;
use crate::replay::version::VERSION;
use crate::state::MAX_SAVE_BYTES;

/// As in PNG, the non-ASCII byte and the line endings reveal a file that was transferred as text.
const SIGNATURE: [u8; 8] = *b"\x89TWR\r\n\x1a\n";
/// The header holds the block's length, the CRC-32 of all records up to its end, and the CRC-32 of
/// those two fields.
const BLOCK_HEADER_LEN: usize = 12;
/// A block is closed once it is this long, which bounds a reader's memory.
const BLOCK_LEN: usize = 64 << 10;
/// A bad block counts as cut short only if the file ends in at least this many zeros. Fewer could be
/// the real data of a damaged block.
const MIN_TRUNCATION_ZEROS: usize = 16;
/// There is room for the largest save, and 16 MiB beside it.
const MAX_RECORD_LEN: usize = MAX_SAVE_BYTES + (16 << 20);

/// One frame brought more than a record can hold, so the recording ends before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RecordTooLarge;

impl fmt::Display for RecordTooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("one frame brought more than 80 MiB of messages, results and saves")
    }
}

impl core::error::Error for RecordTooLarge {}

/// The encoder of a recording's file.
///
/// It turns the records that a [`Recorder`](crate::host::Recorder) is given into the file's bytes.
#[doc(alias("encoder", "writer", "RecordingWriter"))]
#[derive(Debug)]
pub struct Tape {
    closed_blocks: Vec<u8>,
    open: Vec<u8>,
    crc: u32,
    has_refused: bool,
}

impl Default for Tape {
    fn default() -> Self {
        let closed_blocks = [&SIGNATURE[..], &VERSION.to_le_bytes()].concat();
        Self { closed_blocks, open: Vec::new(), crc: first_crc(VERSION), has_refused: false }
    }
}

impl Tape {
    /// Adds a record. Once it has refused one, it refuses all.
    pub fn append(&mut self, record: &[u8]) -> Result<(), RecordTooLarge> {
        self.has_refused |= record.len() > MAX_RECORD_LEN;
        if self.has_refused {
            return Err(RecordTooLarge);
        }
        self.open.extend_from_slice(record);
        if self.open.len() >= BLOCK_LEN {
            self.close_block();
        }
        Ok(())
    }

    /// Moves all that has been added to the end of `file`, which can then be replayed up to here.
    /// Each call costs the file 12 bytes.
    pub fn take(&mut self, file: &mut Vec<u8>) {
        if !self.open.is_empty() {
            self.close_block();
        }
        file.append(&mut self.closed_blocks);
    }

    pub(crate) fn copy(&self) -> Self {
        Self { closed_blocks: self.closed_blocks.clone(), open: self.open.clone(), ..*self }
    }

    fn close_block(&mut self) {
        self.crc = crc(self.crc, &self.open);
        let start = self.closed_blocks.len();
        self.closed_blocks.extend((self.open.len() as u32).to_le_bytes());
        self.closed_blocks.extend(self.crc.to_le_bytes());
        self.closed_blocks.extend(crc(0, &self.closed_blocks[start..]).to_le_bytes());
        self.closed_blocks.append(&mut self.open);
    }
}

/// From version 3 on the checksums cover the version, so that damage cannot turn it into an older one.
fn first_crc(version: u16) -> u32 {
    if version >= 3 { crc(0, &version.to_le_bytes()) } else { 0 }
}

fn crc(so_far: u32, more: &[u8]) -> u32 {
    let mut hasher = crc32fast::Hasher::new_with_initial(so_far);
    hasher.update(more);
    hasher.finalize()
}

type Read = Box<dyn FnMut(&mut [u8]) -> Result<usize, Failure>>;

/// Reads a recording's blocks, one at a time or all at once.
pub struct Blocks {
    read: Read,
    pub version: u16,
    /// The records of the latest block.
    pub records: Vec<u8>,
    /// Where in the file that block begins.
    offset: u64,
    /// How many bytes of the file have been read.
    position: u64,
    crc: u32,
    /// How the file ended, once all of it is in `records`.
    tail: Option<Result<(), Tail>>,
}

/// Why the blocks that have been read ahead are not the whole file.
enum Tail {
    Damaged { offset: u64 },
    Unreadable(String),
}

impl Blocks {
    pub fn open(read: Read) -> Result<Self, ReplayError> {
        let mut this = Self {
            read,
            version: 0,
            records: Vec::new(),
            offset: 0,
            position: 0,
            crc: 0,
            tail: None,
        };
        this.fill(SIGNATURE.len() + 2)?;
        let version = match this.records.strip_prefix(&SIGNATURE) {
            Some(&[low, high]) => u16::from_le_bytes([low, high]),
            None if !SIGNATURE.starts_with(&this.records) => {
                return Err(ReplayError::NotARecording);
            }
            _ => return Err(ReplayError::Empty),
        };
        match version {
            0 => Err(this.damage()),
            1..=VERSION => Ok(Self { version, crc: first_crc(version), ..this }),
            _ => Err(ReplayError::Newer(version)),
        }
    }

    /// Reads the next block, or returns false if the file ends before that block does.
    pub fn advance(&mut self) -> Result<bool, ReplayError> {
        match &self.tail {
            None => self.read_block(),
            Some(Ok(())) => Ok(false),
            Some(Err(Tail::Damaged { offset })) => Err(ReplayError::Damaged { offset: *offset }),
            Some(Err(Tail::Unreadable(why))) => Err(ReplayError::Unreadable(why.as_str().into())),
        }
    }

    /// Adds all further blocks to `records`. An error is kept for when the reading gets there.
    pub fn read_to_end(&mut self) {
        let mut all = core::mem::take(&mut self.records);
        while self.tail.is_none() {
            match self.read_block() {
                Ok(true) => all.append(&mut self.records),
                Ok(false) => self.tail = Some(Ok(())),
                Err(ReplayError::Damaged { offset }) => {
                    self.tail = Some(Err(Tail::Damaged { offset }))
                }
                Err(error) => self.tail = Some(Err(Tail::Unreadable(error.to_string()))),
            }
        }
        all.shrink_to_fit();
        self.records = all;
    }

    fn read_block(&mut self) -> Result<bool, ReplayError> {
        self.offset = self.position;
        if !self.fill(BLOCK_HEADER_LEN)? {
            return Ok(false);
        }
        let (words, _) = self.records.as_chunks();
        let [length, sum, check] = [0, 1, 2].map(|index| u32::from_le_bytes(words[index]));
        let length = length as usize;
        if check != crc(0, &self.records[..8]) || !(1..BLOCK_LEN + MAX_RECORD_LEN).contains(&length)
        {
            // A machine that lost its power may leave zeros where the last writes should be.
            return if self.is_zeros_to_the_end()? { Ok(false) } else { Err(self.damage()) };
        }
        if !self.fill(length)? {
            return Ok(false);
        }
        self.crc = crc(self.crc, &self.records);
        if self.crc == sum {
            return Ok(true);
        }
        // The zeros may also begin inside a block.
        let trailing_zeros = self.records.iter().rev().take_while(|byte| **byte == 0).count();
        self.records.clear();
        let is_truncated = trailing_zeros > 0 && self.is_zeros_to_the_end()?;
        if is_truncated && trailing_zeros + self.records.len() >= MIN_TRUNCATION_ZEROS {
            Ok(false)
        } else {
            Err(self.damage())
        }
    }

    pub fn damage(&self) -> ReplayError {
        ReplayError::Damaged { offset: self.offset }
    }

    fn is_zeros_to_the_end(&mut self) -> Result<bool, ReplayError> {
        let is_zeros = |bytes: &[u8]| bytes.iter().all(|byte| *byte == 0);
        if !is_zeros(&self.records) {
            return Ok(false);
        }
        Ok(!self.fill(BLOCK_LEN + MAX_RECORD_LEN)? && is_zeros(&self.records))
    }

    /// Reads `length` bytes, and says whether there were that many. The buffer grows only as they
    /// arrive, so a corrupt length cannot cause a large allocation.
    fn fill(&mut self, length: usize) -> Result<bool, ReplayError> {
        self.records.clear();
        while self.records.len() < length {
            let had = self.records.len();
            self.records.resize(length.min(had + BLOCK_LEN), 0);
            let got = (self.read)(&mut self.records[had..]).map_err(ReplayError::Unreadable)?;
            self.records.truncate(had.saturating_add(got));
            self.position += (self.records.len() - had) as u64;
            if got == 0 {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
