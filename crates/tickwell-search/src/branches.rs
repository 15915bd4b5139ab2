//! The copies of the game that one thread keeps, within a bound on their memory.

use std::any::Any;
use std::rc::Rc;

use tickwell_core::Event;

use crate::subject::Running;
use crate::trail::Trail;
use crate::util::Map;

/// Measuring a copy is costly, so only one in this many is measured.
const COPIES_PER_MEASURE: u32 = 32;

pub(crate) struct Kept {
    /// Holding the trail keeps its id from being used again.
    _trail: Trail,
    pub branch: Box<dyn Any>,
    pub held: Vec<Event>,
    bytes: usize,
}

/// When the newer half is full, the older half is dropped. A copy that is used moves to the newer half.
pub(crate) struct Branches {
    newer: Map<usize, Rc<Kept>>,
    older: Map<usize, Rc<Kept>>,
    newer_bytes: usize,
    limit: usize,
    pub usual_bytes: usize,
    copies: u32,
}

impl Branches {
    pub fn within(limit: usize) -> Self {
        let (newer, older) = Default::default();
        Self { newer, older, newer_bytes: 0, limit, usual_bytes: 0, copies: 0 }
    }

    pub fn get(&mut self, trail: &Trail) -> Option<Rc<Kept>> {
        if let Some(kept) = self.newer.get(&trail.id()) {
            return Some(Rc::clone(kept));
        }
        let kept = self.older.remove(&trail.id())?;
        self.insert(trail, Rc::clone(&kept));
        Some(kept)
    }

    /// Keeps the present moment as the end of `trail`, if the game can be copied now.
    pub fn keep(&mut self, trail: &Trail, running: &mut dyn Running, held: &[Event]) {
        let is_measured = self.copies.is_multiple_of(COPIES_PER_MEASURE);
        if let Some(branch) = running.branch(is_measured.then_some(&mut self.usual_bytes)) {
            self.copies = self.copies.wrapping_add(1);
            let kept =
                Kept { _trail: trail.clone(), branch, held: held.into(), bytes: self.usual_bytes };
            self.insert(trail, Rc::new(kept));
        }
    }

    fn insert(&mut self, trail: &Trail, kept: Rc<Kept>) {
        if self.newer_bytes + kept.bytes > self.limit / 2 {
            self.older = std::mem::take(&mut self.newer);
            self.newer_bytes = 0;
        }
        self.newer_bytes += kept.bytes;
        self.newer.insert(trail.id(), kept);
    }
}
