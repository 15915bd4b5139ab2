//! One walk through a script's code: which steps run, when each begins, and when to wake next.
//!
//! All times are nanoseconds of the script's own.

use crate::tasks::{Cursor, Node, Shape, StepKind};

/// In one tick, a script's loops go round at most this often. They catch up in the next.
const MAX_ROUNDS: u32 = 1 << 16;

/// How the steps of a block follow each other.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    Sequence,
    Together,
    Race,
}

/// The steps that lie directly within another.
#[derive(Clone, Copy)]
pub(super) struct Block {
    order: Order,
    /// The place of the step that they lie in.
    parent: usize,
    /// How many of its steps the walk has reached.
    met: u32,
    shape: Shape,
    /// The index at which the next step's node is, or will be inserted.
    next_place: usize,
    /// The time at which a step begins if it has no node yet.
    start: u64,
    /// The time up to which its steps run.
    now: u64,
    /// When the last of its finished steps ended, or in a race the first.
    end: Option<u64>,
    is_any_waiting: bool,
    /// Whether conditions were suspended before it began.
    was_suspended: bool,
}

/// Stops a condition that has just held from holding again in the same tick, so that a loop does not
/// count one key press in every round.
#[derive(Clone, Copy, Default)]
pub(super) struct Conditions {
    has_any_held: bool,
    are_suspended: bool,
}

pub(super) struct Walk<'a> {
    pub cursor: &'a mut Cursor,
    /// The earliest time at which a step wants to run again.
    pub wakes_at: u64,
    block: Block,
    conditions: Conditions,
    rounds_left: u32,
    /// Whether the step that was entered last has only just begun.
    is_new: bool,
}

impl<'a> Walk<'a> {
    #[inline]
    pub fn new(cursor: &'a mut Cursor, now: u64) -> Self {
        Self {
            cursor,
            wakes_at: u64::MAX,
            block: Block::new(Order::Sequence, 0, now, now),
            conditions: Conditions::default(),
            rounds_left: MAX_ROUNDS,
            is_new: false,
        }
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.block.now
    }

    #[inline]
    pub fn node(&self, place: usize) -> &Node {
        &self.cursor.nodes[place]
    }

    #[inline]
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    #[inline]
    pub fn end_of(&self, place: usize) -> Option<u64> {
        let node = self.node(place);
        node.has_ended.then_some(node.ends)
    }

    /// Comes to the block's next step. Returns its place, unless it is over or its turn has not come.
    #[inline(always)]
    pub fn enter(&mut self, kind: StepKind, length: u64) -> Option<usize> {
        let block = &mut self.block;
        let parent = &self.cursor.nodes[block.parent];
        block.met = block.met.saturating_add(1);
        block.shape = block.shape.then(kind);
        let is_skipped = match block.order {
            Order::Sequence => block.is_any_waiting || block.met <= parent.steps_done,
            Order::Together => false,
            Order::Race => block.end.is_some_and(|end| end <= parent.began),
        };
        let depth = parent.depth + 1;
        (!is_skipped).then(|| self.find_or_begin(kind, depth, length))
    }

    #[inline(always)]
    fn find_or_begin(&mut self, kind: StepKind, depth: u32, length: u64) -> usize {
        let place = self.block.next_place;
        let found = self.cursor.nodes.get(place).filter(|node| node.depth == depth);
        self.is_new = found.is_none_or(|node| node.kind != kind);
        if self.is_new {
            if found.is_some() {
                // The code has given another step than it did at the last wake.
                self.cursor.nodes.remove(place..self.cursor.end_of(place));
            }
            self.cursor.nodes.insert(place, Node::new(kind, depth, self.block.start, length));
        }
        place
    }

    /// Leaves the step at `place`, which has come to its `end` or goes on.
    #[inline(always)]
    pub fn leave(&mut self, place: usize, end: Option<u64>) {
        let after = self.cursor.end_of(place);
        let block = &mut self.block;
        let Some(end) = end else {
            block.is_any_waiting = true;
            block.next_place = after;
            return;
        };
        if block.order == Order::Sequence {
            self.cursor.nodes.remove(place..after);
            self.cursor.nodes[block.parent].steps_done = block.met;
            block.start = end;
        } else {
            self.cursor.nodes.remove(place + 1..after);
            self.cursor.nodes[place].has_ended = true;
            self.cursor.nodes[place].ends = end;
            block.next_place = place + 1;
        }
        block.end = Some(match (block.order, block.end) {
            (Order::Together, Some(other)) => end.max(other),
            (Order::Race, Some(other)) => end.min(other),
            _ => end,
        });
        if block.order == Order::Race {
            // The later branches run only up to just before this one's end, so no condition holds.
            block.now = block.now.min(end.saturating_sub(1));
            self.conditions.are_suspended = true;
        }
    }

