//! Keeps the saves that would be lost if the program ended now.
//!
//! The loop acts on a save once a real tick is over. But a program may call `exit` within that tick, or leave
//! its loop because of what a predicted tick has done. It may free its memory first, so each save is held here
//! with a world of its own, and is written only if the program does end.

use std::collections::VecDeque;

use crate::request::Request;
use crate::turn::{Job, World};

pub struct HeldSave {
    pub world: World,
    /// These are granted in order, starting from `world`. They are the turn's loads, snapshots and restores
    /// since its previous save, and then the save itself, unless a later one has taken its place. After a load
    /// or a restore, the turn's further requests are added here too, since they depend on its outcome.
    pub requests: Vec<Request>,
    job: Job,
    /// The number of the latest tick that the world has seen, which may be a predicted one.
    tick: u64,
}

impl HeldSave {
    fn goes_back(&self) -> bool {
        self.requests.iter().any(|it| matches!(it, Request::Load(_) | Request::Restore(_)))
    }

    fn forget(&mut self, name: &str) {
        self.requests.retain(|it| !it.saves(name));
    }
}

#[derive(Default)]
pub struct HeldSaves {
    saves: VecDeque<HeldSave>,
    last_real_tick: u64,
}

impl HeldSaves {
    /// `earlier` is what the same turn has asked for before this save.
    pub fn hold(&mut self, name: &str, world: World, job: Job, tick: u64, earlier: &[Request]) {
        let is_of_this_turn = |save: &HeldSave| (save.job, save.tick) == (job, tick);
        let last_save = earlier.iter().rposition(|it| matches!(it, Request::Save(_)));
        if last_save.is_none() {
            // These are from an earlier run of the same tick.
            self.saves.retain(|it| !is_of_this_turn(it));
        }
        self.saves.iter_mut().filter(|it| !is_of_this_turn(it)).for_each(|it| it.forget(name));
        let since = earlier[last_save.map_or(0, |place| place + 1)..].iter();
        let requests =
            since.filter(|it| it.is_about_saves()).cloned().chain([Request::Save(name.into())]);
        match self.saves.back_mut().filter(|it| is_of_this_turn(it) && it.goes_back()) {
            Some(before) => {
                before.world = world;
                before.requests.extend(requests);
            }
            None => {
                self.saves.push_back(HeldSave { world, requests: requests.collect(), job, tick })
            }
        }
    }

    pub fn holds(&self, name: &str) -> bool {
        self.saves.iter().flat_map(|it| &it.requests).any(|it| it.saves(name))
    }

    /// A later save of this name has taken its place.
    pub fn forget(&mut self, name: &str) {
        self.saves.iter_mut().for_each(|it| it.forget(name));
    }

    /// Lets go of the saves that the real game has caught up with.
    pub fn catch_up(&mut self, last_real_tick: u64) {
        self.last_real_tick = last_real_tick;
        self.saves.retain(|it| it.tick > last_real_tick);
    }

    /// After a tick that does not count. The saves of a predicted one take the world at its end, and those of
    /// one that has only been run again were written long ago.
    pub fn end_unreal_tick(&mut self, tick: u64, world: &World) {
        self.catch_up(self.last_real_tick);
        let own = self.saves.iter_mut().filter(|it| it.tick == tick);
        own.for_each(|it| it.world.clone_from(world));
    }

    /// Lets go of the drawing's saves that follow a load or a restore. The same requests now wait for the loop,
    /// and a load that was granted twice might find a file that one of the saves had replaced.
    pub fn end_drawing(&mut self) {
        let place = self.saves.iter().position(|it| it.job == Job::Draw && it.goes_back());
        let last = place.and_then(|place| self.saves.remove(place));
        for request in last.into_iter().flat_map(|it| it.requests) {
            if let Request::Save(name) = request {
                self.forget(&name);
            }
        }
    }

    pub fn take(&mut self) -> VecDeque<HeldSave> {
        std::mem::take(&mut self.saves)
    }
}
