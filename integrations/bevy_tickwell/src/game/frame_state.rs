//! What the game keeps for the length of a frame.

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use tickwell::{Event, GameInstant};

use crate::clocks::FrameTime;
use crate::steps::{FeedCursors, Moments};

#[derive(Default)]
pub struct FrameState {
    pub number: u64,
    pub heard: Vec<(Event, GameInstant)>,
    pub moments: Moments,
    pub cursors: FeedCursors,
    pub time: FrameTime,
    /// What stands in for the world while Bevy has that.
    pub spare: Option<World>,
    pub before_states: Tick,
    pub has_state_changed: bool,
    pub steps: u64,
    /// Whether a system before the steps has asked to rewind.
    pub rewinds: bool,
    /// Whether the steps' time has gone back, or has stood still for a rewind.
    pub has_jumped: bool,
    pub progress: Progress,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Progress {
    #[default]
    BeforeSteps,
    AmidSteps,
    /// A replay has stopped between two steps, and the rest of the frame waits.
    HeldBack,
}

impl FrameState {
    pub fn hear(&mut self, event: &Event, at: GameInstant) {
        self.heard.push((event.clone(), at));
    }

    /// After a seek, no frame goes on and no message is left to read.
    pub fn forget(&mut self, world: &World) {
        (self.number, self.progress, self.has_jumped) = (0, Progress::BeforeSteps, false);
        self.cursors.skip(world);
    }
}
