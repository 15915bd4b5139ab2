//! The bytes of a save. `docs/formats.md` describes them, and must change with them.

use alloc::borrow::Cow;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::encoding::decode;
use super::error::SaveError;
use super::typed_text::TypedText;
use crate::failure::Failure;

const SIGNATURE: &str = "tickwell-save ";
/// The version that is written, and the newest that can be read.
const VERSION: u32 = 2;
/// The size of the largest save, once it is compressed.
pub const MAX_SAVE_BYTES: usize = 64 << 20;
const MAX_UNPACKED_BYTES: usize = 256 << 20;
/// The loop's part takes many times its size once it is decoded. This is half a million timers.
const MAX_LOOP_BYTES: usize = 16 << 20;

/// Whose save it is. This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
pub(crate) struct SaveLabel {
    pub game: String,
    pub version: u32,
}

/// What version 2 says of the run that wrote a save. This is stored data too.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct SaveOrigin {
    /// The game's own `Game::version`.
    pub release: Option<String>,
    /// A hash that tells one build of the game from another, if the host knew one.
    pub build: Option<u64>,
    /// Whether its ticks had called `Context::recorded`, for which a trial tick has no value.
    pub reads_in_ticks: bool,
    /// What the save holds of the text that the player has typed.
    pub typed: TypedText,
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
pub(crate) struct SaveFile {
    pub label: SaveLabel,
    pub encoding: Encoding,
    pub origin: SaveOrigin,
    pub loop_part: Vec<u8>,
    pub state: Vec<u8>,
}

impl SaveFile {
    /// Refuses parts that no save can hold, however well they compress.
    pub fn check_size(loop_part: &[u8], state: &[u8]) -> Result<(), SaveError> {
        let fits = loop_part.len() <= MAX_LOOP_BYTES && state.len() <= MAX_UNPACKED_BYTES;
        if fits { Ok(()) } else { Err(SaveError::TooLarge) }
    }

    pub fn write(
        label: &SaveLabel,
        origin: &SaveOrigin,
        loop_part: &[u8],
        state: &[u8],
    ) -> Result<Vec<u8>, SaveError> {
        let mut plain =
            postcard::to_allocvec(&(label, origin, loop_part)).map_err(SaveError::state)?;
        plain.extend_from_slice(state);
        let body = (plain.len() <= MAX_UNPACKED_BYTES && loop_part.len() <= MAX_LOOP_BYTES)
            .then(|| lz4_flex::block::compress_prepend_size(&plain));
        let save = body.map(|body| [first_line(VERSION, &body).as_bytes(), b"\n", &body].concat());
        save.filter(|save| save.len() <= MAX_SAVE_BYTES).ok_or(SaveError::TooLarge)
    }

    /// Only a crash recording needs this, to mask a save that the run has loaded.
    pub fn write_version_1(
        label: &SaveLabel,
        loop_part: &[u8],
        state: &[u8],
    ) -> Result<Vec<u8>, SaveError> {
        let head = [&postcard::to_allocvec(label).map_err(SaveError::state)?, loop_part].concat();
        let body = [hex::encode(head).as_bytes(), b"\n", state].concat();
        Ok([first_line(1, &body).as_bytes(), b"\n", &body].concat())
    }

    pub fn read(bytes: &[u8]) -> Result<Self, SaveError> {
        if bytes.len() > MAX_SAVE_BYTES {
            return Err(SaveError::TooLarge);
        }
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Some(numbers) = bytes.strip_prefix(SIGNATURE.as_bytes()) else {
            let is_cut_short = SIGNATURE.as_bytes().starts_with(bytes);
            return Err(if is_cut_short { SaveError::Damaged } else { SaveError::NotASave });
        };
        let digits = numbers.split(|byte| !byte.is_ascii_digit()).next().unwrap_or_default();
        let version = str::from_utf8(digits).ok().and_then(|it| it.parse().ok()).unwrap_or(0);
        let save = match version {
            0 => None,
            1 => checked_body(version, bytes).and_then(|body| Self::of_version_1(&body)),
            VERSION => {
                let body = checked_body(version, bytes).ok_or(SaveError::Damaged)?;
                Self::of_version_2(unpack(&body)?)
            }
            _ => return Err(SaveError::Newer),
        };
        save.filter(|it| it.loop_part.len() <= MAX_LOOP_BYTES).ok_or(SaveError::Damaged)
    }

    pub fn old_state(&self) -> OldState<'_> {
        OldState { version: self.label.version, encoding: self.encoding, bytes: &self.state }
    }

    fn of_version_1(body: &[u8]) -> Option<Self> {
        let (digits, state) = split_line(body)?;
        let head = hex::decode(digits).ok()?;
        let (label, loop_part) = postcard::take_from_bytes(&head).ok()?;
        let (encoding, origin) = (Encoding::OfVersion1, SaveOrigin::default());
        Some(Self { label, encoding, origin, loop_part: loop_part.into(), state: state.into() })
    }

    fn of_version_2(mut plain: Vec<u8>) -> Option<Self> {
        let ((label, origin, loop_part), state) = postcard::take_from_bytes(&plain).ok()?;
        plain.drain(..plain.len() - state.len());
        Some(Self { label, encoding: Encoding::Ours, origin, loop_part, state: plain })
    }
}

fn unpack(body: &[u8]) -> Result<Vec<u8>, SaveError> {
    let (length, packed) = body.split_first_chunk().ok_or(SaveError::Damaged)?;
    match u32::from_le_bytes(*length) as usize {
        length if length > MAX_UNPACKED_BYTES => Err(SaveError::TooLarge),
        // LZ4 cannot pack more than 255 bytes into one, so a small file cannot claim much memory.
        length if length > packed.len().saturating_mul(255) => Err(SaveError::Damaged),
        length => lz4_flex::block::decompress(packed, length).map_err(|_| SaveError::Damaged),
    }
}

/// All after the first line, if it has the length and the CRC that this line gives. Git and editors
/// change line endings and add one at the end, so the file may be whole once that is undone.
fn checked_body(version: u32, file: &[u8]) -> Option<Cow<'_, [u8]>> {
    let (line, body) = split_line(file)?;
    let (line, body) = match line.strip_suffix(b"\r") {
        Some(line) => (line, Cow::Owned(with_bare_line_feeds(body))),
        None => (line, Cow::Borrowed(body)),
    };
    let length: usize = str::from_utf8(line).ok()?.split(' ').nth(2)?.parse().ok()?;
    let (kept, added) = body.split_at_checked(length)?;
    let is_whole = added.trim_ascii().is_empty() && line == first_line(version, kept).as_bytes();
    is_whole.then(|| match body {
        Cow::Borrowed(body) => Cow::Borrowed(&body[..length]),
        Cow::Owned(body) => Cow::Owned(body[..length].into()),
    })
}

fn with_bare_line_feeds(bytes: &[u8]) -> Vec<u8> {
    let lines = bytes.split_inclusive(|byte| *byte == b'\n');
    let parts =
        lines.flat_map(|line| line.strip_suffix(b"\r\n").map_or([line, b""], |it| [it, b"\n"]));
    parts.flatten().copied().collect()
}

fn first_line(version: u32, body: &[u8]) -> String {
    format!("{SIGNATURE}{version} {} {:08x}", body.len(), crc32fast::hash(body))
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|byte| *byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}
