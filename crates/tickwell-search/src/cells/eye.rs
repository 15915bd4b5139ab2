//! Looks at the game through a lens, and says which context and which place it is in.

use std::sync::Arc;

use tickwell_core::host::Numbers;

use super::change::{Change, Spot};
use super::grid::{Grid, MAX_AXES, MAX_DETAILS};
use super::lens::{Lens, Role};
use super::values::Values;
use crate::play::Play;
use crate::subject::{HintedCells, Hints};
use crate::util::hash;

pub(super) const LOOKS_A_SECOND: f32 = 8.0;
/// An author's cell costs little to look at.
const LOOKS_A_SECOND_WITH_CELLS: f32 = 15.0;
/// A look at this many numbers costs more than several ticks do, as a rule.
const NUMBERS_OF_A_LARGE_STATE: usize = 200;
const LOOKS_A_SECOND_AT_A_LARGE_STATE: f32 = 5.0;
/// A state is looked at half as often, a third as often and so on, for each time that it has this many numbers.
const NUMBERS_PER_LOOK: usize = 20_000;
/// Things tend to rest at round numbers, so cells begin a little before those.
const CELL_OFFSET: f64 = 0.06;

#[derive(Clone, Default)]
pub(crate) struct Sight {
    /// A hash of the numbers of the context, of the author's measure of progress, and of the pause.
    pub context: u64,
    pub is_paused: bool,
    pub hints: Hints,
    /// This changes whenever the game rewinds or loads.
    pub ticks_undone: u64,
    /// What has changed since the look before, apart from the noise.
    pub changes: Vec<Change>,
    /// A hash for each detail, or 0.
    pub details: [u64; MAX_DETAILS],
    /// A hash of the counters.
    pub counts: u64,
    /// How many of the details that run out have done so.
    pub used_up: u8,
    /// A hash of the sizes of the cells. Spots can be compared only where it is the same.
    pub scale: u64,
    /// The position along each axis, in cells.
    along: [Option<f64>; MAX_AXES],
    /// A hash of the author's cell.
    exact: Option<u64>,
}

impl Sight {
    /// A hash of the place, in a grid that has this many cells for each of the usual ones.
    pub fn place(&self, fineness: f64) -> u64 {
        match self.exact {
            // Whatever a menu is opened over, it is the same menu.
            None if self.is_paused => 0,
            None => hash((self.scale, [0, 1].map(|axis| self.cell_along(axis, fineness)))),
            Some(exact) => exact,
        }
    }

    /// A hash of the position along the further axes, such as those of a crate.
    pub fn beyond_the_place(&self) -> u64 {
        (2..MAX_AXES).fold(0, |sum, axis| hash((sum, self.cell_along(axis, 1.0))))
    }

    /// A hash of the context and the place.
    pub fn cell(&self) -> u64 {
        hash((self.context, self.place(1.0)))
    }

    pub fn spot(&self) -> Spot {
        Some([self.cell_along(0, 1.0)?, self.cell_along(1, 1.0).unwrap_or(0)])
    }

    fn cell_along(&self, axis: usize, fineness: f64) -> Option<i32> {
        Some((self.along[axis]? * fineness + CELL_OFFSET).floor() as i32)
    }
}

/// What the eye keeps for each slot of its values.
#[derive(Clone, Copy)]
struct Watch {
    role: Role,
    changed_at: u32,
    streak: u32,
}

pub(crate) struct Eye {
    lens: Arc<Lens>,
    grid: Arc<Grid>,
    numbers: Numbers,
    /// It is there if the author has given cells.
    hinted: Option<HintedCells>,
    pub(super) values: Values,
    watches: Vec<Watch>,
    /// How far the player has moved in raw memory.
    shift: u64,
    looks: u32,
    /// The sum of the numbers' shares of the context.
    context_sum: u64,
    pub sight: Sight,
}

impl Eye {
    pub fn new(lens: &Arc<Lens>, has_cells: bool) -> Self {
        let hinted = has_cells.then(HintedCells::default);
        let (own_lens, grid, numbers, values, watches, sight) = Default::default();
        let mut eye = Self {
            lens: own_lens,
            grid,
            numbers,
            hinted,
            values,
            watches,
            shift: 0,
            looks: 0,
            context_sum: 0,
            sight,
        };
        eye.set_lens(lens);
        eye
    }

    pub fn lens(&self) -> &Arc<Lens> {
        &self.lens
    }

    pub fn has_cells(&self) -> bool {
        self.hinted.is_some()
    }

    pub fn set_lens(&mut self, lens: &Arc<Lens>) {
        if !Arc::ptr_eq(&self.lens, lens) {
            self.lens = Arc::clone(lens);
            self.assign_roles();
        }
    }

    fn assign_roles(&mut self) {
        self.watches.clear();
        self.watch_new_slots();
        let shares =
            self.lens.milestones.keys().map(|&path| {
                self.lens.share_of_context(path, self.values.get(path).unwrap_or(0.0))
            });
        self.context_sum = shares.fold(0, u64::wrapping_add);
        let counters = self.values.slots.iter().zip(&self.watches);
        let counters = counters.filter(|(_, watch)| watch.role == Role::Counter);
        self.sight.counts =
            counters.map(|(it, _)| share_of_counts(it.path, it.value)).fold(0, u64::wrapping_add);
    }

