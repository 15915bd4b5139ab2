//! All that the author has said about a search, apart from the game itself.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use tickwell_core::Random;
use tickwell_core::host::Edit;

use crate::controls::Given;
use crate::near;
use crate::timeline::Timeline;
use crate::trail::Origin;

pub(crate) struct Plan {
    pub seed: u64,
    pub threads: usize,
    pub max_ticks: u64,
    pub memory: usize,
    /// A frame that takes this long has hung.
    pub patience: Duration,
    pub most_shrinking: Duration,
    pub controls: Given,
    pub start: Start,
    /// The goal that must stay within reach.
    pub winnable: Option<usize>,
    pub checks_determinism: bool,
    pub checks_saves: bool,
    pub folder: PathBuf,
    pub archive_folder: Option<PathBuf>,
    pub page: Option<PathBuf>,
}

pub(crate) enum Start {
    NewGame,
    Save(Vec<u8>),
    /// The first frame of a recording, and the input of the rest.
    Recording(Vec<u8>, Timeline),
}

impl Start {
    pub fn near(mut recording: Edit) -> Self {
        let timeline = near::timeline_of(&recording);
        recording.end_after(1);
        Self::Recording(recording.to_bytes(), timeline)
    }
}

/// What ends a search before its time is up.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Until {
    FirstBug,
    /// A bug, or the goal with this number.
    Goal(usize),
    TimeIsUp,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            seed: 0,
            threads: std::thread::available_parallelism().map_or(1, NonZero::get),
            max_ticks: u64::MAX,
            memory: 1 << 30,
            patience: Duration::from_secs(2),
            most_shrinking: Duration::MAX,
            controls: Given::default(),
            start: Start::NewGame,
            winnable: None,
            checks_determinism: false,
            checks_saves: false,
            folder: std::env::temp_dir(),
            archive_folder: None,
            page: None,
        }
    }
}

impl Plan {
    pub fn origin(&self) -> Origin {
        let seed = Random::new(self.seed).next_u64();
        match &self.start {
            Start::NewGame => Origin::NewGame { seed },
            Start::Save(save) => Origin::Save { seed, save: save.clone() },
            Start::Recording(first_frame, _) => Origin::Recording(first_frame.clone()),
        }
    }

    /// The copies of the game get half of the memory. The archive gets a quarter, and each inquiry into
    /// a dead end a sixteenth.
    pub fn memory_for_copies(&self) -> usize {
        self.memory / 2 / self.threads
    }

    pub fn memory_for_archive(&self) -> usize {
        self.memory / 4
    }

    pub fn memory_for_inquiry(&self) -> usize {
        self.memory / 16
    }
}
