//! The values that the loop keeps for a game: messages, the keys of scripts, and what steps remember.
//!
//! In a running game they are compact, and only the build that wrote them can read them. A save holds
//! them in the state's encoding, which names each field and variant. The legend makes the one from
//! the other.

use alloc::borrow::Cow;
use alloc::vec::Vec;
use core::num::NonZeroU32;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::checksum::checksum;
use super::encoding::{Encoded, decode};
use crate::failure::Failure;

/// The hash of a name, which stands for it in plain data. This is stored data.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct NameHash(NonZeroU32);

impl NameHash {
    pub fn of(name: &str) -> Self {
        let sum = checksum(name).unwrap_or_default();
        Self(NonZeroU32::new((sum ^ sum >> 32) as u32).unwrap_or(NonZeroU32::MIN))
    }
}

/// How a kept value is encoded. This is stored data: add new forms at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum ValueForm {
    /// It is compact, and its type is not known.
    #[default]
    Untyped,
    /// It is compact, and the legend has its type under this name.
    Typed(NameHash),
    /// It is in the state's encoding.
    Described,
}

impl ValueForm {
    #[inline]
    pub fn decode<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Failure> {
        match self {
            Self::Described => Ok(decode(bytes, None)?),
            _ => match postcard::take_from_bytes(bytes) {
                Ok((value, [])) => Ok(value),
                _ => Err("its bytes are not those of this type".into()),
            },
        }
    }
}

type Describe = fn(&[u8], &mut Encoded) -> Option<()>;

/// The types and the names of steps that a run has met. Both lists are sorted by their hashes.
#[derive(Clone, Default)]
pub(crate) struct Legend {
    types: Vec<(NameHash, Describe)>,
    steps: Vec<(NameHash, Cow<'static, str>)>,
}

impl Legend {
    /// Learns the type that has this name, and returns the form of its compact values.
    pub fn note_type<T: Serialize + DeserializeOwned>(&mut self, name: &str) -> ValueForm {
        let describe: Describe = |bytes, to| to.fill(&postcard::from_bytes::<T>(bytes).ok()?).ok();
        ValueForm::Typed(note(&mut self.types, NameHash::of(name), describe))
    }

    pub fn note_step(&mut self, name: impl Into<Cow<'static, str>>) -> NameHash {
        let name = name.into();
        note(&mut self.steps, NameHash::of(&name), name)
    }

    pub fn step_name(&self, hash: NameHash) -> Option<&str> {
        find(&self.steps, hash).map(|name| &**name)
    }

    /// A compact value in the state's encoding, if its type is known. `buffer` is room to work in.
    pub fn describe<'a>(
        &self,
        form: ValueForm,
        bytes: &[u8],
        buffer: &'a mut Encoded,
    ) -> Option<&'a [u8]> {
        let ValueForm::Typed(hash) = form else { return None };
        find(&self.types, hash)?(bytes, buffer).map(|()| &buffer.bytes[..])
    }
}

fn note<T>(list: &mut Vec<(NameHash, T)>, hash: NameHash, value: T) -> NameHash {
    if let Err(place) = list.binary_search_by_key(&hash, |entry| entry.0) {
        list.insert(place, (hash, value));
    }
    hash
}

fn find<T>(list: &[(NameHash, T)], hash: NameHash) -> Option<&T> {
    list.binary_search_by_key(&hash, |entry| entry.0).ok().map(|place| &list[place].1)
}
