//! Gives each gamepad its player's number and its id, and the same ones when it comes back.

use tickwell_core::{Event, Pad, PadInfo, checksum};

/// In characters. A device chooses its own name.
const LONGEST_NAME: usize = 100;

/// What the system tells of a gamepad.
#[derive(Clone, Debug, Default)]
pub struct Device {
    pub name: String,
    /// The same for all pads of one model.
    pub model: String,
    /// What marks this one among them for good. It goes no further than into a hash.
    pub serial: Option<String>,
    /// What tells it from its twins within a run, such as its port.
    pub place: String,
}

#[derive(Debug)]
struct Known {
    device: Device,
    id: u64,
    /// The number that it has, or last had.
    pad: Pad,
    is_connected: bool,
}

/// Every gamepad that this run has seen.
#[derive(Debug, Default)]
pub struct Seats(Vec<Known>);

impl Seats {
    /// Seats a device, and returns its pad with the events that tell the game. It is `None` if all
    /// numbers are taken.
    pub fn connect(&mut self, device: Device) -> Option<(Pad, [Event; 2])> {
        let is_free = |pad: &Pad| !self.0.iter().any(|it| it.is_connected && it.pad == *pad);
        let twins = self.0.iter().enumerate().filter(|(_, it)| it.device.is_twin_of(&device));
        let absent = twins.clone().filter(|(_, it)| !it.is_connected);
        let returning = absent.min_by_key(|(_, it)| (it.device.place != device.place, it.pad));
        let own = returning.map(|(_, it)| it.pad).filter(is_free);
        let pad = own.or_else(|| (0..=u8::MAX).map(Pad).find(is_free))?;
        let id = match returning {
            Some((index, _)) => self.0.remove(index).id,
            None => checksum(&(&device.model, &device.serial, twins.count() as u64))?,
        };
        let shown = device.name.trim().chars().filter(|it| !it.is_control());
        let info = PadInfo { name: shown.take(LONGEST_NAME).collect(), id };
        self.0.push(Known { device, id, pad, is_connected: true });
        Some((pad, [Event::PadIdentified(pad, info), Event::PadConnected(pad)]))
    }

    /// Frees a pad's number, and returns the event that tells the game.
    pub fn disconnect(&mut self, pad: Pad) -> Event {
        self.0.iter_mut().filter(|it| it.pad == pad).for_each(|it| it.is_connected = false);
        Event::PadDisconnected(pad)
    }
}

impl Device {
    /// Whether only their places can tell the two apart.
    fn is_twin_of(&self, other: &Self) -> bool {
        (&self.model, &self.serial) == (&other.model, &other.serial)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn device(model: &str, serial: Option<&str>, place: &str) -> Device {
        let serial = serial.map(Into::into);
        Device { name: "Pad".into(), model: model.into(), serial, place: place.into() }
    }

    fn plug(seats: &mut Seats, device: &Device) -> (u8, u64) {
        match seats.connect(device.clone()) {
            Some((pad, [Event::PadIdentified(_, info), _])) => (pad.0, info.id),
            other => panic!("{other:?}"),
        }
    }

    #[test]
    fn pads_get_their_numbers_and_ids_back_in_any_order() {
        let by_model = ["a", "b", "c"].map(|model| device(model, None, ""));
        let by_serial = ["a", "b", "c"].map(|serial| device("", Some(serial), ""));
        let by_port = ["a", "b", "c"].map(|port| device("", None, port));
        for devices in [by_model, by_serial, by_port] {
            let mut seats = Seats::default();
            let first = devices.each_ref().map(|it| plug(&mut seats, it));
            assert_eq!(first.map(|it| it.0), [0, 1, 2]);
            assert!((0..3).all(|it| first[it].1 != first[(it + 1) % 3].1));
            for order in [[2, 1, 0], [1, 0, 2], [0, 2, 1], [2, 0, 1], [1, 2, 0], [0, 1, 2]] {
                (0..3).for_each(|number| _ = seats.disconnect(Pad(number)));
                for index in order {
                    assert_eq!(plug(&mut seats, &devices[index]), first[index], "{order:?}");
                }
            }
        }
    }

    #[test]
    fn a_pad_with_no_serial_number_is_known_in_another_port() {
        let mut seats = Seats::default();
        plug(&mut seats, &device("stick", None, "1"));
        let wheel = plug(&mut seats, &device("wheel", None, "2"));
        (0..2).for_each(|number| _ = seats.disconnect(Pad(number)));
        assert_eq!(plug(&mut seats, &device("wheel", None, "1")), wheel);
    }

    #[test]
    fn a_new_pad_replaces_one_that_has_gone_and_keeps_that_number() {
        let mut seats = Seats::default();
        let [flat, spare] = ["flat", "spare"].map(|serial| device("", Some(serial), ""));
        let (_, id) = plug(&mut seats, &flat);
        seats.disconnect(Pad(0));
        assert_eq!(plug(&mut seats, &spare).0, 0);
        assert_eq!(plug(&mut seats, &flat), (1, id));
    }

    #[test]
    fn an_id_is_the_same_in_another_run_with_other_pads_and_ports() {
        for serial in [Some("a"), None] {
            let (mut monday, mut tuesday) = (Seats::default(), Seats::default());
            plug(&mut tuesday, &device("stick", Some("b"), "1"));
            let (_, id) = plug(&mut monday, &device("stick", serial, "1"));
            assert_eq!(plug(&mut tuesday, &device("stick", serial, "2")), (1, id));
        }
    }
}
