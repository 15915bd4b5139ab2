//! Finds the numbers of the context that are no progress, although they change seldom and stay changed.
//!
//! Each new context has the search explore the same places again, so these must go. There are two kinds:
//!
//! - *Noise* changes wherever the player is, or from one value to many others. The direction of the last
//!   dash is noise, and so are the remains of a particle. It is left out for good.
//! - A *counter*, such as that of deaths, gets one new value after another cheaply. It is left out too, and
//!   only its newest value is pushed on. If that stops being cheap it was progress after all, and goes back in.

use tickwell_core::Random;

use super::Passage;
use crate::cells::Atom;
use crate::trail::Trail;
use crate::util::{Map, Set};

/// A new value is cheap if it comes within this many steps of the last, or where an earlier one came.
const CHEAP_STEPS: u64 = 1500;
const CHEAP_VALUES_IN_A_ROW: u32 = 4;
/// Where more numbers than this change at once, the place of the change says nothing.
const MOST_CHANGES_AT_ONCE: usize = 3;
/// A number is noise once it has changed to more than this many values within one region.
const SUCCESSORS_OF_NOISE: usize = 4;
/// The same once it has come to one value in this many blocks of one area, which lie in as many columns and
/// as many rows as this. A way out of a room is long, but it is narrow.
const BLOCKS_OF_NOISE: usize = 9;
const LINES_OF_NOISE: usize = 3;
/// A block is this many places wide and high.
const BLOCK: i32 = 3;
/// The same once it has changed this often in a row along with a counter, and not always to the same value. The
/// place of a corpse does that, along with the deaths.
const CHANGES_WITH_COUNTER: u32 = 8;
const STUCK_STEPS: u64 = 10_000;
/// A counter is pushed until it has had this many values, which is enough to overflow a byte.
const MAX_VALUES: usize = 300;
/// One that has had more values than this is a counter for good.
const MOST_VALUES_OF_PROGRESS: usize = 48;
const MAX_LISTS: usize = 64;
const MAX_PLACES: usize = 256;
const MAX_WATCHED: usize = 1 << 13;

#[derive(Default)]
pub(super) struct Suspects {
    watched: Map<u64, Watched>,
    /// The new values that menus have given each number, and the values that it had before those.
    counted_by_menus: Map<u64, (Vec<u64>, Vec<u64>)>,
    pub noise: Set<u64>,
    pub counters: Set<u64>,
}

#[derive(Default)]
struct Watched {
    values: Set<u64>,
    /// For each region, the values that it has changed to there.
    successors: Map<u64, Vec<u64>>,
    /// For each area and each value, the blocks of places in which it has changed to that.
    blocks: Map<(u64, u64), Vec<[i32; 2]>>,
    /// How many times in a row a counter has changed along with it.
    changes_with_counter: u32,
    places: Set<u64>,
    cheap_values: u32,
    times_restored: u32,
    last_new_at: u64,
    /// For a counter: the way to its newest value, and the steps of the runs that have begun there.
    newest: Option<Trail>,
    spent: u64,
}

impl Watched {
    fn is_noise(&mut self, value: u64, (from, area): (&Passage, u64), has_counted: bool) -> bool {
        if self.successors.len().max(self.blocks.len()) >= MAX_LISTS {
            (self.successors, self.blocks) = Default::default();
        }
        self.changes_with_counter = if has_counted { self.changes_with_counter + 1 } else { 0 };
        let successors = with(self.successors.entry(from.region).or_default(), value);
        let blocks = with(
            self.blocks.entry((area, value)).or_default(),
            from.spot.map(|it| it.div_euclid(BLOCK)),
        );
        let lines = |axis: usize| blocks.iter().map(|block| block[axis]).collect::<Set<_>>().len();
        (blocks.len() >= BLOCKS_OF_NOISE && lines(0).min(lines(1)) >= LINES_OF_NOISE)
            || successors.len() > SUCCESSORS_OF_NOISE
            || (successors.len() > 1 && self.changes_with_counter >= CHANGES_WITH_COUNTER)
    }
}