    /// Begins the steps within the one at `place`, and returns the block that it lies in.
    #[inline(always)]
    pub fn open_block(&mut self, place: usize, order: Order, now: u64) -> Block {
        let node = self.node(place);
        let has_begun =
            self.cursor.nodes.get(place + 1).is_some_and(|next| next.depth > node.depth);
        // In a block that has begun, a step lacks a node only if the code has just added it.
        let start = if has_begun { now } else { node.began };
        let was_suspended = self.conditions.are_suspended;
        let inner = Block { was_suspended, ..Block::new(order, place, start, now) };
        core::mem::replace(&mut self.block, inner)
    }

    /// Goes back to the `outer` block, and says when the inner one ended, if it has.
    #[inline(always)]
    pub fn close_block(&mut self, outer: Block) -> Option<u64> {
        let block = core::mem::replace(&mut self.block, outer);
        self.cursor.nodes[block.parent].shape = block.shape;
        if block.order == Order::Race {
            self.conditions.are_suspended = block.was_suspended;
        }
        let end = match block.order {
            Order::Race if block.end.is_some() => block.end,
            _ if block.is_any_waiting => None,
            _ => block.end.or(Some(block.start)),
        };
        let first_unused = if end.is_some() { block.parent + 1 } else { block.next_place };
        self.cursor.nodes.remove(first_unused..self.cursor.end_of(block.parent));
        end
    }

    #[inline]
    pub fn open_loop(&mut self) -> Conditions {
        let outer = self.conditions;
        self.conditions.has_any_held = false;
        outer
    }

    #[inline]
    pub fn close_loop(&mut self, outer: Conditions) {
        self.conditions.has_any_held |= outer.has_any_held;
        self.conditions.are_suspended = outer.are_suspended;
    }

    /// Begins a loop's next round at the last one's `end`. Returns false if that is for the next tick.
    #[inline]
    pub fn begin_round(&mut self, place: usize, end: u64, is_endless: bool) -> bool {
        let node = &mut self.cursor.nodes[place];
        let would_spin = is_endless && end <= node.began;
        node.began = if would_spin { self.block.now } else { end };
        node.steps_done = 0;
        node.rounds_done = node.rounds_done.saturating_add(1);
        self.conditions.are_suspended |= self.conditions.has_any_held;
        self.rounds_left = self.rounds_left.saturating_sub(1);
        let goes_on = !would_spin && self.rounds_left > 0;
        if !goes_on {
            self.wake_next_tick();
        }
        goes_on
    }

    /// For a step that waits for a condition: its end, if that `holds`.
    pub fn poll(&mut self, place: usize, holds: impl FnOnce() -> bool) -> Option<u64> {
        if self.conditions.are_suspended || !holds() {
            return self.wake_next_tick();
        }
        self.conditions.has_any_held = true;
        Some(if self.is_new { self.node(place).began } else { self.now() })
    }

    /// For a step that only waits: its end, if that has come.
    #[inline]
    pub fn sleep_until_end(&mut self, place: usize) -> Option<u64> {
        let ends = self.node(place).ends;
        if ends <= self.now() {
            return Some(ends);
        }
        self.wakes_at = self.wakes_at.min(ends);
        None
    }

    /// For a step that runs in every tick: the share of its time that has passed, and its end.
    pub fn progress(&mut self, place: usize) -> (f32, Option<u64>) {
        let Node { began, ends, .. } = *self.node(place);
        if ends <= self.now() {
            return (1.0, Some(ends));
        }
        let share = self.now().saturating_sub(began) as f64 / ends.saturating_sub(began) as f64;
        (share as f32, self.wake_next_tick())
    }

    /// Returns `None`, for a step that has not ended.
    #[inline]
    pub fn wake_next_tick(&mut self) -> Option<u64> {
        self.wakes_at = 0;
        None
    }
}

impl Block {
    #[inline]
    fn new(order: Order, parent: usize, start: u64, now: u64) -> Self {
        let next_place = parent + 1;
        Self {
            order,
            parent,
            met: 0,
            shape: Shape::UNKNOWN,
            next_place,
            start,
            now,
            end: None,
            is_any_waiting: false,
            was_suspended: false,
        }
    }
}
