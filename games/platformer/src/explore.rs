//! Searches the whole game, with no hints.

use tickwell::Search;
use tickwell::prelude::*;

use crate::{HEIGHT, Platformer, WIDTH};

impl Platformer {
    /// A search that asks whether the game can always be won, is deterministic, and saves anywhere.
    pub fn search() -> Search<Self> {
        let mut canvas = Canvas::new(WIDTH as u32, HEIGHT as u32);
        canvas.set_logical_size(Some([WIDTH, HEIGHT]));
        Search::new(Self::default)
            .winnable(Self::is_won)
            .deterministic()
            .saves_anywhere()
            .pictures(canvas)
    }
}