/// Adds an item to a short list that lacks it.
fn with<T: PartialEq>(list: &mut Vec<T>, item: T) -> &[T] {
    if list.len() < MAX_LISTS && !list.contains(&item) {
        list.push(item);
    }
    list
}

impl Suspects {
    pub fn is_left_out(&self, path: u64) -> bool {
        self.noise.contains(&path) || self.counters.contains(&path)
    }

    /// Hears of a change of context, when the search has made `steps`. Returns whether it has left out another number.
    pub fn note(
        &mut self,
        changed: &[Atom],
        (from, area): (&Passage, u64),
        steps: u64,
        mut trail: impl FnMut() -> Trail,
    ) -> bool {
        let (mut has_left_out, is_small) = (false, changed.len() <= MOST_CHANGES_AT_ONCE);
        let has_counted = changed.iter().any(|(path, _)| self.counters.contains(path));
        for &(path, value) in changed {
            if self.watched.len() >= MAX_WATCHED && !self.watched.contains_key(&path) {
                continue;
            }
            let it = self.watched.entry(path).or_default();
            let is_new = it.values.insert(value);
            // A counter that is left out takes many values within one region.
            if it.values.len() >= MAX_VALUES
                || (!self.counters.contains(&path) && it.is_noise(value, (from, area), has_counted))
            {
                self.counters.remove(&path);
                has_left_out |= self.noise.insert(path);
                self.watched.remove(&path);
                continue;
            }
            let is_known_place =
                is_small && (it.places.len() >= MAX_PLACES || !it.places.insert(from.place));
            if is_new {
                let is_cheap = steps - std::mem::replace(&mut it.last_new_at, steps) < CHEAP_STEPS;
                it.cheap_values = if is_cheap || is_known_place { it.cheap_values + 1 } else { 0 };
                has_left_out |= it.cheap_values >= CHEAP_VALUES_IN_A_ROW * (1 + it.times_restored)
                    && self.counters.insert(path);
                (it.newest, it.spent) = (self.counters.contains(&path).then(&mut trail), 0);
            }
        }
        has_left_out
    }

    /// Hears of a change that a menu has made. That may bring back any old value, or choose among new ones.
    /// But a number that it keeps taking to new values only counts restarts or the like.
    pub fn note_menu(&mut self, changed: &[Atom], from: &Passage) -> bool {
        let before = self.noise.len();
        for &(path, value) in
            changed.iter().take(MAX_WATCHED.saturating_sub(self.counted_by_menus.len()))
        {
            let earlier = from.atoms.iter().find(|atom| atom.0 == path).map_or(0, |atom| atom.1);
            let (values, sources) = self.counted_by_menus.entry(path).or_default();
            let is_known = self.watched.get(&path).is_some_and(|it| it.values.contains(&value));
            if !is_known && !values.contains(&value) {
                with(values, value);
                if with(sources, earlier).len() >= CHEAP_VALUES_IN_A_ROW as usize {
                    self.noise.insert(path);
                }
            }
        }
        self.noise.len() > before
    }

    /// A counter to push on, with the way to its newest value.
    pub fn choose(&self, random: &mut Random) -> Option<(u64, Trail)> {
        let newest = |path: &u64| Some((*path, self.watched.get(path)?.newest.as_ref()?));
        let open: Vec<_> = self.counters.iter().filter_map(newest).collect();
        random.pick(&open).map(|(path, trail)| (*path, Trail::clone(trail)))
    }

    /// Charges a run to a counter. If the counter then goes back into the context, this returns its way.
    pub fn charge(&mut self, path: u64, steps: u64) -> Option<Trail> {
        let it = self.watched.get_mut(&path)?;
        it.spent += steps;
        let newest = it.newest.take_if(|_| it.spent > STUCK_STEPS)?;
        (it.values.len() <= MOST_VALUES_OF_PROGRESS).then(|| {
            (it.cheap_values, it.times_restored) = (0, it.times_restored + 1);
            it.successors.clear();
            self.counters.remove(&path);
            newest
        })
    }
}
