//! All the changes of one number so far, and whether they show that it is no progress.

use super::change::{Change, Spot};
use crate::util::{Map, Set, hash};

/// A number is noise once it has made the same change at this many spots of one area.
const SPOTS_OF_NOISE: usize = 6;
/// A number that has changed at more spots of one area than this, with no leap, is doubtful.
const SPOTS_OF_PROGRESS: usize = 3;
/// Spots count as one unless they are this many cells apart.
const CELLS_BETWEEN_SPOTS: u32 = 3;
/// A way out of a room may be long, but it is narrow. So the spots of a leap must also lie in this many
/// columns, and in as many rows.
const LINES_OF_NOISE: usize = 3;
/// It is noise too once it has gone from one value to more than this many others, or has changed at
/// this many looks in a row, or has had this many values. Those are enough to overflow a byte.
const SUCCESSORS_OF_NOISE: usize = 5;
const STREAK_OF_NOISE: u32 = 8;
const MAX_VALUES: usize = 300;
/// A new value is cheap if it comes within this many steps of the last, or where an earlier one came.
const CHEAP_STEPS: u64 = 800;
const CHEAP_VALUES_OF_A_COUNTER: u32 = 3;
/// A field of an author's cell belongs to the place once it has turned back this often.
const TURNS_OF_A_PLACE: u32 = 3;
/// A counter that has become hard to raise is progress if it goes up anywhere and has had more values than
/// the first of these, or goes up at few places and has had no more than the second.
const VALUES_OF_A_SCORE: usize = 16;
const MOST_VALUES_OF_ROOMS: usize = 48;
/// The lists of one number are begun anew at this many.
const MAX_LISTS: usize = 512;

/// Where a change was seen.
#[derive(Clone, Copy)]
pub(super) struct Scene {
    pub area: u64,
    pub spot: Spot,
    pub has_leapt: bool,
    /// Whether little else changed at the same time.
    pub is_small: bool,
    /// Whether very much did, as when a level is loaded.
    pub is_vast: bool,
    /// The steps of the search so far.
    pub steps: u64,
}

#[derive(Default)]
pub(super) struct History {
    first: f64,
    values: Set<u64>,
    /// The pairs of values between which it has gone this way before it went the other.
    forward: Set<u64>,
    successors: Map<u64, Vec<u64>>,
    /// The spots of each change in each area.
    spots: Map<u64, Vec<[i32; 2]>>,
    /// The spots of all its changes in each area that came with no leap, and the most that an area has.
    quiet_spots: Map<u64, Vec<[i32; 2]>>,
    most_spots: usize,
    /// Where it took its latest new values, and when.
    spots_of_news: Vec<[i32; 2]>,
    last_news_at: u64,
    /// In how many auditions it has come with a death.
    pub deaths: u32,
    pub leads_by_menu: u32,
    turns: u32,
    cheap_values: u32,
    times_restored: u32,
    has_been_anywhere: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Verdict {
    Known,
    NewValue,
    /// This one value is no milestone, since it comes anywhere.
    Anywhere,
    Counter,
    Noise,
}

fn pair(from: f64, to: f64) -> u64 {
    hash((from.to_bits(), to.to_bits()))
}

fn is_near(one: [i32; 2], other: [i32; 2]) -> bool {
    one.iter().zip(other).all(|(one, other)| one.abs_diff(other) < CELLS_BETWEEN_SPOTS)
}

impl History {
    /// Whether a change undoes one that was seen earlier. To take a key undoes nothing, although the leap
    /// into its level has put it there.
    pub fn is_backward(&self, change: &Change, has_leapt: bool) -> bool {
        let was_seen =
            |by_leap: bool| self.forward.contains(&hash((pair(change.to, change.from), by_leap)));
        was_seen(false) || (has_leapt && was_seen(true))
    }

    /// Whether a counter may be progress after all.
    pub fn may_be_progress(&self) -> bool {
        match self.has_been_anywhere {
            true => self.values.len() > VALUES_OF_A_SCORE,
            false => self.values.len() <= MOST_VALUES_OF_ROOMS,
        }
    }

    pub fn has_been_anywhere(&self) -> bool {
        self.has_been_anywhere
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        let lists =
            self.successors.capacity() + self.spots.capacity() + self.quiet_spots.capacity();
        size_of::<Self>() + 9 * (self.values.capacity() + self.forward.capacity()) + 80 * lists
    }

    pub fn most_spots(&self) -> usize {
        self.most_spots
    }

    /// Whether it changes at few places. The number of a room changes at none without a leap.
    pub fn is_local(&self, has_leapt: bool) -> bool {
        self.most_spots <= if has_leapt { 1 } else { SPOTS_OF_PROGRESS }
    }

