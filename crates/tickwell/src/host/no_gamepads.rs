//! Stands in for gamepads when the `gamepad` feature is off.

use std::path::PathBuf;

use tickwell_core::{Pad, Rumble};

use crate::Sender;

pub struct Gamepads;

impl Gamepads {
    pub fn start(_: Sender, _: Vec<PathBuf>) -> Self {
        Self
    }

    pub fn rumble(&mut self, _: Pad, _: Rumble) {}
}
