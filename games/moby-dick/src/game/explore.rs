//! `--explore`: searches the whole game for failures, menus included.

use std::time::Duration;

use tickwell::{Bug, Canvas, Effort, Key, PadButton, Search};

use super::MobyDick;
use crate::Steer;
use crate::layout::{HEIGHT, WIDTH};

const MENU_KEYS: [Key; 6] =
    [Key::Space, Key::Enter, Key::Escape, Key::Tab, Key::ShiftLeft, Key::F11];
const MENU_BUTTONS: [PadButton; 3] = [PadButton::South, PadButton::East, PadButton::Start];

impl MobyDick {
    /// Plays at random for about `limit` of real time. It touches none of the player's files.
    ///
    /// Drawing is far slower than playing, so only the last quarter of that time draws.
    pub fn explore(limit: Duration, seed: u64) -> Result<[Effort; 2], Bug> {
        let playing = Self::search().seed(seed).run(limit - limit / 4)?;
        let mut canvas = Canvas::new(160, 100);
        canvas.set_logical_size(Some([WIDTH, HEIGHT]));
        let drawing = Self::search().seed(!seed).drawing(canvas).run(limit / 4)?;
        Ok([playing, drawing])
    }

    fn search() -> Search<Self> {
        Search::new(|| Self { is_explored: true, ..Self::for_player() })
            .settings(Self::settings())
            .actions(&Steer::default_bindings())
            .controls(MENU_KEYS)
            .controls(MENU_BUTTONS)
            .controls([Key::F2, Key::F4, Key::KeyR])
            .pointer(WIDTH, HEIGHT)
            .invariant("the rules can go on", |game| game.hunt.is_possible())
            .progress(Self::progress)
    }

    /// Wins and records lead to the rarer screens, and so do menus within menus.
    fn progress(&self) -> u32 {
        let wins = self.stats.wins.min(12);
        let seconds = self.voyage().map_or(0, |voyage| voyage.elapsed().as_secs() as u32);
        100 * wins + 20 * self.hunt.screens.iter().count() as u32 + seconds / 10
    }
}
