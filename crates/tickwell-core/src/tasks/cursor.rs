//! How far a script has come, as plain data.

use alloc::vec::Vec;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::gap_list::GapList;
use crate::failure::Failure;
use crate::reuse::clone_in_place;
use crate::state::{NameHash, ValueForm};

/// A kind is stored as its index, so add new kinds at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum StepKind {
    #[default]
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

/// A hash of the kinds of the steps in a block, in their order. This is stored data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Shape(u32);

impl Shape {
    /// That of a block with no steps, and of any block in a save of version 1.
    pub const UNKNOWN: Self = Self(0);

    #[inline]
    pub fn then(self, kind: StepKind) -> Self {
        Self((self.0.rotate_left(5) ^ (kind as u32 + 1)).wrapping_mul(0x9e37_79b1))
    }
}

/// A step that has begun. Times are nanoseconds of the script's own, from its first run.
#[derive(Debug, Default, Serialize, Deserialize)]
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
    pub name: Option<NameHash>,
    /// That of the steps within it, when the script last ran.
    pub shape: Shape,
    /// The value that it remembers. For the script itself, that is its key.
    pub form: ValueForm,
    pub value: SmallVec<[u8; 16]>,
}

clone_in_place!(Node: value);

impl Node {
    #[inline]
    pub fn new(kind: StepKind, depth: u32, began: u64, length: u64) -> Self {
        Self { kind, depth, began, ends: began.saturating_add(length), ..Self::default() }
    }

    #[inline]
    pub fn recall<T: DeserializeOwned>(&self) -> Result<T, Failure> {
        self.form.decode(&self.value)
    }

    /// Replaces its value with a compact one in this `form`. Returns `None` if that does not encode.
    pub fn remember(&mut self, value: &impl Serialize, form: ValueForm) -> Option<()> {
        self.form = form;
        self.value = postcard::to_extend(value, SmallVec::new()).ok()?;
        Some(())
    }
}

/// This is stored data: its fields, and those of a node, keep their order.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Cursor {
    /// The steps under way, each followed by those within it. The first is the script itself.
    pub nodes: GapList<Node>,
    /// The script's own time at which its timer is due. `None` before its first run.
    pub wakes_at: Option<u64>,
    /// Whether it comes from another run's save, and has yet to be fitted to this run's steps.
    pub is_foreign: bool,
}

clone_in_place!(Cursor: nodes);

impl Cursor {
    /// At the start of the script that `key` names. `None` if that does not encode.
    pub fn new(key: &impl Serialize, form: ValueForm) -> Option<Self> {
        let mut root = Node::default();
        root.remember(key, form)?;
        Some(Self { nodes: alloc::vec![root].into(), ..Self::default() })
    }

    pub fn is_consistent(&self) -> bool {
        self.nodes.get(0).is_some_and(|root| root.depth == 0)
    }

    /// About how much memory it takes. The figure is the same on every platform.
    pub fn bytes(&self) -> usize {
        self.nodes.iter().map(|node| 80 + node.value.len()).sum()
    }

    /// Reads its first steps, which brings them into the processor's cache.
    #[inline]
    pub fn prefetch(&self) {
        let nodes = self.nodes.room().iter().take(4);
        core::hint::black_box(nodes.fold(0, |sum, it| sum ^ it.began ^ it.ends ^ it.kind as u64));
    }

    /// The place after a step and all that lie within it.
    #[inline]
    pub fn end_of(&self, place: usize) -> usize {
        let depth = self.nodes[place].depth;
        let mut end = place + 1;
        while self.nodes.get(end).is_some_and(|node| node.depth > depth) {
            end += 1;
        }
        end
    }

    /// The places of the steps that lie directly within this one.
    pub fn children_of(&self, place: usize) -> impl Iterator<Item = usize> {
        let end = self.end_of(place);
        let within = move |child: usize| (child < end).then_some(child);
        core::iter::successors(within(place + 1), move |child| within(self.end_of(*child)))
    }

    /// Whether names tell all about its place, so that changed code cannot misread it.
    pub fn is_at_named_steps(&self) -> bool {
        self.nodes.iter().enumerate().all(|(place, node)| {
            let has_children = self.nodes.get(place + 1).is_some_and(|it| it.depth > node.depth);
            let has_value = place == 0 || (node.kind == StepKind::With && has_children);
            (place == 0 || has_children || node.name.is_some())
                && (!has_value || node.form == ValueForm::Described)
        })
    }
}

/// The first seven fields of a [`Node`], and the length of its share of the cursor's values.
type NodeOfVersion1 = (StepKind, u32, u64, u64, bool, u32, u32, u32);

/// A cursor in a save of version 1.
#[derive(Deserialize)]
pub(crate) struct CursorOfVersion1 {
    nodes: Vec<NodeOfVersion1>,
    values: Vec<u8>,
    wakes_at: Option<u64>,
}

impl CursorOfVersion1 {
    /// It is `None` if the values do not fit the nodes.
    pub fn convert(self) -> Option<Cursor> {
        let (mut values, mut nodes) = (&self.values[..], Vec::new());
        for (kind, depth, began, ends, has_ended, steps_done, rounds_done, len) in self.nodes {
            let value = values.split_off(..len as usize)?.into();
            let begun = Node { ends, value, ..Node::new(kind, depth, began, 0) };
            nodes.push(Node { has_ended, steps_done, rounds_done, ..begun });
        }
        let cursor = Cursor { nodes: nodes.into(), wakes_at: self.wakes_at, is_foreign: false };
        values.is_empty().then_some(cursor)
    }
}
