//! The moments that a search may go on from, kept by their context and their place.
//!
//! This is Go-Explore's archive of cells. A context gets a region of its own if it is new in some way, as in
//! iterated width. The countless mixtures of things that are known share one region for each depth.

mod region;
mod weights;

use std::sync::Arc;

use tickwell_core::Random;

pub(crate) use self::region::{Depth, Node, Rank, Region};
use crate::cells::{Change, Evidence, Grid, Lead, Lens, Sight, Sighting, Study};
use crate::trail::Trail;
use crate::util::{Map, Set, hash, index_below};

/// The share of the runs that push a counter on.
const SHARE_FOR_COUNTERS: f32 = 0.08;
/// This many mixtures at one depth of an area get regions of their own.
const REGIONS_OF_A_LAYER: u32 = 3;
const PLACES_OF_A_FINE_GRID: u32 = 100;
/// A region has stalled after this many steps with no new place.
const STEPS_OF_A_STALL: u64 = 1500;
/// A doubtful lead is followed after each so many steps in which no place has been found.
const STEPS_BEFORE_DOUBTFUL_LEAD: u64 = 10_000;

/// What a run is charged to.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Node { region: u64, node: u32 },
    Counter { region: u64, path: u64 },
    Nothing,
}

/// How a run has come into a context.
pub(crate) enum Passage<'a> {
    /// It has begun there.
    Start(Source),
    /// It has used menus, loads and the like, in this region.
    Wild(u64),
    Play {
        from: u64,
        changes: &'a [Change],
        has_leapt: bool,
    },
}

pub(crate) struct Archive {
    /// The deepest are last.
    regions: Vec<Region>,
    /// The place of each region, by its id.
    places: Map<u64, usize>,
    region_of_context: Map<u64, u64>,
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
        let (regions, places, region_of_context, layers, entered, unstudied) = Default::default();
        Self {
            regions,
            places,
            region_of_context,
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
        Some(&self.regions[*self.places.get(&id)?])
    }

    /// The region, for a caller that may keep one more trail in it. It is `None` if the region has gone.
    pub fn region_mut(&mut self, id: u64) -> Option<&mut Region> {
        self.room = self.room.saturating_sub(1);
        Some(&mut self.regions[*self.places.get(&id)?])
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
        self.evidence.as_mut().is_some_and(|it| it.note(seen, area, self.steps, trail))
    }

    /// The region that a sight lies in.
    pub fn enter(&mut self, sight: &Sight, passage: &Passage) -> &Region {
        let from = match *passage {
            Passage::Start(Source::Node { region, .. } | Source::Counter { region, .. })
            | Passage::Wild(region)
            | Passage::Play { from: region, .. } => self.region(region),
            Passage::Start(_) => None,
        };
        let is_plain =
            matches!(passage, Passage::Play { .. }) && from.is_some_and(|it| !it.is_aside);
        let known = self
            .region_of(sight.context)
            .filter(|it| !(it.is_aside && is_plain && !sight.is_paused));
        // The lens has changed since this moment was kept.
        let renamed = from.filter(|it| {
            matches!(passage, Passage::Start(_))
                && (it.depth.progress, it.is_paused) == (sight.hints.progress, sight.is_paused)
        });
        // A milestone has been left for a value that is none as yet.
        let is_same_otherwise = |it: &&Region| {
            (it.depth.progress, it.is_paused) == (sight.hints.progress, sight.is_paused)
        };
        if let Passage::Play { changes, .. } = passage
            && (known.is_none() || !changes.iter().any(|it| self.is_backward(it)))
            && !changes.iter().any(|it| self.lens().counts(it))
            && let Some(from) = from.filter(is_same_otherwise)
        {
            return &self.regions[self.places[&from.id]];
        }
        let id = match known.or(renamed) {
            Some(region) => region.id,
            None => self.open(sight, from.map(|it| it.id), passage),
        };
        if self.region_of_context.insert(sight.context, id).is_none() {
            self.room = self.room.saturating_sub(1);
        }
        &self.regions[self.places[&id]]
    }

    /// Forgets the region of a context if that is `parent`. A run may have begun in a moment that has the
    /// changes of a lead, between its audition and its arrival.
    pub fn make_way(&mut self, context: u64, parent: u64) {
        if self.region_of_context.get(&context) == Some(&parent) {
            self.region_of_context.remove(&context);
        }
    }

