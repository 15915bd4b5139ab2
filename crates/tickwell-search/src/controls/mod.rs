//! What the game can be played with, and how much each control is worth pressing.

mod lever;
mod player;
mod probe;

use tickwell_core::{Binding, Random, Vec2};

pub(crate) use self::lever::Lever;
pub(crate) use self::player::{Player, Style};
pub(crate) use self::probe::{Extent, probe};

/// How likely a run is to use a control that always does something, one that does here and there, and
/// one that only ever does what another does.
const MOST_LIKELY: f32 = 0.9;
const SELDOM_USEFUL: f32 = 0.2;
const LEAST_LIKELY: f32 = 0.01;
/// A game with few controls needs them all, so a run uses about this many at least.
const CONTROLS_OF_A_RUN: f32 = 5.0;

/// What the author has listed.
#[derive(Clone, Default)]
pub(crate) struct Given {
    pub bindings: Vec<Binding>,
    pub pointer_area: Option<Vec2>,
}

#[derive(Clone)]
pub(crate) struct Controls {
    /// Those that come first in `Lever::all` come first here.
    known: Vec<Known>,
    /// The controls that the game has not been seen to react to.
    unknown: Vec<Lever>,
    pointer_area: Option<Vec2>,
    /// Whether the author has left it to the search to find the controls.
    discovers: bool,
}

#[derive(Clone)]
struct Known {
    lever: Lever,
    trials: u32,
    /// In how many trials it did something to the state that no control before it had done.
    effects: u32,
    /// In how many it did just what another had done, or changed nothing but the session.
    repeats: u32,
    /// In how many it paused or ended the game, or went to another moment of it.
    escapes: u32,
    /// How likely a run is to use it.
    chance: f32,
}

impl Known {
    fn new(lever: Lever) -> Self {
        Self { lever, trials: 0, effects: 0, repeats: 0, escapes: 0, chance: MOST_LIKELY }
    }

    /// Whether it opens a menu, rewinds, loads or quits, and so takes no part in plain play.
    fn escapes(&self) -> bool {
        self.escapes > self.effects
    }
}

impl Controls {
    pub fn new(given: &Given) -> Self {
        let discovers = given.bindings.is_empty() && given.pointer_area.is_none();
        let mut known: Vec<Known> = Vec::new();
        for lever in given.bindings.iter().filter_map(|binding| Lever::of(*binding)) {
            if !known.iter().any(|it| it.lever == lever) {
                known.push(Known::new(lever));
            }
        }
        let unknown = if discovers { Lever::all() } else { Vec::new() };
        Self { known, unknown, pointer_area: given.pointer_area, discovers }
    }

    /// The names of the controls that the game reacts to.
    pub fn names(&self) -> Vec<String> {
        let pointer = self.pointer_area.map(|_| "the pointer".to_owned());
        self.known.iter().map(|it| it.lever.to_string()).chain(pointer).collect()
    }

    /// Pairs of the controls that plain play uses, with those that point opposite ways first.
    pub fn pairs(&self, count: usize, random: &mut Random) -> Vec<[&Lever; 2]> {
        let useful = self.known.iter().filter(|it| it.chance >= SELDOM_USEFUL).map(|it| &it.lever);
        let useful: Vec<_> = useful.collect();
        let with_earlier = |nth: usize| useful[..nth].iter().map(move |it| (*it, nth));
        let pairs = (0..useful.len()).flat_map(with_earlier).map(|(one, nth)| [one, useful[nth]]);
        let mut pairs: Vec<_> = pairs.collect();
        pairs.sort_by_cached_key(|[one, other]| (!one.is_opposite_of(other), random.next_u32()));
        let opposed = pairs.iter().filter(|[one, other]| one.is_opposite_of(other)).count();
        pairs.truncate(if opposed > 0 { opposed.min(count) } else { count });
        pairs
    }

    pub fn discovers(&self) -> bool {
        self.discovers
    }

    fn learn(&mut self, lever: Lever) {
        if !self.known.iter().any(|it| it.lever == lever) {
            self.unknown.retain(|it| *it != lever);
            self.known.push(Known::new(lever));
            self.known.sort_by_cached_key(|it| it.lever.order());
        }
    }

    fn update_chances(&mut self) {
        let share = |it: &Known| (it.effects as f32 + 0.1) / (it.trials as f32 + 1.0);
        let best = self.known.iter().map(share).fold(0.0, f32::max);
        let useful = self.known.iter().filter(|it| it.effects > 0).count();
        let seldom = (CONTROLS_OF_A_RUN / useful as f32).clamp(SELDOM_USEFUL, MOST_LIKELY);
        for known in &mut self.known {
            let least = if known.effects > 0 { seldom } else { LEAST_LIKELY };
            known.chance = match known.escapes() {
                true => 0.0,
                false if known.effects == 0 && known.repeats > 0 => LEAST_LIKELY,
                false => (3.0 * MOST_LIKELY * share(known) / best).clamp(least, MOST_LIKELY),
            };
        }
    }
}
