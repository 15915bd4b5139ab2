//! How far a script has come, as plain data.

use alloc::vec::Vec;
use core::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// A kind is stored as its index, so add new kinds at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StepKind {
    Sequence,
    Once,
    Wait,
    Until,
    During,
    Tween,
    Repeat,
    Together,
    Race,
    Timeout,
    With,
}

/// A step that has begun. Times are nanoseconds of the script's own, from its first run.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Node {
    pub kind: StepKind,
    /// How deeply it is nested in other steps.
    pub depth: u32,
    /// When it began. For a repeat, when its present round did.
    pub began: u64,
    /// When it is due to end, or when it did.
    pub ends: u64,
    /// It is kept after its end only while steps that run together with it go on.
    pub has_ended: bool,
    /// How many of the steps in its sequence have ended.
    pub steps_done: u32,
    pub rounds_done: u32,
    /// How many bytes of `Cursor::values` are this step's.
    value_len: u32,
}

impl Node {
    pub fn new(kind: StepKind, depth: u32, began: u64, length: u64) -> Self {
        let ends = began.saturating_add(length);
        Self {
            kind,
            depth,
            began,
            ends,
            has_ended: false,
            steps_done: 0,
            rounds_done: 0,
            value_len: 0,
        }
    }
}

/// This is stored data: its fields, and those of a node, keep their order.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The steps under way, each followed by those within it. The first is the script itself.
    pub nodes: Vec<Node>,
    /// The encoded values that steps remember, in the order of their nodes.
    values: Vec<u8>,
    /// The script's own time at which its timer is due. `None` before its first run.
    pub wakes_at: Option<u64>,
}

impl Cursor {
    /// At the start of the script that `key` names. `None` if that does not encode.
    pub fn new(key: &impl Serialize) -> Option<Self> {
        let mut cursor = Self::default();
        cursor.nodes.push(Node::new(StepKind::Sequence, 0, 0, 0));
        cursor.remember(0, key).map(|()| cursor)
    }

    pub fn is_consistent(&self) -> bool {
        let remembered: u64 = self.nodes.iter().map(|node| u64::from(node.value_len)).sum();
        self.nodes.first().is_some_and(|root| root.depth == 0)
            && remembered == self.values.len() as u64
    }

    /// About how much memory it takes. The figure is the same on every platform.
    pub fn bytes(&self) -> usize {
        self.nodes.len() * 40 + self.values.len()
    }

    /// The place after a step and all that lie within it.
    #[inline]
    pub fn end_of(&self, place: usize) -> usize {
        let depth = self.nodes[place].depth;
        let within = self.nodes[place + 1..].iter().take_while(|node| node.depth > depth);
        place + 1 + within.count()
    }

    #[inline]
    pub fn remove(&mut self, places: Range<usize>) {
        if !places.is_empty() {
            self.values.drain(self.values_of(places.clone()));
            self.nodes.drain(places);
        }
    }

    /// The value that a step remembers, unless it has none of this type.
    pub fn recall<T: DeserializeOwned>(&self, place: usize) -> Option<T> {
        match postcard::take_from_bytes(&self.values[self.values_of(place..place + 1)]) {
            Ok((value, [])) => Some(value),
            _ => None,
        }
    }

    /// Replaces the value that a step remembers. Returns `None` if it does not encode.
    pub fn remember(&mut self, place: usize, value: &impl Serialize) -> Option<()> {
        let old = self.values_of(place..place + 1);
        self.values.drain(old.clone());
        let len = self.values.len();
        let encoded = postcard::to_extend(value, Appender(&mut self.values)).ok();
        let is_encoded = encoded.is_some();
        let added = self.values.len() - len;
        self.values[old.start..].rotate_right(added);
        self.nodes[place].value_len = added as u32;
        is_encoded.then_some(())
    }

    #[inline]
    fn values_of(&self, places: Range<usize>) -> Range<usize> {
        let len = |nodes: &[Node]| nodes.iter().map(|node| node.value_len as usize).sum::<usize>();
        let start = len(&self.nodes[..places.start]);
        start..start + len(&self.nodes[places])
    }
}

/// Lets postcard add to a buffer that it does not own, and so cannot lose.
struct Appender<'a>(&'a mut Vec<u8>);

impl Extend<u8> for Appender<'_> {
    fn extend<I: IntoIterator<Item = u8>>(&mut self, bytes: I) {
        self.0.extend(bytes);
    }
}
