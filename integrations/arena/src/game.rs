//! What lies around a level: the quick-save, the kill-cam and the next try.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{GameInstant, History, Message, SaveFile};

use crate::entities::Body;
use crate::level::Level;

/// The key of the game's one script.
#[derive(Serialize, Deserialize)]
struct Boss;

impl Message for Boss {
    const NAME: &'static str = "boss";
}

/// It is `Clone` for look-ahead.
#[derive(Clone)]
pub struct Arena {
    pub level: Level,
    pub history: History<Level>,
    pub died_at: Option<GameInstant>,
    pub notice: String,
    file: SaveFile,
}

impl Arena {
    pub fn new(file: SaveFile) -> Self {
        let history = History::new(Duration::from_secs(2));
        Self { level: Level::new(), history, died_at: None, notice: String::new(), file }
    }

    /// How far the kill-cam has come, if it is on. It runs at half speed.
    pub fn kill_cam(&self, now: GameInstant) -> Option<Duration> {
        self.died_at.map(|died_at| (now - died_at) / 2)
    }

    fn play(&mut self, level: Level) {
        (self.level, self.died_at) = (level, None);
        self.history.clear();
    }
}

impl Game for Arena {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.set_look_ahead(true);
        cx.set_cursor_visible(false);
        cx.start_script(&Boss);
        Ok(())
    }

    fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        let outcome = if input.pressed(Key::F2) && self.died_at.is_none() {
            Some(self.file.save(cx, &self.level).map(|()| "saved"))
        } else if input.pressed(Key::F4) {
            Some(self.file.load(cx).map(|level| self.play(level)).map(|()| "loaded"))
        } else {
            None
        };
        if let Some(outcome) = outcome {
            self.notice = outcome.map_or_else(|error| error.to_string(), String::from);
        }
        match self.kill_cam(cx.now()) {
            None => self.history.record(&self.level, cx)?,
            Some(shown) if shown > self.history.length() => self.play(Level::new()),
            Some(_) => {}
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().pressed(Key::Escape) {
            tick.exit();
        }
        if self.died_at.is_none() {
            self.level.tick(tick);
            tick.run_scripts(|Boss, script| self.level.boss(script));
            self.died_at = (self.level.lives == 0).then(|| tick.now());
        }
    }

    /// A sum, since a copy of the world may list the kinds of entity in another order.
    fn checksum(&self) -> Option<u64> {
        let mut bodies = self.level.entities.0.query::<&Body>();
        let places = bodies.iter().map(|body| body.place.get()).chain([self.level.player.get()]);
        let bits = places.flat_map(|place| place.to_array()).map(|it| u64::from(it.to_bits()));
        Some(bits.sum::<u64>() + u64::from(self.level.score))
    }
}

#[cfg(test)]
mod tests {
    use tickwell::Harness;

    use super::*;

    fn play(folder: &tempfile::TempDir) -> Harness<Arena> {
        Harness::new(Arena::new(SaveFile::new(folder.path().join("save"), 1)))
    }

    #[test]
    fn a_load_goes_on_just_as_the_saved_game_did() {
        let folder = tempfile::tempdir().unwrap();
        let [saved, loaded] = [(Key::F2, 100), (Key::F4, 7)].map(|(key, ticks_before)| {
            let mut play = play(&folder);
            play.advance_ticks(ticks_before);
            play.tap(key);
            play.advance_ticks(90);
            (play.game().checksum(), play.game().level.boss.get())
        });
        assert_eq!(saved, loaded);
    }

    #[test]
    fn a_death_is_shown_again_before_the_next_try() {
        let folder = tempfile::tempdir().unwrap();
        let mut play = play(&folder);
        assert!((0..3600).any(|_| {
            play.advance_ticks(1);
            play.game().died_at.is_some()
        }));
        play.advance(Duration::from_millis(3500));
        assert_eq!(play.game().level.lives, 0);
        play.advance(Duration::from_secs(1));
        assert_eq!(play.game().level.lives, 3);
    }
}
