//! The moments that a search may go on from, kept by their context and their place.
//!
//! This is Go-Explore's archive of cells, with the contexts ranked by their novelty as in iterated width.

mod novelties;
mod region;
mod suspects;
mod weights;

use std::sync::Arc;

use tickwell_core::Random;

use self::novelties::Novelties;
pub(crate) use self::region::{Node, Novelty, Rank, Region};
use self::suspects::Suspects;
use crate::cells::{Atom, Lens, Sight, is_leap};
use crate::trail::Trail;
use crate::util::{Map, Set, hash, index_below};

/// The share of the runs that push a counter on.
const SHARE_FOR_COUNTERS: f32 = 0.06;
/// A region that has this many new values is likely to be another part of the game.
const NEW_VALUES_OF_A_PART: usize = 3;
/// No more regions than this wait for a study.
const MAX_UNSTUDIED: usize = 16;

/// What a run is charged to.
#[derive(Clone, Copy)]
pub(crate) enum Source {
    Region(u64),
    Counter(u64),
    Nothing,
}

/// Where a run was before its context changed.
pub(crate) struct Passage<'a> {
    pub atoms: &'a [Atom],
    pub place: u64,
    pub spot: [i32; 2],
    pub region: u64,
    /// Whether the run uses menus and the like.
    pub is_wild: bool,
}

/// A region that wants a study.
pub(crate) struct Unstudied {
    pub trail: Trail,
    /// If much was new in it at once, as in a new room: those atoms, and all that it has.
    pub new_part: Option<[Vec<Atom>; 2]>,
}

pub(crate) struct Archive {
    regions: Vec<Region>,
    /// The place of each region, by its id.
    places: Map<u64, usize>,
    novelties: Novelties,
    suspects: Suspects,
    has_suspects: bool,
    has_new_suspects: bool,
    /// The lens as it was learnt, and the same without the noise.
    learnt: Arc<Lens>,
    lens: Arc<Lens>,
    /// It changes whenever what a thread remembers of the archive may no longer hold.
    pub epoch: u64,
    running_sums: Vec<f32>,
    choices_until_weighing: usize,
    /// Ways that the next runs begin with.
    waiting: Vec<Trail>,
    unstudied: Vec<(u64, Vec<Atom>)>,
    steps: u64,
    /// The steps since a novel context was last found.
    pub stale: u64,
    memory: usize,
    /// How many more trails may be kept before the memory is counted again.
    room: usize,
}

impl Archive {
    /// An archive of at most `memory` bytes. No other that a thread uses may have an `epoch` near this one.
    pub fn new(memory: usize, has_suspects: bool, epoch: u64) -> Self {
        Self {
            regions: Vec::new(),
            places: Map::default(),
            novelties: Novelties::default(),
            suspects: Suspects::default(),
            has_suspects,
            has_new_suspects: false,
            learnt: Arc::default(),
            lens: Arc::default(),
            epoch,
            running_sums: Vec::new(),
            choices_until_weighing: 0,
            waiting: Vec::new(),
            unstudied: Vec::new(),
            steps: 0,
            stale: 0,
            memory,
            room: 0,
        }
    }

    pub fn regions(&self) -> &[Region] {
        &self.regions
    }

    pub fn lens(&self) -> &Arc<Lens> {
        &self.lens
    }

    /// The lens with the counters left out.
    pub fn settled_lens(&self) -> Arc<Lens> {
        Arc::new(self.lens.without(&self.suspects.counters))
    }

    pub fn set_lens(&mut self, learnt: &Arc<Lens>) {
        if !Arc::ptr_eq(&self.learnt, learnt) {
            self.learnt = Arc::clone(learnt);
            self.apply_lens();
        }
    }

    fn apply_lens(&mut self) {
        let lens = self.learnt.without(&self.suspects.noise);
        if lens != *self.lens {
            self.lens = Arc::new(lens);
        }
        if self.regions.iter().flat_map(|it| &it.atoms).any(|(path, _)| !self.counts(*path)) {
            self.merge_regions();
        }
    }

    fn counts(&self, path: u64) -> bool {
        self.lens.is_context(path) && !self.suspects.is_left_out(path)
    }

