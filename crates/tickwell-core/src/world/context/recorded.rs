//! Values that a game reads from outside for itself, and that a recording keeps for it.

use alloc::vec::Vec;
use core::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::message::Envelope;

/// Why [`Context::recorded`](crate::Context::recorded) has no value to give.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Unrecorded {
    /// The value takes more than 1 MiB, or does not survive being encoded.
    Unencodable,
    /// This is a replay, and the recorded game read no such value at this point.
    Missing,
}

impl fmt::Display for Unrecorded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Unencodable => {
                "a value is over 1 MiB or cannot be encoded: keep it small, and avoid serde's \
                 `flatten`, `untagged`, `tag` and `skip_serializing_if` in it"
            }
            Self::Missing => {
                "the recording lacks a value that the game asks for: the game has changed since"
            }
        })
    }
}

impl core::error::Error for Unrecorded {}

/// The values of the latest frame, each an encoded `Option`, one after the other.
#[derive(Clone)]
pub(crate) enum RecordedValues {
    /// Those that the game has read, and that the loop has not collected yet.
    Live(Vec<u8>),
    /// Those that the recorded game read, and how many of their bytes have been used.
    Replayed { bytes: Vec<u8>, used: usize },
}

impl RecordedValues {
    pub const LIVE: Self = Self::Live(Vec::new());

    pub fn replayed(bytes: &[u8]) -> Self {
        Self::Replayed { bytes: bytes.to_vec(), used: 0 }
    }

    pub fn are_replayed(&self) -> bool {
        matches!(self, Self::Replayed { .. })
    }

    /// The next value. A live one passes through its encoding, so the game gets what a replay will.
    pub fn next<T: Serialize + DeserializeOwned>(
        &mut self,
        read: impl FnOnce() -> T,
    ) -> Result<T, Unrecorded> {
        let value = match self {
            Self::Live(kept) => {
                let bytes = postcard::to_allocvec(&Some(read())).unwrap_or_default();
                let value = match postcard::take_from_bytes(&bytes) {
                    Ok((value, [])) if bytes.len() <= Envelope::MAX_BYTES => value,
                    _ => None,
                };
                kept.extend(if value.is_some() { &bytes[..] } else { &[0] });
                value
            }
            Self::Replayed { bytes, used } => {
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
    pub fn collect(&mut self, keep: impl FnOnce(&[u8])) {
        if let Self::Live(bytes) = self
            && !bytes.is_empty()
        {
            keep(bytes);
            bytes.clear();
        }
    }
}
