//! The moments that a search may go on from, kept by their context and their place.
//!
//! This is Go-Explore's archive of cells. A context gets a region of its own if it is new in some way, as in
//! iterated width. The countless mixtures of things that are known share one region for each depth.
//!
//! The regions that a player walks between, as with and without a key, are one *area*. A region whose area has been
//! entered by the same door before is a *twin*, and one that only menus and loads lead to is an *aside*.

mod entering;
mod lessons;
mod memory;
mod region;
mod weights;

use std::sync::Arc;

use tickwell_core::Random;

pub(crate) use self::entering::Passage;
pub(crate) use self::region::{Node, Rank, Region};
use crate::cells::{Evidence, Lens, Sighting};
use crate::trail::Trail;
use crate::util::{Map, Set, index_below};

/// The share of the runs that push a counter on.
const SHARE_FOR_COUNTERS: f32 = 0.08;

/// What a run is charged to.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Node { region: u64, node: u32 },
    Counter { region: u64, path: u64 },
    Nothing,
}

pub(crate) struct Archive {
    /// The deepest are last.
    regions: Vec<Region>,
    /// The index of each region, by its id.
    indices: Map<u64, usize>,
    region_of_context: Map<u64, u64>,
    /// The contexts that have their region only because a moment of it has turned out to lie in them.
    renamed: Set<u64>,
    /// For each depth of each area, its latest region and how many it has.
    layers: Map<u64, (u64, u32)>,
    /// The values and the measures of progress with which contexts have been entered.
    entered: Set<u64>,
    /// An archive that has been given its lens learns nothing.
    evidence: Option<Evidence>,
    fixed_lens: Arc<Lens>,
    /// It changes whenever what a thread remembers of the archive may no longer hold.
    pub epoch: u64,
    made: u64,
    /// The demotions of the evidence that the regions have been revised for.
    revised_for: u64,
    unstudied: Vec<u64>,
    steps: u64,
    /// The steps since a place was last found.
    pub stale: u64,
    doubted_at: u64,
    memory: usize,
    /// How many more trails may be kept before the memory is counted again.
    room: usize,
}

impl Archive {
    /// An archive of at most `memory` bytes, which learns its lens.
    pub fn new(memory: usize, has_cells: bool) -> Self {
        Self {
            evidence: Some(Evidence::new(has_cells)),
            ..Self::with_lens(memory, &Arc::default(), 0)
        }
    }

