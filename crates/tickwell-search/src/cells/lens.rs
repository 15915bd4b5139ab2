//! The role of each number of the state.

use std::sync::Arc;

use super::FLOAT;
use crate::util::{Map, Set};

/// A place is made of the first three of these that a state has.
pub(super) const MAX_AXES: usize = 6;
pub(super) const MAX_DETAILS: usize = 10;

/// A path, and the bits of its value.
pub(crate) type Atom = (u64, u64);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Ignored,
    /// It counts only while it differs from its `usual` value.
    Context {
        usual: f64,
    },
    Axis {
        rank: usize,
        size: f64,
    },
    /// It is the first byte of a float that is an axis.
    FloatAxis {
        rank: usize,
        size: f64,
    },
    Detail {
        rank: usize,
        detail: Detail,
    },
}

/// The numbers that say where the player is, and how the player moves.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Grid {
    /// Each is a path with the size of a cell.
    pub axes: Vec<(u64, f64)>,
    /// A hash of those sizes.
    pub(super) scale: u64,
    pub(super) details: Vec<Detail>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Detail {
    pub path: u64,
    /// Its value when the player stands still.
    pub usual: f64,
    /// Whether it is used up and comes back, as a double jump or the footing does.
    pub runs_out: bool,
}

#[derive(Clone, Default, PartialEq)]
pub(crate) struct Lens {
    /// The usual value of each number of the context.
    pub(super) context: Map<u64, f64>,
    /// The first is the usual one. Each other holds in the part of the game that has one of its atoms.
    pub(super) grids: Vec<Arc<Grid>>,
    pub(super) grid_of_atom: Map<Atom, usize>,
}

impl Lens {
    pub(super) fn role(&self, path: u64, grid: usize) -> Role {
        let in_grid = self.grids.get(grid).and_then(|grid| {
            let axis_of = |path: u64| {
                grid.axes.iter().position(|(its, _)| *its == path).map(|it| (it, grid.axes[it].1))
            };
            let axis = axis_of(path).map(|(rank, size)| Role::Axis { rank, size });
            let axis = axis.or_else(|| {
                axis_of(path ^ FLOAT).map(|(rank, size)| Role::FloatAxis { rank, size })
            });
            let rank = || grid.details.iter().position(|it| it.path == path);
            axis.or_else(|| rank().map(|rank| Role::Detail { rank, detail: grid.details[rank] }))
        });
        in_grid
            .or_else(|| Some(Role::Context { usual: *self.context.get(&path)? }))
            .unwrap_or(Role::Ignored)
    }

    /// The place of the newest grid that one of these atoms has.
    pub(super) fn grid_for(&self, atoms: &[Atom]) -> usize {
        atoms.iter().filter_map(|atom| self.grid_of_atom.get(atom)).copied().max().unwrap_or(0)
    }

    /// The paths of the axes in a context.
    pub fn axes_in(&self, atoms: &[Atom]) -> Vec<u64> {
        self.grids
            .get(self.grid_for(atoms))
            .iter()
            .flat_map(|it| &it.axes)
            .map(|(path, _)| *path)
            .collect()
    }

    pub fn is_context(&self, path: u64) -> bool {
        self.context.contains_key(&path)
    }

    /// The same, with these numbers left out of the context.
    pub fn without(&self, paths: &Set<u64>) -> Self {
        let mut lens = self.clone();
        paths.iter().for_each(|path| _ = lens.context.remove(path));
        lens
    }
}
