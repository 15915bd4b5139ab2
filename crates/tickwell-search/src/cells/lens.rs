//! The role of each number of the state, and the values that count as milestones.

use std::sync::Arc;

use super::change::Change;
use super::grid::Grid;
use crate::util::{Map, Set, hash};

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Role {
    /// Its changes are reported, and some of its values may be milestones.
    #[default]
    Watched,
    Noise,
    /// It takes one new value after another, as the count of deaths does.
    Counter,
    /// It counts what is hard to get, such as the dots that have been eaten. Each of its values is a
    /// milestone. The fields of an author's cell that only go one way are taken for such.
    Score,
}

#[derive(Clone, Default)]
pub(crate) struct Lens {
    pub(super) roles: Map<u64, Role>,
    /// The values of each number that count. A context is the set of those that a state has.
    pub(super) milestones: Map<u64, Set<u64>>,
    /// The grid of each context. It is empty while the search is learning, and each region has its own.
    pub grids: Map<u64, Arc<Grid>>,
}

impl Lens {
    pub(super) fn role(&self, path: u64) -> Role {
        self.roles.get(&path).copied().unwrap_or_default()
    }

    pub(super) fn is_milestone(&self, path: u64, value: f64) -> bool {
        let values = self.milestones.get(&path);
        values.is_some_and(|it| it.contains(&value.to_bits()) || self.role(path) == Role::Score)
    }

    /// What a value adds to the hash of the context.
    pub(super) fn share_of_context(&self, path: u64, value: f64) -> u64 {
        if self.is_milestone(path, value) { hash((path, value.to_bits())) } else { 0 }
    }

    /// Whether a change has come to a milestone.
    pub fn counts(&self, change: &Change) -> bool {
        self.is_milestone(change.path, change.to)
    }

    pub fn has_same_milestones(&self, other: &Self) -> bool {
        self.milestones == other.milestones
    }
}