    /// No other archive that a thread uses may have an `epoch` near this one.
    pub fn with_lens(memory: usize, lens: &Arc<Lens>, epoch: u64) -> Self {
        let (regions, indices, region_of_context, layers, entered, unstudied) = Default::default();
        Self {
            regions,
            indices,
            region_of_context,
            renamed: Set::default(),
            layers,
            entered,
            evidence: None,
            fixed_lens: Arc::clone(lens),
            epoch,
            made: 0,
            revised_for: 0,
            unstudied,
            steps: 0,
            stale: 0,
            doubted_at: 0,
            memory,
            room: 0,
        }
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn region(&self, id: u64) -> Option<&Region> {
        Some(&self.regions[*self.indices.get(&id)?])
    }

    /// The region, for a caller that may keep one more trail in it. It is `None` if the region has gone.
    pub fn region_mut(&mut self, id: u64) -> Option<&mut Region> {
        self.room = self.room.saturating_sub(1);
        Some(&mut self.regions[*self.indices.get(&id)?])
    }

    /// The way to the first moment of the area that a region lies in.
    pub fn entrance_of(&self, id: u64) -> Option<Trail> {
        let area = self.region(id)?.area;
        let first = self.regions.iter().filter(|it| it.area == area).min_by_key(|it| it.id)?;
        first.nodes().first().map(|node| node.trail.clone())
    }

    pub fn region_of(&self, context: u64) -> Option<&Region> {
        self.region(*self.region_of_context.get(&context)?)
    }

    pub fn lens(&self) -> &Arc<Lens> {
        self.evidence.as_ref().map_or(&self.fixed_lens, Evidence::lens)
    }

    /// The lens with the grids, for an eye that looks without the archive.
    pub fn settled_lens(&self) -> Arc<Lens> {
        let mut lens = Lens::clone(self.lens());
        let grid_of = |context: &u64| Some((*context, self.region_of(*context)?.grid.clone()?));
        lens.grids = self.region_of_context.keys().filter_map(grid_of).collect();
        Arc::new(lens)
    }

    pub fn evidence(&mut self) -> Option<&mut Evidence> {
        self.evidence.as_mut()
    }

    /// Says whether the changes have made a lead.
    pub fn note(&mut self, seen: &Sighting, trail: impl FnMut() -> Trail) -> bool {
        let area = self.region(seen.region).map_or(0, |region| region.area);
        self.evidence
            .as_mut()
            .is_some_and(|it| it.note(seen, area, self.steps + seen.given_steps, trail))
    }

    fn renumber(&mut self, from: usize) {
        self.indices
            .extend(self.regions.iter().enumerate().skip(from).map(|(index, it)| (it.id, index)));
    }

    pub fn add_place(&mut self, region: u64, node: Node) {
        self.stale = 0;
        self.region_mut(region).into_iter().for_each(|it| it.add_place(node.clone()));
    }

    /// A moment to explore from.
    pub fn choose(&mut self, random: &mut Random) -> Option<(Trail, Source)> {
        let demotions = self.evidence.as_ref().map_or(0, |it| it.demotions);
        if std::mem::replace(&mut self.revised_for, demotions) != demotions {
            self.revise();
        }
        if self.room == 0 {
            self.fit_memory();
        }
        if random.chance(SHARE_FOR_COUNTERS)
            && let Some((path, lead)) =
                self.evidence.as_ref().and_then(|it| it.choose_counter(random))
        {
            return Some((lead.trail.clone(), Source::Counter { region: lead.region, path }));
        }
        let index = weights::choose(&self.regions, random)?;
        let region = &mut self.regions[index];
        let (node, trail) = region.choose()?;
        Some((trail, Source::Node { region: region.id, node }))
    }

    /// Any moment, with the regions weighed as for exploring.
    pub fn sample(&self, random: &mut Random) -> Option<Trail> {
        let nodes = self.regions[weights::choose(&self.regions, random)?].nodes();
        nodes.get(index_below(nodes.len(), random)).map(|node| node.trail.clone())
    }

    /// A place to try the controls at. A key may do something at only one of them.
    pub fn next_to_probe(&mut self, random: &mut Random) -> Option<Trail> {
        let index = weights::choose(&self.regions, random)?;
        self.regions[index].next_to_probe()
    }

    /// The way to the newest place of the region that lies furthest into the game.
    pub fn furthest(&self) -> Option<Trail> {
        let mut newest = self.regions.iter().rev().filter_map(|it| it.place_nodes().last());
        newest.next().map(|node| node.trail.clone())
    }

    /// Hears that a run has made so many steps, and in which region it had found itself at first. That differs from its
    /// source once the lens has changed.
    pub fn charge(&mut self, source: Source, steps: u64, found_in: Option<u64>) {
        self.steps += steps;
        self.stale += steps;
        match source {
            Source::Node { region: id, node } => {
                let Some(&index) = self.indices.get(&id) else { return };
                let region = &mut self.regions[index];
                if region.charge(steps) && self.evidence.is_some() && !self.unstudied.contains(&id)
                {
                    self.unstudied.push(id);
                }
                found_in.into_iter().for_each(|found_in| region.note_start(node, id == found_in));
            }
            Source::Counter { path, .. } => {
                self.evidence.iter_mut().for_each(|it| it.charge_counter(path, steps))
            }
            Source::Nothing => {}
        }
    }
}
