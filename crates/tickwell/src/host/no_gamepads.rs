//! Stands in for gamepads when the `gamepad` feature is off.

use tickwell_core::{Pad, Rumble};

use crate::Sender;

pub struct Gamepads;

impl Gamepads {
    pub fn start(_: Sender) -> Self {
        Self
    }

    pub fn rumble(&mut self, _: Pad, _: Rumble) {}
}