    /// Returns the id of the region that a sight lies in, and that region's level of detail.
    pub fn enter(
        &mut self,
        sight: &Sight,
        from: Option<Passage>,
        trail: impl FnMut() -> Trail,
    ) -> (u64, u8) {
        let mut atoms = sight.atoms.clone();
        atoms
            .retain(|(path, _)| self.lens.is_context(*path) && !self.suspects.noise.contains(path));
        atoms.sort_unstable();
        let mut changed = atoms.clone();
        let source = from
            .as_ref()
            .and_then(|from| self.places.get(&from.region))
            .map(|it| &self.regions[*it]);
        let (was_aside, was_paused) =
            source.map_or((false, false), |it| (it.is_aside, it.is_paused));
        let area = source.map_or(0, |it| it.area);
        let is_wild = sight.is_paused || from.as_ref().is_some_and(|from| from.is_wild);
        if let Some(from) = &from {
            let before: Set<&Atom> = from.atoms.iter().collect();
            changed.retain(|atom| !before.contains(atom));
            self.has_new_suspects |= match (was_paused, is_wild) {
                _ if !self.has_suspects => false,
                (true, _) => !sight.is_paused && self.suspects.note_menu(&changed, from),
                // A load changes many things, and anywhere.
                (false, true) => false,
                (false, false) => self.suspects.note(&changed, (from, area), self.steps, trail),
            };
        }
        for list in [&mut atoms, &mut changed] {
            list.retain(|(path, _)| !self.suspects.is_left_out(*path));
        }
        let id = hash((&atoms, sight.hints.progress, sight.is_paused));
        let known = self.places.get(&id).copied();
        if let Some(place) = known
            && (!self.regions[place].is_aside || is_wild || was_aside || from.is_none())
        {
            return (id, self.regions[place].level);
        }
        // A game may begin in a menu, so what first follows from that is no aside.
        let is_wild = is_wild && (sight.is_paused || self.regions.iter().any(|it| !it.is_aside));
        let (novelty, new_values) = match is_wild {
            true => (Novelty::Mixture, Vec::new()),
            false => self.novelties.add(&atoms, &changed, sight.hints.progress),
        };
        let has_leapt = from.as_ref().is_none_or(|from| is_leap(from.spot, sight.spot()));
        let area = if has_leapt && novelty == Novelty::Value { id } else { area };
        let is_aside = is_wild || (was_aside && novelty != Novelty::Value);
        if novelty < Novelty::Mixture && !is_aside {
            self.choices_until_weighing = self.choices_until_weighing.min(self.regions.len() / 64);
            self.unstudied.drain(..self.unstudied.len().saturating_sub(MAX_UNSTUDIED));
            self.stale = 0;
            self.unstudied.push((id, new_values));
        }
        self.room = self.room.saturating_sub(1 + atoms.len() / 32);
        let place = known.unwrap_or_else(|| {
            self.places.insert(id, self.regions.len());
            self.regions.push(Region::new(atoms, sight.hints.progress, sight.is_paused));
            self.regions.len() - 1
        });
        let region = &mut self.regions[place];
        (region.novelty, region.is_aside) =
            (if is_aside { Novelty::Mixture } else { novelty }, is_aside);
        region.area = area;
        (id, region.level)
    }

    /// The region, for a caller that may keep one more trail in it. It is `None` if the region has gone.
    pub fn region_mut(&mut self, id: u64) -> Option<&mut Region> {
        self.room = self.room.saturating_sub(1);
        Some(&mut self.regions[*self.places.get(&id)?])
    }

    /// A moment to explore from.
    pub fn choose(&mut self, random: &mut Random) -> Option<(Trail, Source)> {
        if std::mem::take(&mut self.has_new_suspects) {
            self.apply_lens();
        }
        if self.room == 0 {
            self.fit_memory();
        }
        if let Some(trail) = self.waiting.pop() {
            return Some((trail, Source::Nothing));
        }
        if random.chance(SHARE_FOR_COUNTERS)
            && let Some((path, trail)) = self.suspects.choose(random)
        {
            return Some((trail, Source::Counter(path)));
        }
        let place = self.choose_region(random)?;
        let region = &mut self.regions[place];
        Some((region.choose()?, Source::Region(id_of(region))))
    }

    fn choose_region(&mut self, random: &mut Random) -> Option<usize> {
        self.choices_until_weighing =
            self.choices_until_weighing.checked_sub(1).unwrap_or_else(|| {
                self.running_sums = weights::running_sums(&self.regions);
                8 + self.regions.len() / 8
            });
        let point = self.running_sums.last()? * random.fraction();
        Some(
            self.running_sums.partition_point(|sum| *sum <= point).min(self.running_sums.len() - 1),
        )
    }

    /// Any moment, with the regions weighed as for exploring.
    pub fn sample(&mut self, random: &mut Random) -> Option<Trail> {
        let place = self.choose_region(random)?;
        let nodes = self.regions[place].nodes();
        nodes.get(index_below(nodes.len(), random)).map(|node| node.trail.clone())
    }

    /// A place to try the controls at. A key may do something at only one of them.
    pub fn next_to_probe(&mut self, random: &mut Random) -> Option<Trail> {
        let place = self.choose_region(random)?;
        self.regions[place].next_to_probe()
    }

