//! The moments that a search may go on from, kept by their progress.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;

use crate::game_loop::Branch;
use crate::random::Random;
use crate::replay::{Recorder, Tape};

const MAX_LEVELS: usize = 256;
/// One moment alone may be a dead end, as when the player is about to die.
const MOMENTS_A_LEVEL: usize = 3;
/// How likely a moment of known progress is to replace one that has taken less time.
const CHANCE_OF_VARIETY: f32 = 0.002;

/// The records of a run so far. Its clones share them.
#[derive(Clone, Default)]
pub(super) struct Records(Rc<RefCell<Parts>>);

/// Runs that have branched from one another share the parts that they have in common.
#[derive(Clone, Default)]
struct Parts {
    shared: Vec<Rc<[u8]>>,
    latest: Vec<u8>,
}

impl Recorder for Records {
    fn append(&mut self, record: &[u8]) {
        let parts = &mut *self.0.borrow_mut();
        parts.latest.extend_from_slice(record);
        if parts.latest.len() >= 4096 {
            parts.shared.push(core::mem::take(&mut parts.latest).into());
        }
    }
}

impl Records {
    /// A copy that goes its own way.
    pub fn fork(&self) -> Self {
        Self(Rc::new(self.0.as_ref().clone()))
    }

    /// The recording, with one `last` record more.
    pub fn to_bytes(&self, last: &[u8]) -> Vec<u8> {
        let parts = self.0.borrow();
        let mut tape = Tape::default();
        for records in parts.shared.iter().map(|it| &**it).chain([&parts.latest[..], last]) {
            // A tape that has refused a record is cut short there, and its bug is not met again.
            let _ = tape.append(records);
        }
        let mut bytes = Vec::new();
        tape.take(&mut bytes);
        bytes
    }
}

pub(super) struct Moment<G> {
    pub branch: Branch<G>,
    pub records: Records,
    pub ticks: u64,
}

/// The moments that have one value of progress.
struct Level<G> {
    moments: Vec<Rc<Moment<G>>>,
    /// How often the search has gone on from them.
    tries: u32,
}

pub(super) struct Archive<G>(BTreeMap<i64, Level<G>>);

impl<G> Archive<G> {
    pub fn new() -> Self {
        Self(BTreeMap::new())
    }

    /// Keeps the moment that `take` gives, if its progress is new, or was reached more quickly.
    pub fn offer(
        &mut self,
        progress: i64,
        ticks: u64,
        random: &mut Random,
        take: impl FnOnce() -> Option<Moment<G>>,
    ) {
        if let Some(Level { moments, .. }) = self.0.get_mut(&progress) {
            let is_quickest =
                moments.first().is_none_or(|quickest| ticks < quickest.ticks - quickest.ticks / 8);
            if is_quickest || random.chance(CHANCE_OF_VARIETY) {
                moments.truncate(MOMENTS_A_LEVEL - 1);
                let place = usize::from(!is_quickest);
                moments.splice(place..place, take().map(Rc::new));
            }
            return;
        }
        let is_lowest = self.0.first_key_value().is_some_and(|(lowest, _)| progress < *lowest);
        if self.0.len() == MAX_LEVELS && (is_lowest || self.0.pop_first().is_none()) {
            return;
        }
        self.0.insert(
            progress,
            Level { moments: take().map(Rc::new).into_iter().collect(), tries: 0 },
        );
    }

    /// A moment to go on from. A level is the likelier the higher it is, and the less it has been tried.
    pub fn choose(&mut self, random: &mut Random) -> Option<Rc<Moment<G>>> {
        let weight = |rank: usize, level: &Level<G>| {
            1.0 / ((1 + rank) as f32 * (1.0 + level.tries as f32).sqrt())
        };
        let total: f32 = self.0.values().rev().enumerate().map(|(rank, it)| weight(rank, it)).sum();
        let mut left = total * random.fraction();
        let (_, level) = self.0.values_mut().rev().enumerate().find(|(rank, level)| {
            left -= weight(*rank, level);
            left <= 0.0
        })?;
        level.tries += 1;
        random.pick(&level.moments).cloned()
    }
}
