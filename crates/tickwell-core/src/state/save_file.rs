//! The bytes of a save. `docs/formats.md` describes them, and must change with them.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::encoding::decode;
use super::error::SaveError;
use crate::failure::Failure;

const SIGNATURE: &str = "tickwell-save ";
/// The version that is written, and the newest that can be read.
const VERSION: u32 = 2;
/// A save goes into the recording of the run that loads it, whose frames hold up to twice this.
pub const MAX_SAVE_BYTES: usize = 8 << 20;
const MAX_UNPACKED_BYTES: usize = 256 << 20;
/// The loop's part takes many times its size once it is decoded. This is half a million timers.
const MAX_LOOP_BYTES: usize = 16 << 20;

/// Whose save it is. This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
pub(crate) struct SaveLabel {
    pub game: String,
    pub version: u32,
}

/// The state in a save of an earlier version of the game, for [`State::upgrade`](super::State::upgrade).
pub struct OldState<'a> {
    pub(crate) version: u32,
    pub(crate) encoding: Encoding,
    pub(crate) bytes: &'a [u8],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Encoding {
    /// The game chose it, and it was JSON unless the game said otherwise.
    OfVersion1,
    Ours,
}

impl OldState<'_> {
    /// The game's [version](super::State::version) that saved it. It is 0 for the state in a crash
    /// recording of format 2, which the game had encoded itself.
    pub fn version(&self) -> u32 {
        self.version
    }

    /// Reads it as the type that it had then. What format 1 of saves holds is read as JSON.
    pub fn read<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        match self.encoding {
            Encoding::OfVersion1 => Ok(serde_json::from_slice(self.bytes)?),
            Encoding::Ours => Ok(decode(self.bytes, None)?),
        }
    }

    /// Its bytes, for a state that the game had encoded itself.
    pub fn bytes(&self) -> &[u8] {
        self.bytes
    }
}

/// A save whose parts have been found, but not decoded.
pub(crate) struct SaveFile<'a> {
    pub label: SaveLabel,
    pub encoding: Encoding,
    pub loop_part: Vec<u8>,
    pub state: Cow<'a, [u8]>,
}

impl<'a> SaveFile<'a> {
    pub fn write(label: &SaveLabel, loop_part: &[u8], state: &[u8]) -> Result<Vec<u8>, SaveError> {
        let mut plain = postcard::to_allocvec(&(label, loop_part)).map_err(SaveError::state)?;
        plain.extend_from_slice(state);
        let body = (plain.len() <= MAX_UNPACKED_BYTES && loop_part.len() <= MAX_LOOP_BYTES)
            .then(|| lz4_flex::block::compress_prepend_size(&plain));
        let save = body.map(|body| [first_line(VERSION, &body).as_bytes(), b"\n", &body].concat());
        save.filter(|save| save.len() <= MAX_SAVE_BYTES).ok_or(SaveError::TooLarge)
    }

    pub fn read(bytes: &'a [u8]) -> Result<Self, SaveError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Some(numbers) = bytes.strip_prefix(SIGNATURE.as_bytes()) else {
            let is_cut_short = SIGNATURE.as_bytes().starts_with(bytes);
            return Err(if is_cut_short { SaveError::Damaged } else { SaveError::NotASave });
        };
        let digits = numbers.split(|byte| !byte.is_ascii_digit()).next().unwrap_or_default();
        let version = str::from_utf8(digits).ok().and_then(|it| it.parse().ok()).unwrap_or(0);
        let is_whole =
            |(line, body): &(&[u8], &[u8])| *line == first_line(version, body).as_bytes();
        let save = match (version, split_line(bytes).filter(is_whole)) {
            (1, Some((_, body))) => Self::of_version_1(body),
            (VERSION, Some((_, body))) => Self::of_version_2(body),
            (..=VERSION, _) => None,
            _ => return Err(SaveError::Newer),
        };
        save.filter(|it| it.loop_part.len() <= MAX_LOOP_BYTES).ok_or(SaveError::Damaged)
    }

    pub fn old_state(&self) -> OldState<'_> {
        OldState { version: self.label.version, encoding: self.encoding, bytes: &self.state }
    }

    fn of_version_1(body: &'a [u8]) -> Option<Self> {
        let (digits, state) = split_line(body)?;
        let head = hex::decode(digits).ok()?;
        let (label, loop_part) = postcard::take_from_bytes(&head).ok()?;
        let encoding = Encoding::OfVersion1;
        Some(Self { label, encoding, loop_part: loop_part.into(), state: state.into() })
    }

    fn of_version_2(body: &[u8]) -> Option<Self> {
        let (length, packed) = body.split_first_chunk()?;
        // LZ4 cannot pack more than 255 bytes into one, so a small file cannot claim much memory.
        let most = MAX_UNPACKED_BYTES.min(packed.len().saturating_mul(255));
        let length = Some(u32::from_le_bytes(*length) as usize).filter(|it| *it <= most)?;
        let mut plain = lz4_flex::block::decompress(packed, length).ok()?;
        let ((label, loop_part), state) = postcard::take_from_bytes(&plain).ok()?;
        plain.drain(..plain.len() - state.len());
        Some(Self { label, encoding: Encoding::Ours, loop_part, state: plain.into() })
    }
}

fn first_line(version: u32, body: &[u8]) -> String {
    format!("{SIGNATURE}{version} {} {:08x}", body.len(), crc32fast::hash(body))
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|byte| *byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}
