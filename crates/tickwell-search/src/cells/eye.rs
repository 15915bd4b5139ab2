//! Looks at the game through a lens, and says which context and which place it is in.

use std::sync::Arc;

use tickwell_core::host::Numbers;

use super::floats::float_at;
use super::lens::{Atom, Lens, MAX_AXES, MAX_DETAILS, Role};
use crate::play::Play;
use crate::subject::{HintedCells, Hints};
use crate::util::hash;

const LOOKS_A_SECOND: f32 = 15.0;
/// A state is looked at half as often, a third as often and so on, for each time that it has this many numbers.
const NUMBERS_PER_LOOK: usize = 5000;
const AXES_OF_A_PLACE: usize = 3;
const CELLS_OF_A_LEAP: u32 = 5;
/// Things tend to rest at round numbers, so cells begin a little before those.
const CELL_OFFSET: f64 = 0.06;

#[derive(Clone, Default)]
pub(crate) struct Sight {
    /// The numbers of the context that differ from their usual values.
    pub atoms: Vec<Atom>,
    /// A hash of those, of the author's measure of progress, and of the pause.
    pub context: u64,
    pub is_paused: bool,
    pub hints: Hints,
    /// A hash for each detail, or 0.
    pub details: [u64; MAX_DETAILS],
    /// How many of the details that run out have done so.
    pub used_up: u8,
    /// A hash of the sizes of the cells. Spots can be compared only where it is the same.
    pub scale: u64,
    /// The position along each axis, in cells.
    along: [Option<f64>; MAX_AXES],
    /// A hash of the fields of the author's cell that are no part of the context.
    exact: u64,
}

impl Sight {
    /// A hash of the place, in a grid that has this many cells for each of the usual ones.
    pub fn place(&self, fineness: f64) -> u64 {
        let axes = self.along.iter().flatten();
        // Whatever a menu is opened over, it is the same menu.
        let axes = axes.take(if self.is_paused { 0 } else { AXES_OF_A_PLACE });
        axes.fold(self.exact, |sum, along| {
            hash((sum, (along * fineness + CELL_OFFSET).floor() as i64))
        })
    }

    /// A hash of the context and the place.
    pub fn cell(&self) -> u64 {
        hash((self.context, self.place(1.0)))
    }

    /// Where it lies on a map.
    pub fn spot(&self) -> [i32; 2] {
        let mut along =
            self.along.iter().flatten().map(|along| (along + CELL_OFFSET).floor() as i32);
        [(); 2].map(|()| along.next().unwrap_or(0))
    }
}

/// Whether the player has been put somewhere else between two looks, as by a death or a door.
pub(crate) fn is_leap(from: [i32; 2], to: [i32; 2]) -> bool {
    from.iter().zip(to).any(|(from, to)| from.abs_diff(to) >= CELLS_OF_A_LEAP)
}

pub(crate) struct Eye {
    lens: Arc<Lens>,
    numbers: Numbers,
    /// It is there if the author has given cells.
    hinted: Option<HintedCells>,
    /// The numbers of the latest look, and their roles. Only those that have changed are looked at again.
    seen: Vec<(u64, u64)>,
    roles: Vec<Role>,
    changed: Vec<usize>,
    /// The places at which floats begin that are axes.
    floats: Vec<usize>,
    /// The sum of the atoms' hashes.
    atom_sum: u64,
    grid: usize,
    pub sight: Sight,
}

impl Eye {
    pub fn new(lens: Arc<Lens>, has_cells: bool) -> Self {
        let hinted = has_cells.then(HintedCells::default);
        let (numbers, seen, roles, changed, floats, sight) = Default::default();
        Self { lens, numbers, hinted, seen, roles, changed, floats, atom_sum: 0, grid: 0, sight }
    }

    pub fn lens(&self) -> &Arc<Lens> {
        &self.lens
    }

    pub fn set_lens(&mut self, lens: &Arc<Lens>) {
        if !Arc::ptr_eq(&self.lens, lens) {
            self.lens = Arc::clone(lens);
            self.forget();
        }
    }

    /// The steps between two looks.
    pub fn interval(&self, play: &mut Play) -> u32 {
        let usual =
            (play.running().ticks_a_second() / LOOKS_A_SECOND).round().clamp(1.0, 1000.0) as u32;
        usual * (1 + self.numbers.all().len() / NUMBERS_PER_LOOK) as u32
    }

    /// The numbers of the author's cell, or else those of the state.
    pub fn read(&mut self, play: &mut Play) -> &[(u64, f64)] {
        read(&mut self.numbers, &mut self.hinted, play)
    }

