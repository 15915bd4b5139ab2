//! A copy of the declared state, and the changes between two copies.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A patch is cut here, so that it fits in a message.
pub const MAX_PATCH_BYTES: usize = 256 << 10;
/// Changes are carried over in words of this size, so that no `int` or `float` is left half old and half new.
pub const WORD_BYTES: usize = 4;

/// The bytes of one part of the state. Copies share them.
#[derive(Clone, Default, Eq)]
pub struct Bytes(pub Arc<[u8]>);

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Deref for Bytes {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.0
    }
}

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(self)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_bytes(BytesVisitor)
    }
}

struct BytesVisitor;

impl Visitor<'_> for BytesVisitor {
    type Value = Bytes;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("bytes")
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Bytes, E> {
        Ok(Bytes(bytes.into()))
    }
}

/// The parts of the state, in the order in which they were declared.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Image {
    pub parts: Vec<Bytes>,
    /// What the pointers of the first state pointed to within the program, in the run that this comes from.
    pub literals: Bytes,
}

/// New bytes for one part. This is stored data.
#[derive(Clone, Serialize, Deserialize)]
pub struct Patch {
    part: u32,
    /// Where `bytes` begin.
    offset: u32,
    bytes: Bytes,
    /// The length of the whole part.
    length: u32,
    /// The whole part with its new bytes, for as long as the patch has not been sent.
    #[serde(skip)]
    whole: Bytes,
}

impl Patch {
    pub fn size(&self) -> usize {
        size_of::<Self>() + self.bytes.len()
    }

    /// Whether this has typed text at one of its ends, with more of it close by on the other side. It may then
    /// hold a piece of a text that is too short to be recognised later.
    pub fn cuts_text(&self, mask: impl Fn(&mut [u8])) -> bool {
        /// This is room for four wide characters.
        const REACH: usize = 16;
        let (start, end) = (self.offset as usize, self.offset as usize + self.bytes.len());
        [start, end].into_iter().any(|edge| {
            let around = edge.saturating_sub(REACH)..self.whole.len().min(edge + REACH);
            let piece = start.max(around.start) - around.start..end.min(around.end) - around.start;
            let bytes = &self.whole[around];
            let [mut in_place, mut alone] = [[0; 2 * REACH]; 2];
            for (copy, masked) in [(&mut in_place, 0..bytes.len()), (&mut alone, piece.clone())] {
                copy[..bytes.len()].copy_from_slice(bytes);
                mask(&mut copy[masked]);
            }
            let holds_text = in_place[piece.clone()] != bytes[piece];
            holds_text && in_place != alone
        })
    }
}

impl Image {
    /// The index of the first part that differs, and the offset of its first differing byte.
    pub fn first_difference(&self, other: &Self) -> Option<(usize, usize)> {
        let mut pairs = self.parts.iter().zip(&other.parts).enumerate();
        let (part, (ours, theirs)) = pairs.find(|(_, (ours, theirs))| ours != theirs)?;
        Some((part, ours.iter().zip(theirs.iter()).take_while(|(a, b)| a == b).count()))
    }

    /// The patches that make this into `later`. Each is a run of words that have changed. A patch holds no
    /// unchanged word, since that could undo a rewind and might be typed text.
    pub fn changes_to(&self, later: &Self) -> Vec<Patch> {
        let mut patches = Vec::new();
        let pairs = self.parts.iter().zip(&later.parts).enumerate();
        for (part, (old, new)) in pairs.filter(|(_, (old, new))| old != new) {
            let mut add = |start: usize, end: usize| {
                patches.push(Patch {
                    part: part as u32,
                    offset: start as u32,
                    bytes: Bytes(new[start..end].into()),
                    length: new.len() as u32,
                    whole: new.clone(),
                });
            };
            let differs = |at: &usize| word(old, *at) != word(new, *at);
            let mut end = 0;
            while let Some(start) = (end..new.len()).step_by(WORD_BYTES).find(differs) {
                let most = new.len().min(start + MAX_PATCH_BYTES);
                end = (start..most).step_by(WORD_BYTES).find(|at| !differs(at)).unwrap_or(most);
                add(start, end);
            }
            if new.len() < old.len() {
                add(new.len(), new.len());
            }
        }
        patches
    }

    /// Returns `None` at the first patch that does not fit, as one from another build may not.
    pub fn apply(&mut self, patches: &[Patch], fits: impl Fn(usize, usize) -> bool) -> Option<()> {
        for Patch { part, offset, bytes, length, .. } in patches {
            let (index, length) = (*part as usize, *length as usize);
            let part = &mut self.parts.get_mut(index).filter(|_| fits(index, length))?.0;
            if part.len() != length {
                *part = part.iter().copied().chain(std::iter::repeat(0)).take(length).collect();
            }
            let start = *offset as usize;
            Arc::make_mut(part).get_mut(start..start + bytes.len())?.copy_from_slice(bytes);
        }
        Some(())
    }
}

/// The word that begins at this byte, or as much of it as there is.
fn word(bytes: &[u8], at: usize) -> Option<&[u8]> {
    bytes.get(at..bytes.len().min(at + WORD_BYTES))
}
