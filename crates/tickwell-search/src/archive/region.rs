//! The moments that a search keeps for one context: one for each place, and more where it is stuck.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::cells::{Atom, Sight};
use crate::trail::Trail;
use crate::util::Map;

pub(crate) const MAX_LEVEL: u8 = 4;
/// A region gets its next level of detail after this many steps with no new place, and as many
/// more for each place that it has. Each level takes four times as long as the one before.
const STUCK_AFTER: u64 = 1000;
const STUCK_AFTER_EACH_PLACE: u64 = 30;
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

/// How new a context was when it was first seen.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Novelty {
    /// One of its numbers had a value that it had never had.
    Value,
    /// Two of its numbers had never had their values at once.
    Pair,
    Mixture,
}

#[derive(Clone)]
pub(crate) struct Node {
    pub trail: Trail,
    pub rank: Rank,
    pub place: u64,
    pub spot: [i32; 2],
    pub scale: u64,
    /// How often runs have passed its place, and have begun at it.
    pub visits: u32,
    pub tries: u32,
    /// The tries since its trail was last replaced.
    tries_of_trail: u32,
    /// The node of its place. That is itself, unless it was kept for a detail.
    base: u32,
}

impl Node {
    pub fn new(trail: Trail, rank: Rank, sight: &Sight) -> Self {
        let (place, spot, scale) = (sight.place(1.0), sight.spot(), sight.scale);
        Self { trail, rank, place, spot, scale, visits: 0, tries: 0, tries_of_trail: 0, base: 0 }
    }
}

pub(crate) struct Region {
    pub atoms: Vec<Atom>,
    pub progress: Option<i64>,
    pub is_paused: bool,
    pub novelty: Novelty,
    /// Whether it has been reached only through menus, loads and the like.
    pub is_aside: bool,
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
    pub fn new(atoms: Vec<Atom>, progress: Option<i64>, is_paused: bool) -> Self {
        let (nodes, keys, queue) = Default::default();
        Self {
            atoms,
            progress,
            is_paused,
            novelty: Novelty::Mixture,
            is_aside: true,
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
        if rank.beats(node.rank) || gives_variety {
            (node.trail, node.rank, node.tries_of_trail) = (trail(), rank, 0);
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
    pub fn choose(&mut self) -> Option<Trail> {
        loop {
            let Reverse((queued, Reverse(index))) = self.queue.pop()?;
            let is_chosen = self.wear(index) <= queued + queued / 8;
            if is_chosen {
                let node = &mut self.nodes[index as usize];
                (node.tries, node.tries_of_trail) = (node.tries + 1, node.tries_of_trail + 1);
                let base = node.base as usize;
                self.nodes[base].visits = self.nodes[base].visits.saturating_add(1);
            }
            self.queue.push(Reverse((self.wear(index), Reverse(index))));
            if is_chosen {
                return Some(self.nodes[index as usize].trail.clone());
            }
        }
    }

    fn wear(&self, index: u32) -> u64 {
        let node = &self.nodes[index as usize];
        let visits = u64::from(self.nodes[node.base as usize].visits);
        (u64::from(node.tries) + 1).pow(2).saturating_mul(visits + 2)
    }

    pub fn charge(&mut self, steps: u64) {
        self.spent += steps;
        self.stale += steps;
        let stuck =
            (STUCK_AFTER + STUCK_AFTER_EACH_PLACE * u64::from(self.places)) << (2 * self.level);
        if self.stale > stuck && self.level < MAX_LEVEL {
            self.level += 1;
        }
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

    /// Takes the places of a region whose context has turned out to be the same.
    pub fn absorb(&mut self, other: &Self) {
        let stale = self.stale;
        for node in other.place_nodes() {
            if self.revisit(node.place, node.visits, node.rank, || node.trail.clone()).is_none() {
                self.add_place(node.clone());
            }
        }
        self.spent += other.spent;
        self.is_aside &= other.is_aside;
        self.stale = stale;
    }

    pub fn forget_details(&mut self) {
        let mut plain = Self::new(std::mem::take(&mut self.atoms), self.progress, self.is_paused);
        (plain.novelty, plain.area) = (self.novelty, self.area);
        plain.absorb(self);
        *self = plain;
    }

    /// Its memory, without that of the trails.
    pub fn bytes(&self) -> usize {
        let nodes = self.nodes.capacity() * (size_of::<Node>() + 16);
        2 * size_of::<Self>() + size_of_val(&self.atoms[..]) + nodes + self.keys.capacity() * 17
    }
}
