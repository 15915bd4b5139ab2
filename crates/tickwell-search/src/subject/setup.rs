//! All that the author has said about a game in terms of its own type.

use std::sync::Mutex;

use tickwell_core::{Game, Settings};

use super::{Drawing, HintedCells};
use crate::picture::Picture;
use crate::util::lock;

type Reading<G, T> = Box<dyn Fn(&G) -> T + Send + Sync>;
type Cells<G> = Box<dyn Fn(&G, &mut HintedCells) + Send + Sync>;

pub(crate) struct Setup<G> {
    new_game: Mutex<Box<dyn FnMut() -> G + Send>>,
    pub settings: Settings,
    pub invariants: Vec<(&'static str, Reading<G, bool>)>,
    pub goals: Vec<(&'static str, Reading<G, bool>)>,
    pub cells: Option<Cells<G>>,
    pub progress: Option<Reading<G, i64>>,
    pub preference: Option<Reading<G, i64>>,
    pub drawing: Option<Drawing<G, ()>>,
    pub picturing: Option<Drawing<G, Picture>>,
}

impl<G: Game> Setup<G> {
    pub fn new(new_game: impl FnMut() -> G + Send + 'static) -> Self {
        Self {
            new_game: Mutex::new(Box::new(new_game)),
            settings: Settings::new(),
            invariants: Vec::new(),
            goals: Vec::new(),
            cells: None,
            progress: None,
            preference: None,
            drawing: None,
            picturing: None,
        }
    }

    pub(super) fn new_game(&self) -> G {
        lock(&self.new_game)()
    }
}