    fn note_spot(&mut self, scene: &Scene) {
        let Some(spot) =
            scene.spot.filter(|_| !scene.has_leapt && self.most_spots <= SPOTS_OF_PROGRESS)
        else {
            return;
        };
        let spots = self.quiet_spots.entry(scene.area).or_default();
        if !spots.iter().any(|it| is_near(*it, spot)) {
            spots.push(spot);
            self.most_spots = self.most_spots.max(spots.len());
        }
    }

    pub fn values(&self) -> usize {
        self.values.len()
    }

    /// The fields of an author's cell all matter. One of them is left out of the context only if it goes
    /// to and fro, and it is then a part of the place.
    pub fn add_hinted(&mut self, change: &Change, scene: &Scene) -> Verdict {
        self.note_direction(change, scene);
        self.turns += u32::from(self.is_backward(change, scene.has_leapt) && !scene.has_leapt);
        if self.turns >= TURNS_OF_A_PLACE { Verdict::Noise } else { Verdict::Known }
    }

    pub fn add(&mut self, change: &Change, scene: &Scene) -> Verdict {
        self.note_direction(change, scene);
        self.first = if self.values.is_empty() { change.from } else { self.first };
        self.values.insert(change.from.to_bits());
        let is_new = self.values.insert(change.to.to_bits());
        let successors = self.successors.entry(change.from.to_bits()).or_default();
        if !change.is_small_step() && !successors.contains(&change.to.to_bits()) {
            successors.push(change.to.to_bits());
        }
        let is_random = successors.len() > SUCCESSORS_OF_NOISE;
        if is_random
            || (change.streak >= STREAK_OF_NOISE && !change.is_small_step())
            || self.values.len() >= MAX_VALUES
        {
            return Verdict::Noise;
        }
        // A death or a new game may undo any progress anywhere.
        let is_undoing = scene.is_vast || self.is_backward(change, scene.has_leapt);
        if !is_undoing {
            self.note_spot(scene);
        }
        if !scene.is_vast && !self.has_been_anywhere && self.is_anywhere(change, scene) {
            let is_undoing = is_undoing || change.to == self.first;
            self.has_been_anywhere = !is_undoing;
            return match change.is_small_step() {
                _ if is_undoing || change.to == 0.0 => Verdict::Anywhere,
                true => Verdict::Counter,
                false => Verdict::Noise,
            };
        }
        match is_new {
            true if self.is_one_of_a_cheap_row(scene) => Verdict::Counter,
            true => Verdict::NewValue,
            false => Verdict::Known,
        }
    }

    fn note_direction(&mut self, change: &Change, scene: &Scene) {
        if self.forward.len().max(self.spots.len()) >= MAX_LISTS {
            (self.forward, self.spots, self.quiet_spots) = Default::default();
        }
        if !self.is_backward(change, scene.has_leapt) {
            self.forward.insert(hash((pair(change.from, change.to), scene.has_leapt)));
        }
    }

    fn is_anywhere(&mut self, change: &Change, scene: &Scene) -> bool {
        let Some(spot) = scene.spot else { return false };
        let spots = self.spots.entry(hash((scene.area, pair(change.from, change.to)))).or_default();
        if spots.len() > 4 * SPOTS_OF_NOISE || spots.iter().any(|it| is_near(*it, spot)) {
            return false;
        }
        spots.push(spot);
        let lines = |axis: usize| {
            let lines = spots.iter().map(|it| it[axis].div_euclid(CELLS_BETWEEN_SPOTS as i32));
            lines.collect::<Set<_>>().len()
        };
        spots.len() >= SPOTS_OF_NOISE
            && (!scene.has_leapt || lines(0).min(lines(1)) >= LINES_OF_NOISE)
    }

    fn is_one_of_a_cheap_row(&mut self, scene: &Scene) -> bool {
        let is_quick = scene.steps.abs_diff(std::mem::replace(&mut self.last_news_at, scene.steps))
            < CHEAP_STEPS;
        let spot = scene.spot.filter(|_| scene.is_small);
        let is_again =
            spot.is_some_and(|spot| self.spots_of_news.iter().any(|it| is_near(*it, spot)));
        self.spots_of_news.extend(spot.filter(|_| !is_again));
        self.cheap_values = if is_quick || is_again { self.cheap_values + 1 } else { 0 };
        self.cheap_values >= CHEAP_VALUES_OF_A_COUNTER * (1 + self.times_restored)
    }

    /// It has been taken for a counter, but has stopped being cheap.
    pub fn restore(&mut self) {
        (self.cheap_values, self.times_restored) = (0, self.times_restored + 1);
    }
}
