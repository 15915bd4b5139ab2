//! Makes a lens from the studies.
//!
//! The context is learnt for the whole game. But the player's position may lie elsewhere in each part of
//! it, as where raw memory gives the player another slot in each room. So each part has a grid of its own.

use std::sync::Arc;

use super::Atom;
use super::lens::{Grid, Lens};
use super::study::Study;
use super::table::Table;
use crate::util::Map;

/// A part's own grid is used once it has had this many studies.
const STUDIES_OF_A_PART: u32 = 4;
const MAX_PARTS: usize = 1024;
/// The tables of the oldest parts are dropped once all have this many variables. Their grids stay.
const MAX_VARIABLES_OF_PARTS: usize = 1 << 18;

#[derive(Default)]
pub(crate) struct Learner {
    whole: Table,
    /// The first part is all of the game that is no other's.
    parts: Vec<Part>,
    part_of_atom: Map<Atom, usize>,
    pub lens: Arc<Lens>,
}

#[derive(Default)]
struct Part {
    table: Option<Table>,
    grid: Arc<Grid>,
}

impl Learner {
    /// Begins a part, which holds wherever the context has one of these new atoms. It takes over the grid
    /// of the context `around` them. Returns how many studies it wants.
    pub fn begin_part(&mut self, atoms: &[Atom], around: &[Atom]) -> u32 {
        if self.parts.is_empty() || self.parts.len() == MAX_PARTS {
            return 0;
        }
        let grid = Arc::clone(&self.parts[self.part_for(around)].grid);
        self.part_of_atom.extend(atoms.iter().map(|atom| (*atom, self.parts.len())));
        self.parts.push(Part { table: Some(Table::default()), grid });
        let mut variables = 0;
        for part in self.parts.iter_mut().rev() {
            variables += part.table.as_ref().map_or(0, Table::len);
            part.table.take_if(|_| variables > MAX_VARIABLES_OF_PARTS);
        }
        STUDIES_OF_A_PART
    }

    fn part_for(&self, atoms: &[Atom]) -> usize {
        atoms.iter().filter_map(|atom| self.part_of_atom.get(atom)).copied().max().unwrap_or(0)
    }

    pub fn add(&mut self, study: &Study) {
        self.whole.add(study);
        if self.parts.is_empty() {
            self.parts.push(Part { table: Some(Table::default()), grid: Arc::default() });
        }
        let place = self.part_for(&study.atoms);
        if let Part { table: Some(table), grid } = &mut self.parts[place] {
            table.add(study);
            let new = table.grid(grid);
            let is_ripe = table.studies >= STUDIES_OF_A_PART || grid.axes.is_empty();
            if is_ripe && new != **grid {
                *grid = Arc::new(new);
            }
        }
        let grids = self.parts.iter().map(|part| Arc::clone(&part.grid)).collect();
        let lens = Lens {
            context: self.whole.context().collect(),
            grids,
            grid_of_atom: self.part_of_atom.clone(),
        };
        if lens != *self.lens {
            self.lens = Arc::new(lens);
        }
    }
}