    /// Finds or makes a region for a context that is new.
    fn open(&mut self, sight: &Sight, from: Option<u64>, passage: &Passage) -> u64 {
        let (changes, has_leapt) = match passage {
            Passage::Play { changes, has_leapt, .. } => (*changes, *has_leapt),
            _ => (&[][..], false),
        };
        let counts = |change: &&Change| self.lens().counts(change);
        let changes: Vec<&Change> = changes.iter().filter(counts).collect();
        let is_backward = |change: &&Change| self.is_backward(change);
        let gain = if changes.is_empty() {
            0
        } else if changes.iter().all(is_backward) {
            -1
        } else {
            1
        };
        let values = changes.iter().map(|it| hash((it.path, it.to.to_bits())));
        let values = values.chain([hash(sight.hints.progress)]);
        // The column of a room comes round again in each row.
        let door = changes
            .iter()
            .filter(|it| has_leapt && it.is_step_up())
            .max_by(|a, b| a.to.total_cmp(&b.to));
        let door = door.map(|it| hash((it.path, it.to.to_bits())));
        let last_door = from.and_then(|id| self.region(id)).map_or(0, |it| it.door);
        let values = values.chain(door.map(|door| hash((door, last_door))));
        let is_novel = values.filter(|it| self.entered.insert(*it)).count() > 0;

        let (parent, from) = (from, from.and_then(|id| self.region(id)));
        // A game may begin in a menu, so what first follows from that is no aside.
        let has_begun = self.regions.last().is_some_and(|it| !it.is_aside);
        let is_by_menu = matches!(passage, Passage::Wild(_))
            || (from.is_some_and(|it| it.is_aside) && !is_novel);
        let is_aside = sight.is_paused || (is_by_menu && has_begun);
        let events = from.map_or(0, |it| it.depth.events).saturating_add_signed(gain);
        let depth = Depth { is_main: !is_aside, progress: sight.hints.progress, events };
        let (area, grid) = from.map_or((0, None), |it| (it.area, it.grid.clone()));
        let is_twin =
            if door.is_some() { !is_novel } else { from.is_some_and(|it| it.is_twin && !is_novel) };
        let is_elsewhere = has_leapt && gain > 0;

        self.made += 1;
        let area = if is_elsewhere { self.made } else { area };
        let (latest, count) = self.layers.entry(hash((area, depth, sight.is_paused))).or_default();
        if !is_novel && *count >= REGIONS_OF_A_LAYER && self.places.contains_key(latest) {
            return *latest;
        }
        (*latest, *count) = (self.made, *count + 1);
        let mut region = Region::new(self.made, depth, sight.is_paused);
        (region.area, region.grid, region.is_novel) = (area, grid, is_novel);
        (region.is_twin, region.door) = (is_twin, door.unwrap_or(last_door));
        (region.parent, region.gain) = (parent, gain);
        region.changes = changes.into_iter().copied().take(region::MAX_CHANGES).collect();
        if is_elsewhere && !is_aside && !self.evidence.as_ref().is_some_and(Evidence::has_cells) {
            region.study_at = 0;
        }
        let place = self.regions.partition_point(|it| it.depth <= depth);
        self.regions.insert(place, region);
        self.renumber(place);
        self.made
    }

    fn is_backward(&self, change: &Change) -> bool {
        self.evidence.as_ref().is_none_or(|it| it.is_backward(change))
    }

    fn renumber(&mut self, from: usize) {
        self.places
            .extend(self.regions.iter().enumerate().skip(from).map(|(place, it)| (it.id, place)));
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
        let place = weights::choose(&self.regions, random)?;
        let region = &mut self.regions[place];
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
        let place = weights::choose(&self.regions, random)?;
        self.regions[place].next_to_probe()
    }

    /// The way to the newest place of the region that lies furthest into the game.
    pub fn furthest(&self) -> Option<Trail> {
        let mut newest = self.regions.iter().rev().filter_map(|it| it.place_nodes().last());
        newest.next().map(|node| node.trail.clone())
    }

    /// Whether a lead waits for its audition, or a region for its study.
    pub fn has_lessons(&self) -> bool {
        let has_lead = |it: &Evidence| {
            it.has_lead(|id| is_stalled(&self.regions, &self.places, id)) || self.is_time_to_doubt()
        };
        !self.unstudied.is_empty() || self.evidence.as_ref().is_some_and(has_lead)
    }

    fn is_time_to_doubt(&self) -> bool {
        self.stale.min(self.steps - self.doubted_at) > STEPS_BEFORE_DOUBTFUL_LEAD
    }

    pub fn take_lead(&mut self) -> Option<Lead> {
        let is_stuck = self.is_time_to_doubt();
        let evidence = self.evidence.as_mut()?;
        evidence.take_lead(|id| is_stalled(&self.regions, &self.places, id)).or_else(|| {
            self.doubted_at = if is_stuck { self.steps } else { return None };
            evidence.take_doubtful_lead()
        })
    }

    /// The region that has last asked for a study, with a moment of it.
    pub fn take_unstudied(&mut self, random: &mut Random) -> Option<(u64, Trail)> {
        let region = self.unstudied.pop().and_then(|id| self.region(id))?;
        Some((region.id, region.moment_to_study(random)?))
    }

