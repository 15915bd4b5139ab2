//! One level in play: its keys, its doors, its dangers and its flag.

use crate::hero::tiles_at;
use crate::levels::floor_of;
use crate::{Act, Beetle, Hero, LEVELS, Level, Lift, ROWS, Tile, beetle};
use serde::{Deserialize, Serialize};
use tickwell::prelude::*;

/// How many seconds a hurt hero lies still before going back to the start.
const DAZE: f32 = 0.6;

/// A level as it now stands.
#[derive(Clone, Serialize, Deserialize)]
pub struct Stage {
    /// Its index in [`LEVELS`].
    pub index: usize,
    /// The player's character.
    pub hero: Hero,
    /// The lifts, in the order of the map.
    pub lifts: Vec<Lift>,
    /// The beetles, in the order of the map.
    pub beetles: Vec<Beetle>,
    /// The keys that have not been picked up.
    pub keys: Vec<Tile>,
    /// The doors that are still shut.
    pub doors: Vec<Tile>,
    /// How many keys the hero carries.
    pub keys_held: u32,
    /// How often the hero has been hurt, or has fallen into a pit, in this level.
    pub tumbles: u32,
    /// The seconds until a hurt hero goes back to the start.
    pub(crate) daze: Option<f32>,
}

impl Stage {
    pub(crate) fn new(index: usize) -> Self {
        let level = &LEVELS[index];
        Self {
            index,
            hero: Hero::at(level.start()),
            lifts: Lift::all_in(level),
            beetles: Beetle::all_in(level),
            keys: level.find(b'k').collect(),
            doors: level.find(b'D').collect(),
            keys_held: 0,
            tumbles: 0,
            daze: None,
        }
    }

    /// Its name and its map.
    pub fn level(&self) -> &'static Level {
        &LEVELS[self.index]
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.level().mark(self.hero.tile()) == b'F'
    }

    pub(crate) fn play<G: Game>(&mut self, tick: &mut Tick<G>, actions: &mut Actions<Act>) {
        self.lifts.iter_mut().for_each(|lift| lift.travel(tick));
        beetle::patrol(&mut self.beetles, tick);

        let level = self.level();
        if let Some(left) = self.daze {
            self.daze = Some(left - tick.seconds()).filter(|&left| left > 0.0);
            if self.daze.is_none() {
                self.hero = Hero::at(level.start());
            }
            return;
        }
        let is_solid = |tile| level.mark(tile) == b'#' || self.doors.contains(&tile);
        self.hero.run(tick, actions, &self.lifts, is_solid);
        self.use_keys();
        if self.is_hero_hurt() {
            self.tumbles += 1;
            self.daze = Some(DAZE);
        }
    }

    fn use_keys(&mut self) {
        let feet = self.hero.feet();
        let is_near = |tile: &Tile| tiles_at(feet, 0.1).any(|near| near == *tile);
        self.keys_held += self.keys.extract_if(.., |key| is_near(key)).count() as u32;
        if let Some(door) = self.doors.iter().position(is_near).filter(|_| self.keys_held > 0) {
            self.doors.remove(door);
            self.keys_held -= 1;
        }
    }

    fn is_hero_hurt(&self) -> bool {
        let feet = self.hero.feet();
        // Spikes fill only the lower half of their tile, and forgive a brush with their sides.
        let is_spiked = tiles_at(feet, -0.2)
            .any(|tile| self.level().mark(tile) == b'^' && feet.y > floor_of(tile).y - 0.5);
        let is_bitten = self.beetles.iter().any(|beetle| beetle.bites(feet));
        is_spiked || is_bitten || feet.y > ROWS as f32 + 1.0
    }
}
