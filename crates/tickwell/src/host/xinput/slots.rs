//! Turns the states of XInput's four slots into events.

use tickwell_core::{Event, Pad, PadAxis, PadButton};

use crate::host::pad_seats::{Device, Seats};

/// Each button, with its bit in `XINPUT_GAMEPAD::wButtons`.
const BUTTONS: [(PadButton, u16); 14] = [
    (PadButton::DpadUp, 0x1),
    (PadButton::DpadDown, 0x2),
    (PadButton::DpadLeft, 0x4),
    (PadButton::DpadRight, 0x8),
    (PadButton::Start, 0x10),
    (PadButton::Select, 0x20),
    (PadButton::LeftStick, 0x40),
    (PadButton::RightStick, 0x80),
    (PadButton::LeftShoulder, 0x100),
    (PadButton::RightShoulder, 0x200),
    (PadButton::South, 0x1000),
    (PadButton::East, 0x2000),
    (PadButton::West, 0x4000),
    (PadButton::North, 0x8000),
];

/// A gamepad's state, in XInput's units.
#[derive(Clone, Copy, Default)]
pub struct Reading {
    pub buttons: u16,
    /// The left and the right one, with y pointing up.
    pub sticks: [[i16; 2]; 2],
    pub triggers: [u8; 2],
}

impl Reading {
    fn axes(self) -> [(PadAxis, f32); 6] {
        let [left, right] = self.sticks.map(|it| it.map(|it| (f32::from(it) / 32767.0).max(-1.0)));
        let triggers = self.triggers.map(|it| f32::from(it) / 255.0);
        [
            (PadAxis::LeftX, left[0]),
            (PadAxis::LeftY, 0.0 - left[1]),
            (PadAxis::RightX, right[0]),
            (PadAxis::RightY, 0.0 - right[1]),
            (PadAxis::LeftTrigger, triggers[0]),
            (PadAxis::RightTrigger, triggers[1]),
        ]
    }
}

#[derive(Default)]
pub struct Slots {
    pads: [Option<(Pad, Reading)>; Self::COUNT],
    seats: Seats,
}

impl Slots {
    pub const COUNT: usize = 4;

    /// The pad in a slot, if there is one.
    pub fn pad(&self, slot: usize) -> Option<Pad> {
        self.pads[slot].map(|(pad, _)| pad)
    }

    /// Hears a slot's state, which is `None` if it is empty.
    pub fn update(&mut self, slot: usize, now: Option<Reading>, mut emit: impl FnMut(Event)) {
        let before = self.pads[slot].take();
        let Some(now) = now else {
            return before.into_iter().for_each(|(pad, _)| emit(self.seats.disconnect(pad)));
        };
        let connect = || {
            let (pad, events) = self.seats.connect(device_in(slot))?;
            events.into_iter().for_each(&mut emit);
            Some((pad, Reading::default()))
        };
        let Some((pad, before)) = before.or_else(connect) else { return };
        for (button, bit) in BUTTONS {
            match (before.buttons & bit != 0, now.buttons & bit != 0) {
                (false, true) => emit(Event::Pressed(pad.button(button))),
                (true, false) => emit(Event::Released(pad.button(button))),
                _ => {}
            }
        }
        for ((axis, value), (_, old)) in now.axes().into_iter().zip(before.axes()) {
            if value != old {
                emit(Event::PadMoved(pad, axis, value));
            }
        }
        self.pads[slot] = Some((pad, now));
    }
}

/// XInput tells nothing of a pad but its slot.
fn device_in(slot: usize) -> Device {
    let name = "XInput Controller";
    Device { name: name.into(), model: name.into(), serial: None, place: slot.to_string() }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn update(slots: &mut Slots, slot: usize, reading: Option<Reading>) -> Vec<Event> {
        let mut events = Vec::new();
        slots.update(slot, reading, |event| events.push(event));
        events.retain(|event| !matches!(event, Event::PadIdentified(..)));
        events
    }

    #[test]
    fn only_changes_are_told_and_up_on_a_stick_is_negative() {
        let mut slots = Slots::default();
        let pushed =
            Reading { buttons: 0x1000, sticks: [[-32768, 32767], [0, 0]], triggers: [0, 255] };
        let expected = [
            Event::PadConnected(Pad(0)),
            Event::Pressed(Pad(0).button(PadButton::South)),
            Event::PadMoved(Pad(0), PadAxis::LeftX, -1.0),
            Event::PadMoved(Pad(0), PadAxis::LeftY, -1.0),
            Event::PadMoved(Pad(0), PadAxis::RightTrigger, 1.0),
        ];
        assert_eq!(update(&mut slots, 2, Some(pushed)), expected);
        assert_eq!(update(&mut slots, 2, Some(pushed)), []);
        let released = update(&mut slots, 2, Some(Reading { buttons: 0, ..pushed }));
        assert_eq!(released, [Event::Released(Pad(0).button(PadButton::South))]);
    }

    #[test]
    fn a_pad_takes_the_lowest_free_number_whatever_its_slot() {
        let mut slots = Slots::default();
        let idle = Some(Reading::default());
        assert_eq!(update(&mut slots, 3, idle), [Event::PadConnected(Pad(0))]);
        assert_eq!(update(&mut slots, 0, idle), [Event::PadConnected(Pad(1))]);
        assert_eq!(update(&mut slots, 3, None), [Event::PadDisconnected(Pad(0))]);
        assert_eq!(update(&mut slots, 3, None), []);
        assert_eq!(update(&mut slots, 1, idle), [Event::PadConnected(Pad(0))]);
    }

    #[test]
    fn a_pad_that_comes_back_to_its_slot_has_its_number_again() {
        let mut slots = Slots::default();
        let idle = Some(Reading::default());
        for (slot, reading) in [(0, idle), (1, idle), (0, None), (1, None)] {
            update(&mut slots, slot, reading);
        }
        assert_eq!(update(&mut slots, 1, idle), [Event::PadConnected(Pad(1))]);
        assert_eq!(update(&mut slots, 0, idle), [Event::PadConnected(Pad(0))]);
    }
}