    pub fn look(&mut self, play: &mut Play) -> &Sight {
        self.read(play);
        let before = self.atom_sum;
        self.update();
        if self.atom_sum != before
            && let grid = self.lens.grid_for(&self.sight.atoms)
            && grid != self.grid
        {
            self.forget();
            self.grid = grid;
            self.update();
        }
        let sight = &mut self.sight;
        sight.scale = self.lens.grids.get(self.grid).map_or(0, |grid| grid.scale);
        sight.hints = play.running().hints();
        sight.is_paused = play.running().status().is_paused;
        sight.context = hash((self.atom_sum, sight.hints.progress, sight.is_paused));
        sight
    }

    fn forget(&mut self) {
        self.seen.clear();
        self.roles.clear();
        self.floats.clear();
        (self.sight, self.atom_sum, self.grid) = Default::default();
    }

    /// Takes what has gone out of the sight, and then puts in what has come.
    fn update(&mut self) {
        let numbers = self.hinted.as_ref().map_or(self.numbers.all(), |cells| &cells.0);
        let mut changed = std::mem::take(&mut self.changed);
        changed.clear();
        let pairs = numbers.iter().zip(&self.seen).enumerate();
        changed.extend(
            pairs
                .filter(|(_, (new, old))| (new.0, new.1.to_bits()) != **old)
                .map(|(place, _)| place),
        );
        let (count, earlier_count, is_hinted) =
            (numbers.len(), self.seen.len(), self.hinted.is_some());
        let mut tally = Tally { sight: &mut self.sight, atom_sum: &mut self.atom_sum, is_hinted };
        for place in changed.iter().copied().chain(count..earlier_count) {
            tally.remove(self.seen[place], self.roles[place]);
        }
        self.seen.resize(count, (u64::MAX, 0));
        self.roles.resize(count, Role::Ignored);
        for place in changed.iter().copied().chain(earlier_count..count) {
            let (path, value) = numbers[place];
            if std::mem::replace(&mut self.seen[place], (path, value.to_bits())).0 != path {
                self.roles[place] = self.lens.role(path, self.grid);
                self.floats.retain(|it| *it != place);
                self.floats
                    .extend(matches!(self.roles[place], Role::FloatAxis { .. }).then_some(place));
            }
            tally.add(self.seen[place], self.roles[place]);
        }
        for &place in &self.floats {
            if let Some(Role::FloatAxis { rank, size }) = self.roles.get(place) {
                self.sight.along[*rank] = float_at(numbers, place).map(|value| value / size);
            }
        }
        self.changed = changed;
    }
}

/// Counts single numbers into a sight, and out of it.
struct Tally<'a> {
    sight: &'a mut Sight,
    atom_sum: &'a mut u64,
    /// All the fields of an author's cell count as they are.
    is_hinted: bool,
}

impl Tally<'_> {
    fn add(&mut self, atom: Atom, role: Role) {
        let (sight, value) = (&mut *self.sight, f64::from_bits(atom.1));
        match role {
            Role::Context { usual } if value == usual => return,
            Role::Context { .. } => {
                sight.atoms.push(atom);
                *self.atom_sum = self.atom_sum.wrapping_add(hash(atom));
                return;
            }
            Role::Ignored | Role::FloatAxis { .. } => {}
            Role::Axis { rank, size } => {
                sight.along[rank] = Some(if self.is_hinted { value } else { value / size })
            }
            Role::Detail { rank, detail } => {
                sight.details[rank] = hash((atom.0, value.total_cmp(&detail.usual)));
                sight.used_up += u8::from(detail.runs_out && value != detail.usual);
            }
        }
        if self.is_hinted {
            sight.exact = sight.exact.wrapping_add(hash(atom));
        }
    }

    fn remove(&mut self, atom: Atom, role: Role) {
        let sight = &mut *self.sight;
        match role {
            Role::Context { .. } => {
                if let Some(place) = sight.atoms.iter().rposition(|it| *it == atom) {
                    sight.atoms.swap_remove(place);
                    *self.atom_sum = self.atom_sum.wrapping_sub(hash(atom));
                }
                return;
            }
            Role::Ignored | Role::FloatAxis { .. } => {}
            Role::Axis { rank, .. } => sight.along[rank] = None,
            Role::Detail { rank, detail } => {
                sight.details[rank] = 0;
                sight.used_up -=
                    u8::from(detail.runs_out && f64::from_bits(atom.1) != detail.usual);
            }
        }
        if self.is_hinted {
            sight.exact = sight.exact.wrapping_sub(hash(atom));
        }
    }
}

fn read<'a>(
    numbers: &'a mut Numbers,
    hinted: &'a mut Option<HintedCells>,
    play: &mut Play,
) -> &'a [(u64, f64)] {
    match hinted {
        Some(cells) => {
            play.running().read_cells(cells);
            &cells.0
        }
        None => {
            play.read_numbers(numbers);
            numbers.all()
        }
    }
}
