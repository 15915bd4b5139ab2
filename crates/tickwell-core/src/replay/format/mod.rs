//! The bytes of a recording. `docs/formats.md` describes them, and must change with them.

mod blocks;
mod decode;
mod encode;
mod wire;

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

pub(super) use blocks::Blocks;
pub use blocks::{RecordTooLarge, Tape};
pub(super) use decode::{Decoder, NextRecord};
pub(crate) use encode::Encoder;
pub(super) use wire::{Malformed, Reader};

use super::Scheme;

/// The bits of a record's first byte. A record closes one frame and opens the next, so that a
/// frame's input is already written if the game crashes on it.
mod flag {
    /// How the paced time differs from the last frame's. At a fixed rate, rounding makes it differ
    /// by one nanosecond, so that case needs no further bytes.
    pub const PACED: u8 = 0b11;
    pub const PACED_SAME: u8 = 0;
    pub const PACED_LONGER: u8 = 1;
    pub const PACED_SHORTER: u8 = 2;
    pub const PACED_FOLLOWS: u8 = 3;
    pub const GAP: u8 = 1 << 2;
    pub const FORECAST: u8 = 1 << 3;
    pub const ARRIVALS: u8 = 1 << 4;
    pub const CLOSING: u8 = 0b11 << 5;
    pub const CLOSING_EMPTY: u8 = 0;
    pub const CLOSING_ONE_CHECKSUM: u8 = 1 << 5;
    pub const CLOSING_CHECKSUMS: u8 = 2 << 5;
    pub const CLOSING_FULL: u8 = 3 << 5;
    /// An [`Extension`](super::Extension) follows the closing.
    pub const EXTENSION: u8 = 1 << 7;
}

/// The number in front of an arrival. The most frequent kinds have short forms.
mod tag {
    pub const ANY: u64 = 0;
    pub const POINTER: u64 = 1;
    pub const SCALED_POINTER: u64 = 2;
    pub const MOTION: u64 = 3;
    pub const NEW_NAME: u64 = 4;
    pub const FIRST_NAME: u64 = 16;
}

/// Message names are replaced by numbers, up to this many names of up to this many bytes.
const MAX_NAMES: usize = 256;
const MAX_NAME_LEN: usize = 256;

/// Data that few records carry.
#[derive(serde::Serialize, serde::Deserialize)]
enum Extension {
    Limits {
        allowance: u64,
        idle: bool,
    },
    End(super::End),
    /// The closing is a draft, and opens no frame. The frame's next closing replaces it.
    Draft,
    /// Adds a slice of this job to the draft.
    DraftSlice(u64),
}

/// The values from earlier records, against which later ones are encoded. Times are in nanoseconds.
#[derive(Clone, Default)]
struct DeltaState {
    paced: u64,
    forecast: u64,
    allowance: u64,
    idle: bool,
    pointer: [i64; 2],
    names: Vec<String>,
    /// The saves that were loaded lately, the latest last. Loading one again takes only its place here.
    saves: Vec<Rc<[u8]>>,
    /// The scheme of the last checksum. The short forms of a closing hold only checksums in this one.
    scheme: Scheme,
    /// What the latest closing adds to those two. A draft of a closing is replaced by a later one, so
    /// these count only once the next frame has been opened.
    closed_saves: Vec<Rc<[u8]>>,
    closed_scheme: Option<Scheme>,
}

const MAX_KNOWN_SAVES: usize = 16;
const MAX_KNOWN_BYTES: usize = crate::state::MAX_SAVE_BYTES;

impl DeltaState {
    /// The saves that the closing so far can refer to, in the order of their numbers.
    fn known_saves(&self) -> impl Iterator<Item = &Rc<[u8]>> {
        self.saves.iter().chain(&self.closed_saves)
    }

    #[inline]
    fn begin_closing(&mut self) {
        self.closed_saves.clear();
        self.closed_scheme = None;
    }

    #[inline]
    fn accept_closing(&mut self) {
        self.scheme = self.closed_scheme.unwrap_or(self.scheme);
        for save in self.closed_saves.drain(..) {
            self.saves.retain(|known| !Rc::ptr_eq(known, &save));
            self.saves.push(save);
            while self.saves.len() > MAX_KNOWN_SAVES
                || self.saves.iter().map(|it| it.len()).sum::<usize>() > MAX_KNOWN_BYTES
            {
                self.saves.remove(0);
            }
        }
    }
}
