//! The moments that a search keeps for one context, or for a few alike: one for each place, and more where it is stuck.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use tickwell_core::Random;

use crate::cells::{Change, Grid, Sight, Spot};
use crate::trail::Trail;
use crate::util::{Map, index_below};

const MAX_LEVEL: u8 = 4;
pub(super) const MAX_CHANGES: usize = 16;
/// A region is studied once it has had this many steps, and then ever more seldom.
const STEPS_BEFORE_STUDY: u64 = 6000;
const STEPS_BEFORE_HASTY_STUDY: u64 = 600;
/// One with fewer places than this may have the wrong axes, and is studied sooner.
const FEW_PLACES: u32 = 24;
/// A region gets its next level of detail after this many steps with no new place, and as many
/// more for each place that it has. Each level takes three times as long as the one before.
const STUCK_AFTER: u64 = 1500;
const STUCK_AFTER_EACH_PLACE: u64 = 45;
/// A moment that is kept for a detail counts as this many times more worn than that of its place.
const WEAR_OF_A_DETAIL: u64 = 8;
/// One that lies in another region counts as passed this often.
const VISITS_OF_A_STRAY: u64 = 1000;
/// A cheaper way to a place must save at least this much.
const LEAST_SAVING: u32 = 8;
/// A moment that has led nowhere in this many runs may be doomed, and makes way for any other.
const TRIES_BEFORE_VARIETY: u32 = 12;

/// Which of two ways to a place is kept. The lesser is the better.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rank {
    pub preference: Reverse<i64>,
    pub used_up: u8,
    pub cost: u32,
}

impl Rank {
    pub fn beats(self, other: Self) -> bool {
        Self { cost: self.cost.saturating_add(LEAST_SAVING), ..self } <= other
    }
}

/// How far into the game a region lies.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Depth {
    /// Those that have been reached only through menus, loads and the like come before all others.
    pub is_main: bool,
    pub progress: Option<i64>,
    /// How often the context has changed on the way, less the changes that were undone.
    pub events: u32,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub trail: Trail,
    pub rank: Rank,
    pub place: u64,
    pub spot: Spot,
    pub scale: u64,
    /// How often runs have passed its place, and have begun at it.
    pub visits: u32,
    pub tries: u32,
    /// The tries since its trail was last replaced.
    tries_of_trail: u32,
    /// Whether its trail has turned out to end in another region.
    is_stray: bool,
    /// The node of its place. That is itself, unless it was kept for a detail.
    base: u32,
}

impl Node {
    pub fn new(trail: Trail, rank: Rank, sight: &Sight) -> Self {
        let (place, spot, scale) = (sight.place(1.0), sight.spot(), sight.scale);
        Self {
            trail,
            rank,
            place,
            spot,
            scale,
            visits: 0,
            tries: 0,
            tries_of_trail: 0,
            is_stray: false,
            base: 0,
        }
    }
}

pub(crate) struct Region {
    pub id: u64,
    pub depth: Depth,
    pub is_paused: bool,
    /// Whether it was entered with a value that no other had had.
    pub is_novel: bool,
    /// What changed on the way into it.
    pub changes: Vec<Change>,
    /// The region that it was entered from, and how much deeper it lies than that.
    pub parent: Option<u64>,
    pub gain: i32,
    /// A hash of the milestone by which its area was entered.
    pub door: u64,
    /// Whether that area had been entered in the same way before, with other things done or in hand.
    pub is_twin: bool,
    pub grid: Option<Arc<Grid>>,
    /// It asks for a study when it has spent so many steps.
    pub study_at: u64,
    /// It is the same for the regions that a player walks between, as with and without a key.
    pub area: u64,
    /// The fewest steps in which it has been reached.
    pub distance: u32,
    /// The steps of all runs that began in it, and of those since it last gained a place.
    pub spent: u64,
    pub stale: u64,
    /// How much counts as new within it. At 0 only places do.
    pub level: u8,
    pub places: u32,
    /// How many runs in a row from its nodes have found themselves in another region.
    pub strays: u32,
    /// The node at which the controls were last tried.
    probed: usize,
    nodes: Vec<Node>,
    /// The node for each place, and for each combination of a place and details.
    keys: Map<u64, u32>,
    queue: BinaryHeap<Reverse<(u64, Reverse<u32>)>>,
}

