//! The bytes of a save. `docs/saving.md` describes them, and must change with them.
//!
//! Two lines of text come before the game's own state, so a save in a text format is all text.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Write;

use serde::{Deserialize, Serialize};

use super::SaveError;
use crate::world::Moment;

const SIGNATURE: &str = "tickwell-save ";
/// The version that is written, and the newest that can be read.
const VERSION: u32 = 1;

/// Names a closure in any build of a game. This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
pub(super) struct ClosureName {
    pub task: String,
    /// Its place among the start hook's closures of that name, and how many those are.
    pub nth: usize,
    pub among: usize,
}

/// Whose save it is. This is stored data: its fields keep their order.
#[derive(Serialize, Deserialize)]
pub(super) struct Label {
    pub game: String,
    pub version: u32,
}

pub(super) struct Contents<'a> {
    pub label: Label,
    pub moment: Moment<ClosureName>,
    pub state: &'a [u8],
}

impl<'a> Contents<'a> {
    pub fn to_bytes(&self) -> Vec<u8> {
        // Only the crate's own types come here, and they all encode.
        let encoded = postcard::to_allocvec(&(&self.label, &self.moment)).unwrap_or_default();
        let mut line = String::with_capacity(2 * encoded.len() + 1);
        encoded.iter().for_each(|byte| _ = write!(line, "{byte:02x}"));
        line.push('\n');
        let body = [line.as_bytes(), self.state].concat();
        [first_line(&body).as_bytes(), b"\n", &body].concat()
    }

    pub fn from_bytes(bytes: &'a [u8]) -> Result<Self, SaveError> {
        let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
        let Some(numbers) = bytes.strip_prefix(SIGNATURE.as_bytes()) else {
            let is_cut_short = SIGNATURE.as_bytes().starts_with(bytes);
            return Err(if is_cut_short { SaveError::Damaged } else { SaveError::NotASave });
        };
        let version = numbers.split(|byte| !byte.is_ascii_digit()).next();
        if version.and_then(|digits| number(digits, 10)).is_some_and(|it| it > VERSION) {
            return Err(SaveError::Newer);
        }
        Self::decode(bytes).ok_or(SaveError::Damaged)
    }

    fn decode(bytes: &'a [u8]) -> Option<Self> {
        let (_, body) =
            split_line(bytes).filter(|(line, body)| *line == first_line(body).as_bytes())?;
        let (digits, state) = split_line(body)?;
        let encoded = digits.chunks(2).map(|pair| number(pair, 16).map(|byte| byte as u8));
        let encoded: Vec<u8> = encoded.collect::<Option<_>>()?;
        let (label, moment): (_, Moment<_>) = postcard::from_bytes(&encoded).ok()?;
        moment.is_consistent().then_some(Self { label, moment, state })
    }
}

fn first_line(body: &[u8]) -> String {
    format!("{SIGNATURE}{VERSION} {} {:08x}", body.len(), crc32fast::hash(body))
}

fn split_line(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
    let end = bytes.iter().position(|byte| *byte == b'\n')?;
    Some((&bytes[..end], &bytes[end + 1..]))
}

fn number(digits: &[u8], radix: u32) -> Option<u32> {
    u32::from_str_radix(core::str::from_utf8(digits).ok()?, radix).ok()
}
