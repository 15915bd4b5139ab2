//! What the trial measures. All of it goes into the file, so none of it may tell what was typed.

use serde::Serialize;
use tickwell::Vec2;

use super::step::Step;

#[derive(Clone, Debug, Default, Serialize)]
pub struct Measurements {
    /// The step in which the user quit, if they did.
    pub stopped_in: Option<Step>,
    pub display: Refresh,
    pub frames: Frames,
    pub keys: Keys,
    pub raw_mouse: Motion,
    pub accelerated_mouse: Motion,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Refresh {
    pub paced_hz: Option<f64>,
    pub measured_hz: Option<f64>,
    pub vblanks: u64,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Frames {
    pub was_hidden: bool,
    /// From each frame's start to the next one's.
    pub gaps_us: Vec<u64>,
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Keys {
    /// How many presses were stamped in each tenth of the time between two frames. Their order and
    /// rhythm are left out, since even those can give typed text away.
    pub presses_by_tenth_of_frame: [u32; 10],
}

impl Keys {
    pub fn presses(&self) -> u32 {
        self.presses_by_tenth_of_frame.iter().sum()
    }
}

/// Distances are in the mode's own units.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Motion {
    pub left: f32,
    pub right: f32,
    pub up: f32,
    pub down: f32,
    pub largest_move: f32,
    pub user_saw_a_fault: bool,
}

impl Motion {
    pub fn add(&mut self, by: Vec2) {
        self.left += (-by.x).max(0.0);
        self.right += by.x.max(0.0);
        self.up += (-by.y).max(0.0);
        self.down += by.y.max(0.0);
        self.largest_move = self.largest_move.max(by.length());
    }
}