impl Region {
    pub fn new(id: u64, depth: Depth, is_paused: bool) -> Self {
        let (changes, nodes, keys, queue) = Default::default();
        Self {
            id,
            depth,
            is_paused,
            is_novel: false,
            changes,
            parent: None,
            gain: 0,
            door: 0,
            is_twin: false,
            grid: None,
            study_at: STEPS_BEFORE_STUDY,
            distance: u32::MAX,
            spent: 0,
            stale: 0,
            level: 0,
            area: 0,
            places: 0,
            probed: 0,
            strays: 0,
            nodes,
            keys,
            queue,
        }
    }

    /// Whether it has been reached only through menus, loads and the like.
    pub fn is_aside(&self) -> bool {
        !self.depth.is_main
    }

    /// Hears of `visits` to a place, and says whether there is a node for it. If so it returns that
    /// node's rank, after it has taken the new way if that is better.
    pub fn revisit(
        &mut self,
        place: u64,
        visits: u32,
        rank: Rank,
        trail: impl FnOnce() -> Trail,
    ) -> Option<Rank> {
        let node = &mut self.nodes[*self.keys.get(&place)? as usize];
        node.visits = node.visits.saturating_add(visits);
        let gives_variety = node.tries_of_trail >= TRIES_BEFORE_VARIETY
            && (rank.preference, rank.used_up) == (node.rank.preference, node.rank.used_up)
            && rank.cost <= node.rank.cost.saturating_add(node.rank.cost / 16).saturating_add(256);
        if rank.beats(node.rank) || gives_variety || node.is_stray {
            (node.trail, node.rank, node.tries_of_trail, node.is_stray) = (trail(), rank, 0, false);
            self.distance = self.distance.min(node.trail.length().steps);
        }
        Some(node.rank)
    }

    pub fn add_place(&mut self, node: Node) {
        let base = self.nodes.len() as u32;
        self.keys.insert(node.place, base);
        self.distance = self.distance.min(node.trail.length().steps);
        self.places += 1;
        self.stale = 0;
        self.push(Node { base, ..node });
    }

    /// Keeps a node if any of its keys is new, and says whether one was.
    pub fn add_details(&mut self, place: u64, keys: &[u64], node: impl FnOnce() -> Node) -> bool {
        let Some(&base) = self.keys.get(&place) else { return false };
        let (next, before) = (self.nodes.len() as u32, self.keys.len());
        keys.iter().for_each(|key| _ = self.keys.entry(*key).or_insert(next));
        let is_new = self.keys.len() > before;
        if is_new {
            self.push(Node { base, ..node() });
        }
        is_new
    }

    fn push(&mut self, node: Node) {
        let index = self.nodes.len() as u32;
        self.nodes.push(node);
        self.queue.push(Reverse((self.wear(index), Reverse(index))));
    }

    /// The node that has been tried least, at the place that has been passed least.
    pub fn choose(&mut self) -> Option<(u32, Trail)> {
        loop {
            let Reverse((queued, Reverse(index))) = self.queue.pop()?;
            let is_chosen = self.wear(index) <= queued.saturating_add(queued / 8);
            if is_chosen {
                let node = &mut self.nodes[index as usize];
                (node.tries, node.tries_of_trail) = (node.tries + 1, node.tries_of_trail + 1);
                let base = node.base as usize;
                self.nodes[base].visits = self.nodes[base].visits.saturating_add(1);
            }
            self.queue.push(Reverse((self.wear(index), Reverse(index))));
            if is_chosen {
                return Some((index, self.nodes[index as usize].trail.clone()));
            }
        }
    }

    fn wear(&self, index: u32) -> u64 {
        let node = &self.nodes[index as usize];
        let visits = u64::from(self.nodes[node.base as usize].visits)
            + if node.is_stray { VISITS_OF_A_STRAY } else { 0 };
        let weight = if node.base == index { 1 } else { WEAR_OF_A_DETAIL };
        (u64::from(node.tries) + 1).pow(2).saturating_mul(weight * (visits + 2))
    }

