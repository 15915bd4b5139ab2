//! Blends the picture after a rollback.
//!
//! Each `Interpolated` that a rollback has moved is drawn with an offset, which starts as the distance
//! to where it was predicted, and fades. The offsets go into a copy of the state, so no tick sees them.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;
use core::cell::Cell;
use core::time::Duration;

use crate::state::{Encoded, Glide};
use crate::world::{Game, World};

/// An offset shrinks by about a fifth in each sixtieth of a second.
const FADE: Duration = Duration::from_millis(70);
/// By then under a hundredth of the last offset is left.
const LONGEST: Duration = Duration::from_millis(400);
/// A state that takes longer to encode is not blended. That is about a megabyte.
const MOST_COST: Duration = Duration::from_micros(750);

pub(super) struct Corrections<G> {
    /// Whether the last frame was drawn. A game that nobody sees is not blended.
    is_seen: Cell<bool>,
    is_too_large: bool,
    /// The tick that was the latest before a rollback, until it has run again.
    awaited_tick: Option<u64>,
    /// The values after that tick, by their paths.
    predicted: BTreeMap<u64, f64>,
    offsets: BTreeMap<u64, f64>,
    since_rollback: Duration,
    /// What to draw in place of a game that is `Clone`.
    copy: Option<G>,
    /// The true state of any other game, while that game holds the blended one.
    true_state: Option<Vec<u8>>,
    state: Encoded,
    glides: Vec<Glide>,
}

impl<G> Default for Corrections<G> {
    fn default() -> Self {
        Self {
            is_seen: Cell::new(false),
            is_too_large: false,
            awaited_tick: None,
            predicted: BTreeMap::new(),
            offsets: BTreeMap::new(),
            since_rollback: Duration::ZERO,
            copy: None,
            true_state: None,
            state: Encoded::default(),
            glides: Vec::new(),
        }
    }
}

impl<G: Game> Corrections<G> {
    /// The game to draw.
    pub fn picture<'a>(&'a self, game: &'a G) -> &'a G {
        self.is_seen.set(true);
        self.copy.as_ref().unwrap_or(game)
    }

    /// Call this just before the world goes back.
    pub fn note_rollback(&mut self, world: &mut World<G>) {
        if self.is_seen.get() && !self.is_too_large && self.awaited_tick.is_none() {
            self.read(&mut world.game);
            let latest = self.glides.iter().filter(|it| it.is_latest);
            self.predicted = latest.map(|it| (it.path, it.read(&self.state))).collect();
            self.awaited_tick = Some(world.cx.state.ticks());
        }
    }

    #[inline]
    pub fn note_tick(&mut self, world: &mut World<G>) {
        if self.awaited_tick == Some(world.cx.state.ticks()) {
            self.measure(&mut world.game);
        }
    }

    /// Gets the picture of a frame ready, `delta` after the last.
    pub fn blend(&mut self, world: &mut World<G>, delta: Duration) {
        if self.awaited_tick.is_some() {
            self.measure(&mut world.game);
        }
        self.since_rollback = self.since_rollback.saturating_add(delta);
        if !self.is_seen.take() || self.since_rollback > LONGEST {
            self.offsets.clear();
        }
        let copy = self.copy.take();
        if self.offsets.is_empty() {
            return;
        }
        let left = FADE.div_duration_f64(FADE + delta);
        self.read(&mut world.game);
        self.true_state = G::STATE.cloner.is_none().then(|| self.state.bytes.clone());
        let mut faded = BTreeMap::new();
        for glide in &self.glides {
            if let Some(offset) = self.offsets.get(&glide.path).map(|it| it * left) {
                glide.shift(offset, &mut self.state);
                faded.insert(glide.path, offset);
            }
        }
        self.offsets = faded;
        self.copy = G::STATE.cloner.map(|cloner| match copy {
            Some(mut copy) => {
                (cloner.clone_from)(&mut copy, &world.game);
                copy
            }
            None => (cloner.clone)(&world.game),
        });
        // A game may refuse a state that is out of its bounds, and is then drawn as it is.
        let shown = self.copy.as_mut().unwrap_or(&mut world.game);
        if G::STATE.form.is_none_or(|form| form.decode(shown, &self.state.bytes, None).is_err()) {
            self.copy = None;
            self.put_back(world);
        }
    }

    /// Gives a game that has been blended in place its true state again.
    #[inline]
    pub fn put_back(&mut self, world: &mut World<G>) {
        if let Some((state, form)) = self.true_state.take().zip(G::STATE.form) {
            form.decode(&mut world.game, &state, None).unwrap_or_else(|it| world.cx.fail(it));
        }
    }

    /// Adds the distance from each value to its prediction to its offset.
    fn measure(&mut self, game: &mut G) {
        self.awaited_tick = None;
        self.read(game);
        for glide in self.glides.iter().filter(|it| it.is_latest) {
            let error =
                self.predicted.get(&glide.path).map(|it| glide.distance_to(*it, &self.state));
            if let Some(error) = error.filter(|it| it.is_normal()) {
                *self.offsets.entry(glide.path).or_default() += error;
                self.since_rollback = Duration::ZERO;
            }
        }
    }

    fn read(&mut self, game: &mut G) {
        self.glides.clear();
        if G::STATE.form.is_some_and(|form| form.encode(game, &mut self.state).is_ok()) {
            self.is_too_large = self.state.cost() > MOST_COST;
            Glide::find_all(&self.state, &mut self.glides);
        }
    }
}
