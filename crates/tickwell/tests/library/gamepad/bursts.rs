//! Pads that come and go at the moments when gilrs is not listening.

use std::convert::identity;

use gamepad_rig::Stall;

use super::*;

/// Waits for these events, in any order.
fn expect_all(seen: &mpsc::Receiver<(Event, Option<PadInfo>)>, events: &[Event]) {
    let mut missing = events.to_vec();
    while !missing.is_empty() {
        let (event, _) =
            seen.recv_timeout(PATIENCE).unwrap_or_else(|_| panic!("never: {missing:?}"));
        let place = missing.iter().position(|it| *it == event);
        missing.remove(place.unwrap_or_else(|| panic!("{event:?} is none of {missing:?}")));
    }
}

/// Plugs in a pad, and makes other changes while that one is being opened.
pub fn plug_amid(rig: &Rig, device: usize, changes: impl FnOnce()) {
    eventually("gilrs listens", || rig.has_listener());
    let stall = Stall::begin();
    rig.plug(device, "");
    stall.end_after(|| {
        changes();
        // This lets their news pile up. A shorter wait would only make the test easier.
        thread::sleep(Duration::from_millis(50));
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn a_pad_that_is_plugged_in_while_the_game_starts_is_found() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    rig.plug(0, "");
    let stall = Stall::begin();
    with_game(identity, |seen| {
        stall.end_after(|| rig.plug(1, ""));
        expect_all(seen, &[Pad(0), Pad(1)].map(Event::PadConnected));
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn pads_that_come_and_go_together_are_all_noticed_and_disturb_no_other() {
    use Event::{PadConnected as Came, PadDisconnected as Went};

    let Some(rig) = rig_in_own_process(&[]) else { return };
    with_game(identity, |seen| {
        // The last pad stays. gilrs's number for it changes as the others come and go.
        for device in 0..4 {
            rig.plug(device, "");
            expect_all(seen, &[Came(Pad(device as u8))]);
        }
        rig.unplug(0);
        expect_all(seen, &[Went(Pad(0))]);
        let held = [PadButton::South, PadButton::DpadUp].map(|it| Pad(3).button(it));
        let bursts: [&[Event]; 5] = [
            &[Went(Pad(1)), Went(Pad(2))],
            &[Came(Pad(1)), Came(Pad(2))],
            &[Went(Pad(1)), Came(Pad(1))],
            &[Went(Pad(2)), Went(Pad(1)), Came(Pad(1))],
            &[Came(Pad(2)), Went(Pad(1))],
        ];
        for burst in bursts {
            rig.send(3, KEY, 304, 1);
            rig.send(3, ABS, 17, -1);
            expect_all(seen, &held.map(Event::Pressed));
            plug_amid(&rig, 0, || {
                for change in burst {
                    match *change {
                        Came(Pad(device)) => rig.plug(device.into(), ""),
                        Went(Pad(device)) => rig.unplug(device.into()),
                        _ => unreachable!(),
                    }
                }
            });
            expect_all(seen, &[burst, &[Came(Pad(0))]].concat());
            rig.send(3, KEY, 304, 0);
            rig.send(3, ABS, 17, 0);
            expect_all(seen, &held.map(Event::Released));
            rig.unplug(0);
            expect_all(seen, &[Went(Pad(0))]);
        }
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn a_pad_that_cannot_be_opened_at_first_is_tried_again() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    rig.plug(0, "");
    rig.refuse_once(0);
    with_game(identity, |seen| expect_all(seen, &[Event::PadConnected(Pad(0))]));
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn input_amid_a_burst_arrives_once_and_in_order() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    rig.plug(0, "");
    with_game(identity, |seen| {
        expect_all(seen, &[Event::PadConnected(Pad(0))]);
        let next_input = || {
            let mut events = std::iter::repeat_with(|| seen.recv_timeout(PATIENCE).unwrap().0);
            events.find(|it| !matches!(it, Event::PadConnected(_))).unwrap()
        };
        let [up, down, south, east] =
            [PadButton::DpadUp, PadButton::DpadDown, PadButton::South, PadButton::East]
                .map(|it| Pad(0).button(it));
        rig.send(0, ABS, 17, -1);
        assert_eq!(next_input(), Event::Pressed(up));
        let play = || {
            let inputs = [(KEY, 304, 1), (KEY, 304, 0), (ABS, 17, 1), (ABS, 17, 0)];
            (1..).zip(inputs).for_each(|(at, it)| rig.send_at(at, 0, it.0, it.1, it.2));
        };
        plug_amid(&rig, 1, || {
            rig.plug(2, "");
            play();
        });
        let (press, release) = (Event::Pressed, Event::Released);
        for event in [press(south), release(south), release(up), press(down), release(down)] {
            assert_eq!(next_input(), event);
        }
        // The kernel gives a copy to each who has the device open. The rig has to be told to.
        play();
        rig.send_at(5, 0, KEY, 305, 1);
        assert_eq!(next_input(), press(east));
    });
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn a_pad_keeps_the_layout_from_its_file_through_a_burst() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    let file = mapping_file("Listed");
    rig.plug(3, "");
    with_game(
        |host| host.gamepad_mappings(file.path()),
        |seen| {
            expect_all(seen, &[Event::PadConnected(Pad(0))]);
            plug_amid(&rig, 0, || [1, 2].into_iter().for_each(|device| rig.plug(device, "")));
            expect_all(seen, &[1, 2, 3].map(Pad).map(Event::PadConnected));
            expect_layout(&rig, 3, seen);
        },
    );
}

#[test]
#[ignore = "needs umockdev: run `cargo xtask gamepad`"]
fn a_working_pad_that_cannot_be_opened_again_stays_through_a_burst() {
    let Some(rig) = rig_in_own_process(&[]) else { return };
    rig.plug(0, "");
    with_game(identity, |seen| {
        expect_all(seen, &[Event::PadConnected(Pad(0))]);
        rig.refuse_once(0);
        plug_amid(&rig, 1, || rig.plug(2, ""));
        expect_all(seen, &[Event::PadConnected(Pad(1))]);
        rig.plug(3, "");
        expect_all(seen, &[Pad(2), Pad(3)].map(Event::PadConnected));
        rig.send(0, KEY, 304, 1);
        expect_all(seen, &[Event::Pressed(Pad(0).button(PadButton::South))]);
    });
}
