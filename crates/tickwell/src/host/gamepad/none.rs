//! Stands in for gamepads when the `gamepad` feature is off.

use tickwell_core::{Event, Pad, RealInstant, Rumble};

use crate::Sender;

#[derive(Default)]
pub struct Queue;

impl Queue {
    pub fn push(&mut self, _: RealInstant, _: Event) {}

    pub fn drain(&mut self) -> impl Iterator<Item = (RealInstant, Event)> {
        std::iter::empty()
    }
}

pub struct Gamepads;

impl Gamepads {
    pub fn start(_: Sender) -> Self {
        Self
    }

    pub fn rumble(&mut self, _: Pad, _: Rumble) {}
}