    /// Says whether it now wants a study.
    pub fn charge(&mut self, steps: u64) -> bool {
        self.spent += steps;
        self.stale += steps;
        let stuck = (STUCK_AFTER + STUCK_AFTER_EACH_PLACE * u64::from(self.places))
            * 3_u64.pow(self.level.into());
        if self.stale > stuck && self.level < MAX_LEVEL {
            self.level += 1;
        }
        let is_unsure = (self.places < FEW_PLACES && self.stale > STEPS_BEFORE_HASTY_STUDY)
            || self.grid.as_ref().is_none_or(|it| !it.is_sure);
        let haste = if is_unsure { STEPS_BEFORE_STUDY - STEPS_BEFORE_HASTY_STUDY } else { 0 };
        let wants_study = self.spent + haste >= self.study_at && !self.is_aside();
        if wants_study {
            self.study_at = 2 * self.spent + STEPS_BEFORE_STUDY;
        }
        wants_study
    }

    /// One of the later places, since the first may lie in a cut scene.
    pub fn moment_to_study(&self, random: &mut Random) -> Option<Trail> {
        let back = index_below(self.nodes.len().div_ceil(2), random);
        self.nodes.iter().rev().nth(back).map(|node| node.trail.clone())
    }

    /// Hears whether a run from a node has found itself here.
    pub fn note_start(&mut self, node: u32, is_here: bool) {
        self.nodes.get_mut(node as usize).into_iter().for_each(|it| it.is_stray = !is_here);
        self.strays = if is_here { 0 } else { self.strays + 1 };
    }

    /// The grid has changed. The moments stay, and their places are found anew by the runs from them.
    pub fn outdate_places(&mut self) {
        self.keys.clear();
        (self.level, self.stale) = (0, 0);
    }

    /// Each place in turn.
    pub fn next_to_probe(&mut self) -> Option<Trail> {
        let count = self.nodes.len();
        let turns = (1..=count).map(|turn| (self.probed + turn) % count);
        self.probed = turns.into_iter().find(|index| self.nodes[*index].base as usize == *index)?;
        Some(self.nodes[self.probed].trail.clone())
    }

    pub fn nodes(&self) -> &[Node] {
        &self.nodes
    }

    /// The one node of each place.
    pub fn place_nodes(&self) -> impl Iterator<Item = &Node> {
        self.nodes.iter().zip(0..).filter(|(node, index)| node.base == *index).map(|(node, _)| node)
    }

    /// Whether the places of another region would mean the same here.
    pub fn could_hold(&self, other: &Self, has_cells: bool) -> bool {
        let [grid, its] = [self, other].map(|it| it.grid.clone().unwrap_or_default());
        (has_cells || grid.has_place_of(&its))
            && Depth { events: other.depth.events, ..self.depth } == other.depth
    }

    /// Takes the places of a region whose context has turned out to be the same.
    pub fn absorb(&mut self, other: &Self) {
        self.take_places(other.place_nodes());
        self.spent += other.spent;
    }

    /// These are no new finds, so the region stays as stale as it was.
    fn take_places<'a>(&mut self, nodes: impl Iterator<Item = &'a Node>) {
        let stale = self.stale;
        for node in nodes {
            if self.revisit(node.place, node.visits, node.rank, || node.trail.clone()).is_none() {
                self.add_place(node.clone());
            }
        }
        self.stale = stale;
    }

    pub fn forget_details(&mut self) {
        self.begin_again_without(0);
    }

    /// Keeps the newer half of its places.
    pub fn thin_out(&mut self) {
        self.forget_details();
        self.begin_again_without(self.nodes.len().div_ceil(2));
    }

    /// Keeps only the nodes of its places, apart from so many of the oldest.
    fn begin_again_without(&mut self, oldest: usize) {
        let kept: Vec<Node> = self.place_nodes().skip(oldest).cloned().collect();
        (self.nodes, self.keys, self.queue) = Default::default();
        (self.places, self.level, self.stale, self.strays, self.probed) = Default::default();
        self.distance = u32::MAX;
        self.take_places(kept.iter());
    }

    /// Its memory, without that of the trails.
    pub fn bytes(&self) -> usize {
        let nodes = self.nodes.capacity() * (size_of::<Node>() + 16);
        2 * size_of::<Self>() + size_of_val(&self.changes[..]) + nodes + self.keys.capacity() * 17
    }
}
