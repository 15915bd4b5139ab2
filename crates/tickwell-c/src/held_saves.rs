//! Keeps the saves that would be lost if the program ended now.
//!
//! The loop acts on a save once a real tick is over. But a program may call `exit` within that tick, or leave
//! its loop because of what a predicted tick has done. It may free its memory first, so each save is held here
//! with a world of its own, and is written only if the program does end.

use std::collections::VecDeque;

use crate::request::Request;
use crate::turn::World;

pub struct HeldSave {
    pub name: String,
    pub world: World,
    /// The loads, snapshots and restores that were asked for before it, and had not been granted yet.
    pub earlier: Vec<Request>,
    /// The number of the latest tick that the world has seen, which may be a predicted one.
    tick: u64,
}

#[derive(Default)]
pub struct HeldSaves {
    saves: VecDeque<HeldSave>,
    last_real_tick: u64,
}

impl HeldSaves {
    pub fn hold(&mut self, name: &str, world: World, tick: u64, pending: &[Request]) {
        self.forget(name);
        let earlier = pending.iter().filter(|it| it.affects_saves()).cloned().collect();
        self.saves.push_back(HeldSave { name: name.into(), world, earlier, tick });
    }

    /// A later save of this name has taken its place.
    pub fn forget(&mut self, name: &str) {
        self.saves.retain(|it| it.name != name);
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

    pub fn take(&mut self) -> VecDeque<HeldSave> {
        std::mem::take(&mut self.saves)
    }
}