    /// The way to the newest place of the region that lies furthest into the game.
    pub fn furthest(&self) -> Option<Trail> {
        let regions =
            self.regions.iter().filter(|it| it.novelty < Novelty::Mixture && it.places > 0);
        Some(
            regions
                .max_by_key(|it| (it.progress, it.distance))?
                .place_nodes()
                .last()?
                .trail
                .clone(),
        )
    }

    /// The newest region that has had no study, with those that may be new parts of the game first.
    pub fn take_unstudied(&mut self) -> Option<Unstudied> {
        let mut unstudied = std::mem::take(&mut self.unstudied);
        unstudied.retain(|(id, _)| self.places.contains_key(id));
        unstudied.iter_mut().for_each(|(_, atoms)| atoms.retain(|(path, _)| self.counts(*path)));
        unstudied.sort_by_key(|(_, atoms)| atoms.len() >= NEW_VALUES_OF_A_PART);
        let newest = unstudied.pop();
        self.unstudied = unstudied;
        let (id, atoms) = newest?;
        let region = &self.regions[self.places[&id]];
        let new_part = (atoms.len() >= NEW_VALUES_OF_A_PART).then(|| [atoms, region.atoms.clone()]);
        Some(Unstudied { trail: region.nodes().last()?.trail.clone(), new_part })
    }

    pub fn charge(&mut self, source: Source, steps: u64) {
        self.steps += steps;
        self.stale += steps;
        match source {
            Source::Region(id) => {
                self.places.get(&id).into_iter().for_each(|it| self.regions[*it].charge(steps))
            }
            Source::Counter(path) => self.waiting.extend(self.suspects.charge(path, steps)),
            Source::Nothing => {}
        }
    }

    /// Hears in which region a run has found itself. That differs from its source once the lens has changed.
    pub fn note_start(&mut self, source: Source, found_in: u64) {
        if let Source::Region(id) = source
            && let Some(&place) = self.places.get(&id)
        {
            let strays = &mut self.regions[place].strays;
            *strays = if id == found_in { 0 } else { strays.saturating_add(1) };
        }
    }

    /// Joins the regions that differ only in numbers which no longer count.
    fn merge_regions(&mut self) {
        let mut regions = std::mem::take(&mut self.regions);
        let mut new_ids = Map::default();
        for region in &mut regions {
            let old_id = id_of(region);
            region.atoms.retain(|(path, _)| self.counts(*path));
            new_ids.insert(old_id, id_of(region));
        }
        self.unstudied.iter_mut().for_each(|(id, _)| *id = new_ids.get(id).copied().unwrap_or(*id));
        self.refill(regions);
    }

    fn refill(&mut self, regions: Vec<Region>) {
        (self.places, self.novelties, self.running_sums) = Default::default();
        (self.epoch, self.choices_until_weighing) = (self.epoch.wrapping_add(1), 0);
        for region in regions {
            match self.places.get(&id_of(&region)) {
                Some(&place) => self.regions[place].absorb(&region),
                None => {
                    self.places.insert(id_of(&region), self.regions.len());
                    self.regions.push(region);
                }
            }
        }
        let mut before: &[Atom] = &[];
        for Region { atoms, novelty, progress, .. } in
            self.regions.iter_mut().filter(|it| !it.is_aside)
        {
            let changed: Vec<_> =
                atoms.iter().copied().filter(|it| before.binary_search(it).is_err()).collect();
            *novelty = self.novelties.add(atoms, &changed, *progress).0;
            before = atoms;
        }
    }

    /// Drops the details, and then the least novel and the oldest regions, until there is room again.
    #[cold]
    fn fit_memory(&mut self) {
        /// A trail with its node takes less than this, as a rule.
        const BYTES_PER_TRAIL: usize = 1024;
        let mut bytes = self.bytes();
        if bytes > self.memory / 4 * 3 {
            self.regions.iter_mut().for_each(Region::forget_details);
            self.epoch = self.epoch.wrapping_add(1);
            bytes = self.bytes();
        }
        while bytes > self.memory / 2 + self.memory / 8 && !self.regions.is_empty() {
            let mut regions: Vec<_> =
                std::mem::take(&mut self.regions).into_iter().enumerate().collect();
            regions.sort_by_key(|(place, it)| (it.novelty, std::cmp::Reverse(*place)));
            regions.truncate(regions.len() * 2 / 3);
            regions.sort_by_key(|(place, _)| *place);
            self.refill(regions.into_iter().map(|(_, region)| region).collect());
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
        trails.chain(self.regions.iter().map(Region::bytes)).sum()
    }
}

fn id_of(region: &Region) -> u64 {
    hash((&region.atoms, region.progress, region.is_paused))
}
