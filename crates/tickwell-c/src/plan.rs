//! All that the program has said before its first frame.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use tickwell::{Bindings, FrameTask, Settings};

use crate::arguments::Arguments;
use crate::buttons::Action;
use crate::memory::Shape;
use crate::turn::World;

/// What `tw_start` was given.
pub struct Options {
    pub name: String,
    pub version: Option<String>,
    pub arguments: Arguments,
    pub settings: Settings,
    pub tick_length: Duration,
    pub seed: u64,
    pub save_folder: Option<PathBuf>,
    pub crash_folder: PathBuf,
    pub state_version: u32,
    pub looks_ahead: bool,
    pub own_closing: bool,
    pub own_signals: bool,
}

/// The options, and what has been declared since.
pub struct Plan {
    pub options: Arc<Options>,
    pub shapes: Vec<Shape>,
    pub tasks: Vec<FrameTask>,
    pub bindings: Bindings<Action>,
    pub world: World,
}

impl Plan {
    pub fn has_state(&self) -> bool {
        !self.shapes.is_empty()
    }
}
