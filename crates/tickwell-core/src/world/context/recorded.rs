//! Values that a game reads from outside for itself, and that a recording keeps for it.

use alloc::rc::Rc;
use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::message::Envelope;
use crate::replay::FrameRecord;

/// Why [`Context::recorded`](crate::Context::recorded) has no value to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unrecorded {
    /// The value takes more than 1 MiB, or does not survive being encoded.
    Unencodable,
    /// This is a replay, and the recorded game read no such value at this point.
    Missing,
    /// This is a tick of an online match, in which each machine would read another value.
    Online,
}

impl fmt::Display for Unrecorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unencodable => {
                "a value is over 1 MiB or cannot be encoded: keep it small, and avoid serde's \
                 `flatten`, `untagged`, `tag` and `skip_serializing_if` in it"
            }
            Self::Online => {
                "a tick of an online match cannot read a value: read it in the start hook"
            }
            Self::Missing => {
                "the recording lacks a value that the game asks for: the game has changed since"
            }
        })
    }
}

impl core::error::Error for Unrecorded {}

/// The values of the latest frame, each an encoded `Option`, and the saves that it has loaded.
#[derive(Clone)]
pub(crate) struct RecordedValues {
    bytes: Vec<u8>,
    saves: Vec<Rc<[u8]>>,
    /// In a replay, how many bytes and saves have been used. Live ones wait for the loop to collect them.
    used: Option<(usize, usize)>,
}

impl RecordedValues {
    pub const LIVE: Self = Self { bytes: Vec::new(), saves: Vec::new(), used: None };

    pub fn replayed(record: &FrameRecord) -> Self {
        Self { bytes: record.readings.clone(), saves: record.saves.clone(), used: Some((0, 0)) }
    }

    pub fn are_replayed(&self) -> bool {
        self.used.is_some()
    }

    /// The next save that is loaded, which is the `live` one unless this is a replay.
    pub fn next_save(&mut self, live: Option<Rc<[u8]>>) -> Result<Rc<[u8]>, Unrecorded> {
        let save = match &mut self.used {
            None => live.inspect(|save| self.saves.push(Rc::clone(save))),
            Some((_, used)) => self.saves.get(*used).cloned().inspect(|_| *used += 1),
        };
        save.ok_or(Unrecorded::Missing)
    }

    /// The next value. A live one passes through its encoding, so the game gets what a replay will.
    pub fn next<T: Serialize + DeserializeOwned>(
        &mut self,
        read: impl FnOnce() -> T,
    ) -> Result<T, Unrecorded> {
        let value = match &mut self.used {
            None => {
                let bytes = postcard::to_allocvec(&Some(read())).unwrap_or_default();
                let value = match postcard::take_from_bytes(&bytes) {
                    Ok((value, [])) if bytes.len() <= Envelope::MAX_BYTES => value,
                    _ => None,
                };
                self.bytes.extend(if value.is_some() { &bytes[..] } else { &[0] });
                value
            }
            Some((used, _)) => {
                let bytes = &self.bytes;
                let (value, rest) =
                    postcard::take_from_bytes(&bytes[*used..]).map_err(|_| Unrecorded::Missing)?;
                *used = bytes.len() - rest.len();
                value
            }
        };
        value.ok_or(Unrecorded::Unencodable)
    }

    /// Hands over the live values that have been read since the last call, if there are any.
    #[inline]
    pub fn collect(&mut self, keep: impl FnOnce(&[u8], &[Rc<[u8]>])) {
        if self.used.is_none() && !self.bytes.is_empty() {
            keep(&self.bytes, &self.saves);
            self.bytes.clear();
            self.saves.clear();
        }
    }
}
