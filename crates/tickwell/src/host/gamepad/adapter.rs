//! Turns gilrs's devices, events and times into ours. It touches no device and no clock.

use std::collections::btree_map::{BTreeMap, Entry};
use std::mem;
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};

use gilrs::{Axis, Button, EventType};
use tickwell_core::{Event, Pad, PadAxis, PadButton, RealInstant};

use super::instance::Renumbering;
use super::lock;
use crate::host::pad_seats::{Device, Seats};

/// An older timestamp is not believed: it is unset, or the wall clock has been moved.
const OLDEST_STAMP: Duration = Duration::from_millis(250);

/// When an event with a wall-clock stamp happened, given both clocks as read on its receipt.
pub fn stamp(happened: SystemTime, wall_now: SystemTime, now: RealInstant) -> RealInstant {
    let age = wall_now.duration_since(happened).ok().filter(|age| *age <= OLDEST_STAMP);
    now - age.unwrap_or_default()
}

/// How gilrs reports a pad's triggers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triggers {
    /// As buttons with a value from 0 to 1, whether they are digital or not.
    Named,
    /// As axes from −1 to 1. Any buttons of the same name only repeat them.
    ZAxes,
}

/// Serves one instance of gilrs.
#[derive(Debug)]
pub struct Adapter {
    /// The adapters of all instances share these.
    seats: Arc<Mutex<Seats>>,
    /// The pad of each connected device, by gilrs's number for that.
    pads: BTreeMap<usize, Pad>,
}

impl Adapter {
    pub fn new(seats: Arc<Mutex<Seats>>) -> Self {
        Self { seats, pads: BTreeMap::new() }
    }

    pub fn pad(&self, device: usize) -> Option<Pad> {
        self.pads.get(&device).copied()
    }

    /// Seats a device, unless it has a seat, and returns the events that tell the game.
    pub fn connect(&mut self, device: usize, description: Device) -> Option<[Event; 2]> {
        let Entry::Vacant(entry) = self.pads.entry(device) else { return None };
        let (pad, events) = lock(&self.seats).connect(description)?;
        entry.insert(pad);
        Some(events)
    }

    /// What an event of a connected device means to a game, if anything.
    pub fn translate(
        &mut self,
        device: usize,
        triggers: Triggers,
        event: EventType,
    ) -> Option<Event> {
        let pad = self.pad(device)?;
        let moved = |axis: PadAxis, value: f32| Some(Event::PadMoved(pad, axis, value));
        match event {
            EventType::Disconnected => {
                self.pads.remove(&device);
                Some(lock(&self.seats).disconnect(pad))
            }
            EventType::ButtonPressed(it, _) => Some(Event::Pressed(pad.button(button(it)?))),
            EventType::ButtonReleased(it, _) => Some(Event::Released(pad.button(button(it)?))),
            EventType::ButtonChanged(it, value, _) if triggers == Triggers::Named => match it {
                Button::LeftTrigger2 => moved(PadAxis::LeftTrigger, value),
                Button::RightTrigger2 => moved(PadAxis::RightTrigger, value),
                _ => None,
            },
            // gilrs's y points up. Subtracting from zero keeps the centre from being −0.
            EventType::AxisChanged(axis, value, _) => match (axis, triggers) {
                (Axis::LeftStickX, _) => moved(PadAxis::LeftX, value),
                (Axis::LeftStickY, _) => moved(PadAxis::LeftY, 0.0 - value),
                (Axis::RightStickX, _) => moved(PadAxis::RightX, value),
                (Axis::RightStickY, _) => moved(PadAxis::RightY, 0.0 - value),
                (Axis::LeftZ, Triggers::ZAxes) => moved(PadAxis::LeftTrigger, travel(value)),
                (Axis::RightZ, Triggers::ZAxes) => moved(PadAxis::RightTrigger, travel(value)),
                _ => None,
            },
            _ => None,
        }
    }

    /// Keeps the devices that have a new number, and returns the events that unplug the others.
    pub fn renumber(&mut self, renumbering: &Renumbering) -> Vec<Event> {
        let mut gone = Vec::new();
        for (old, pad) in mem::take(&mut self.pads) {
            match renumbering.get(&old) {
                Some(&new) => _ = self.pads.insert(new, pad),
                None => gone.push(lock(&self.seats).disconnect(pad)),
            }
        }
        gone
    }
}

/// A Z axis as a trigger. gilrs shifts such an axis by one count, so rest is up to 1/256.
fn travel(value: f32) -> f32 {
    Some((value + 1.0) / 2.0).filter(|travel| *travel > 1.0 / 256.0).unwrap_or(0.0)
}

/// The triggers are not here: the core makes their buttons from their axes.
fn button(button: Button) -> Option<PadButton> {
    Some(match button {
        Button::South => PadButton::South,
        Button::East => PadButton::East,
        Button::West => PadButton::West,
        Button::North => PadButton::North,
        Button::LeftTrigger => PadButton::LeftShoulder,
        Button::RightTrigger => PadButton::RightShoulder,
        Button::LeftThumb => PadButton::LeftStick,
        Button::RightThumb => PadButton::RightStick,
        Button::DPadUp => PadButton::DpadUp,
        Button::DPadDown => PadButton::DpadDown,
        Button::DPadLeft => PadButton::DpadLeft,
        Button::DPadRight => PadButton::DpadRight,
        Button::Start => PadButton::Start,
        Button::Select => PadButton::Select,
        Button::Mode => PadButton::Guide,
        _ => return None,
    })
}