    fn watch_new_slots(&mut self) {
        let watch = |path| Watch { role: self.lens.role(path), changed_at: 0, streak: 0 };
        let known = self.watches.len();
        self.watches.extend(self.values.slots[known..].iter().map(|slot| watch(slot.path)));
    }

    /// Places the latest look in this grid, and the later ones too.
    pub fn set_grid(&mut self, grid: &Arc<Grid>) {
        if !Arc::ptr_eq(&self.grid, grid) {
            self.grid = Arc::clone(grid);
            self.locate();
        }
    }

    /// The steps between two looks.
    pub fn interval(&self, play: &mut Play) -> u32 {
        let count = self.numbers.all().len();
        let rate = match count {
            _ if self.has_cells() => LOOKS_A_SECOND_WITH_CELLS,
            ..NUMBERS_OF_A_LARGE_STATE => LOOKS_A_SECOND,
            _ => LOOKS_A_SECOND_AT_A_LARGE_STATE,
        };
        steps_between_looks(rate, play) * (1 + count / NUMBERS_PER_LOOK) as u32
    }

    /// Whether the latest look has found no numbers at all.
    pub fn is_blind(&self) -> bool {
        self.values.slots.is_empty()
    }

    pub fn look(&mut self, play: &mut Play) -> &Sight {
        let begins_anew = self.values.is_full();
        if begins_anew {
            self.values = Values::default();
            self.assign_roles();
        }
        match &mut self.hinted {
            Some(cells) => {
                play.running().read_cells(cells);
                self.values.update(&cells.0);
            }
            None => {
                play.read_numbers(&mut self.numbers);
                self.values.update(self.numbers.all());
            }
        }
        self.tally_changes();
        if begins_anew {
            self.sight.changes.clear();
        }
        let sight = &mut self.sight;
        sight.hints = play.running().hints();
        sight.ticks_undone = play.ticks_undone();
        sight.is_paused = play.running().status().is_paused;
        sight.context = hash((self.context_sum, sight.hints.progress, sight.is_paused));
        if let Some(grid) = self.lens.grids.get(&sight.context) {
            self.grid = Arc::clone(grid);
        }
        self.locate();
        &self.sight
    }

    /// The context that the latest look would have had without these changes.
    pub fn context_before(&self, changes: &[Change]) -> u64 {
        let sum = changes.iter().fold(self.context_sum, |sum, Change { path, from, to, .. }| {
            let share = |value: &f64| self.lens.share_of_context(*path, *value);
            sum.wrapping_sub(share(to)).wrapping_add(share(from))
        });
        hash((sum, self.sight.hints.progress, self.sight.is_paused))
    }

    fn tally_changes(&mut self) {
        self.watch_new_slots();
        self.looks = self.looks.wrapping_add(1);
        self.sight.changes.clear();
        let changed = &self.values.changed;
        for (nth, &(slot, from)) in changed.iter().enumerate() {
            let watch = &mut self.watches[slot];
            if watch.role == Role::Noise {
                continue;
            }
            let (path, to) = (self.values.slots[slot].path, self.values.slots[slot].value);
            let since =
                self.looks.wrapping_sub(std::mem::replace(&mut watch.changed_at, self.looks));
            watch.streak = if since == 1 { watch.streak + 1 } else { 1 };
            let neighbours = [nth.wrapping_sub(1), nth + 1].map(|it| changed.get(it));
            let is_wide = neighbours
                .iter()
                .flatten()
                .any(|it| self.values.slots[it.0].path.abs_diff(path) == 1);
            self.sight.changes.push(Change { path, from, to, streak: watch.streak, is_wide });
            let (sum, [gone, come]) = match watch.role {
                Role::Counter => {
                    (&mut self.sight.counts, [from, to].map(|it| share_of_counts(path, it)))
                }
                _ => (
                    &mut self.context_sum,
                    [from, to].map(|it| self.lens.share_of_context(path, it)),
                ),
            };
            *sum = sum.wrapping_sub(gone).wrapping_add(come);
        }
    }

    fn locate(&mut self) {
        let Self { sight, grid, values, shift, .. } = self;
        *shift = grid.marks.shift(values, *shift);
        sight.scale = grid.scale();
        sight.along = std::array::from_fn(|rank| {
            grid.axes.get(rank).and_then(|axis| {
                Some(values.number(axis.path, if rank < 2 { *shift } else { 0 })? / axis.size)
            })
        });
        (sight.details, sight.used_up) = Default::default();
        for (detail, to) in grid.details.iter().zip(&mut sight.details) {
            let value = values.number(detail.path, *shift).unwrap_or(detail.usual);
            *to = hash((detail.path, value.total_cmp(&detail.usual)));
            sight.used_up += u8::from(detail.runs_out && value != detail.usual);
        }
        sight.exact = self
            .hinted
            .as_ref()
            .map(|_| values.slots.iter().fold(0, |sum, slot| hash((sum, slot.value.to_bits()))));
    }
}

pub(super) fn steps_between_looks(looks_a_second: f32, play: &mut Play) -> u32 {
    (play.running().ticks_a_second() / looks_a_second).round().clamp(1.0, 1000.0) as u32
}

fn share_of_counts(path: u64, value: f64) -> u64 {
    if value == 0.0 { 0 } else { hash((path, value.to_bits())) }
}
