//! What lies around a level: the quick-save, the kill-cam and the next try.

use std::time::Duration;

use hecs::World;
use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{GameInstant, Message};

use crate::entities::Body;
use crate::level::Level;
use crate::saved::Saved;

/// The kill-cam shows at most this much, at half speed.
const KILL_CAM: Duration = Duration::from_secs(2);
const TICK: Duration = Rate::hz(60).period();

/// The key of the game's one script.
#[derive(Serialize, Deserialize)]
struct Boss;

impl Message for Boss {
    const NAME: &'static str = "boss";
}

pub struct Arena {
    pub level: Level,
    pub world: World,
    pub notice: String,
    save_name: String,
}

impl Arena {
    pub fn new(save_name: &str) -> Self {
        let (level, world) = (Level::new(GameInstant::ZERO), World::new());
        Self { level, world, notice: String::new(), save_name: save_name.into() }
    }

    /// How long ago the moment was that the kill-cam shows, if it is on. It ends where the fatal tick began.
    pub fn kill_cam(&self, now: GameInstant) -> Option<Duration> {
        let died_at = self.level.died_at?;
        let length = (died_at - TICK - self.level.began_at).min(KILL_CAM);
        let shown = (now - died_at) / 2;
        (shown <= length).then(|| TICK + length + shown)
    }

    fn save(&self) -> Saved {
        Saved::pack(&self.level, &self.world)
    }

    fn load(&mut self, saved: Saved) -> Result<(), Failure> {
        (self.level, self.world) = saved.unpack();
        Ok(())
    }
}

impl Game for Arena {
    /// At the kill-cam's end, the moment that it shows lies four seconds back.
    const STATE: State<Self> = State::pair(&(Self::save, Self::load))
        .session(&|arena: &mut Self| &mut arena.notice)
        .history(Duration::from_secs(5));

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_cursor_visible(false);
        cx.start_script(&Boss);
        Ok(())
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        let is_dead = self.level.died_at.is_some();
        if input.pressed(Key::F2) && !is_dead {
            cx.save(&self.save_name).then(|arena, _, outcome| {
                arena.notice = outcome.map_or_else(|error| error.to_string(), |()| "saved".into());
            });
        } else if input.pressed(Key::F4) {
            cx.load_save(&self.save_name).then(|arena, cx, outcome| match outcome {
                Ok(()) => (arena.level.began_at, arena.notice) = (cx.now(), "loaded".into()),
                Err(error) => arena.notice = error.to_string(),
            });
        }
        if is_dead && self.kill_cam(cx.now()).is_none() {
            (self.level, self.world) = (Level::new(cx.now()), World::new());
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().pressed(Key::Escape) {
            tick.exit();
        }
        if self.level.died_at.is_none() {
            self.level.tick(&mut self.world, tick);
            tick.run_scripts(|Boss, script| self.level.boss(&mut self.world, script));
        }
    }

    /// Recordings hold this checksum. It is a sum, since a loaded world may list the kinds of entity in
    /// another order.
    fn checksum(&self) -> Option<u64> {
        let mut bodies = self.world.query::<&Body>();
        let places = bodies.iter().map(|body| body.place.get()).chain([self.level.player.get()]);
        let bits = places.flat_map(|place| place.to_array()).map(|it| u64::from(it.to_bits()));
        Some(bits.sum::<u64>() + u64::from(self.level.score))
    }
}

#[cfg(test)]
mod tests;