    /// Says whether the study has shown anything.
    pub fn note_study(&mut self, id: u64, study: &Study) -> bool {
        let Some(&place) = self.places.get(&id) else { return true };
        let region = &mut self.regions[place];
        let old = region.grid.clone().unwrap_or_default();
        let Some(grid) = Grid::after(&old, study, region.places < PLACES_OF_A_FINE_GRID) else {
            return false;
        };
        self.evidence.iter_mut().for_each(|evidence| evidence.note_study(study, &grid));
        if !grid.has_place_of(&old) && !self.evidence.as_ref().is_some_and(Evidence::has_cells) {
            region.outdate_places();
            self.epoch = self.epoch.wrapping_add(1);
        }
        let (grid, area) = (Arc::new(grid), region.area);
        // The regions that have taken the old grid over from this one get the new one too.
        let heirs = self.regions.iter_mut().filter(|it| it.area == area && it.id >= id);
        for region in heirs.filter(|it| it.grid.as_ref().is_none_or(|it| Arc::ptr_eq(it, &old))) {
            region.grid = Some(Arc::clone(&grid));
        }
        true
    }

    /// Hears that a run has made so many steps, and in which region it had found itself at first. That differs from its
    /// source once the lens has changed.
    pub fn charge(&mut self, source: Source, steps: u64, found_in: u64) {
        self.steps += steps;
        self.stale += steps;
        match source {
            Source::Node { region: id, node } => {
                let Some(&place) = self.places.get(&id) else { return };
                let region = &mut self.regions[place];
                if region.charge(steps) && self.evidence.is_some() && !self.unstudied.contains(&id)
                {
                    self.unstudied.push(id);
                }
                region.note_start(node, id == found_in);
            }
            Source::Counter { path, .. } => {
                self.evidence.iter_mut().for_each(|it| it.charge_counter(path, steps))
            }
            Source::Nothing => {}
        }
    }

    /// Joins each region to its parent that was entered by nothing but what has turned out to be noise, and
    /// works out the depths anew.
    fn revise(&mut self) {
        let (lens, mut regions) = (Arc::clone(self.lens()), std::mem::take(&mut self.regions));
        let has_cells = self.evidence.as_ref().is_some_and(Evidence::has_cells);
        regions.sort_by_key(|it| it.id);
        // A region that is joined to another has that one's place here.
        let mut places: Map<u64, usize> = Map::default();
        for mut region in regions {
            let is_void =
                !region.changes.is_empty() && !region.changes.iter().any(|it| lens.counts(it));
            if let Some(&place) = region.parent.and_then(|id| places.get(&id)) {
                let parent = &mut self.regions[place];
                if is_void && parent.could_hold(&region, has_cells) {
                    parent.absorb(&region);
                    places.insert(region.id, place);
                    continue;
                }
                let gain = if is_void { 0 } else { region.gain };
                region.depth.events = parent.depth.events.saturating_add_signed(gain);
                region.parent = Some(parent.id);
            }
            places.insert(region.id, self.regions.len());
            self.regions.push(region);
        }
        self.region_of_context
            .retain(|_, id| places.get(id).map(|it| *id = self.regions[*it].id).is_some());
        self.regions.sort_by_key(|it| it.depth);
        (self.places, self.layers) = Default::default();
        self.renumber(0);
        self.epoch = self.epoch.wrapping_add(1);
    }

    /// Drops the details, and then the least novel and the shallowest regions, until there is room again.
    #[cold]
    fn fit_memory(&mut self) {
        /// A trail with its node and its region takes less than this, as a rule.
        const BYTES_PER_TRAIL: usize = 1024;
        let mut bytes = self.bytes();
        if bytes > self.memory / 4 * 3 {
            self.regions.iter_mut().for_each(Region::forget_details);
            self.epoch = self.epoch.wrapping_add(1);
            bytes = self.bytes();
        }
        while bytes > self.memory / 2 + self.memory / 8 && !self.regions.is_empty() {
            self.regions.sort_by_key(|it| std::cmp::Reverse((it.is_novel, it.depth)));
            self.regions.truncate(self.regions.len() * 2 / 3);
            self.regions.sort_by_key(|it| (it.depth, it.id));
            self.regions.shrink_to_fit();
            // The contexts are learnt again from the runs that begin in them.
            (self.places, self.region_of_context, self.layers, self.entered) = Default::default();
            self.renumber(0);
            self.epoch = self.epoch.wrapping_add(1);
            bytes = self.bytes();
        }
        self.room = 1 + self.memory.saturating_sub(bytes) / BYTES_PER_TRAIL;
    }

    /// A trail keeps all its ancestors, so those are counted too.
    fn bytes(&self) -> usize {
        let mut counted = Set::default();
        let nodes = self.regions.iter().flat_map(Region::nodes);
        let trails = nodes.map(|node| {
            let uncounted = node.trail.ancestry().take_while(|link| counted.insert(link.id()));
            uncounted.map(Trail::own_bytes).sum::<usize>()
        });
        let entries =
            self.region_of_context.capacity() + self.layers.capacity() + self.entered.capacity();
        trails.chain(self.regions.iter().map(Region::bytes)).sum::<usize>() + 24 * entries
    }
}

fn is_stalled(regions: &[Region], places: &Map<u64, usize>, id: u64) -> bool {
    places.get(&id).is_none_or(|place| regions[*place].stale >= STEPS_OF_A_STALL)
}
