//! From gilrs's events, through the adapter and the mailbox, to what ticks see.

use std::time::{Duration, SystemTime};

use gilrs::{Axis, Button, EventType};
use tickwell_core::host::Loop;
use tickwell_core::{
    Clock, Event, Game, ManualClock, Pad, PadAxis, PadButton, RealInstant, Rumble, Settings, Tick,
};

use super::adapter::{Adapter, Triggers, stamp};
use super::motors;
use crate::host::mailbox::Mailbox;
use crate::host::pad_queue::PadQueue;
use crate::host::pad_seats::Device;

const ONE: Pad = Pad(0);

#[derive(Default)]
struct Witness(Vec<Event>);

impl Game for Witness {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.0.extend(tick.input().events().iter().map(|it| it.event.clone()));
    }
}

/// What ticks see of these devices' events, when all arrive between two frames.
fn seen(triggers: Triggers, events: impl IntoIterator<Item = (usize, EventType)>) -> Vec<Event> {
    let clock = ManualClock::new();
    let mailbox = Mailbox::default();
    let mut adapter = Adapter::new(Default::default());
    let mut game = Loop::start(Witness::default(), clock.clone(), Settings::new()).unwrap();
    game.frame(|_, _| {});
    for (device, event) in events {
        let description = Device { place: device.to_string(), ..Device::default() };
        let greeting =
            (event == EventType::Connected).then(|| adapter.connect(device, description));
        let translated = adapter.translate(device, triggers, event);
        for event in greeting.flatten().into_iter().flatten().chain(translated) {
            mailbox.sender().pad_event(clock.now(), event).unwrap();
        }
    }
    mailbox.deliver(&mut game);
    clock.advance(Duration::from_millis(50));
    game.frame(|_, _| {});
    game.finish().game.0
}

/// The same for one pad, without the news of its arrival.
fn seen_of_one(triggers: Triggers, events: impl IntoIterator<Item = EventType>) -> Vec<Event> {
    let events = [EventType::Connected].into_iter().chain(events);
    seen(triggers, events.map(|event| (5, event))).split_off(1)
}

/// The adapter does not read native codes, so any will do.
fn code() -> gilrs::ev::Code {
    Button::South.to_nec().unwrap()
}

fn axis(axis: Axis, value: f32) -> EventType {
    EventType::AxisChanged(axis, value, code())
}

#[test]
fn a_new_pad_takes_the_lowest_free_number() {
    let on = EventType::Connected;
    let off = EventType::Disconnected;
    let events = [(7, on), (7, on), (3, on), (8, off), (7, off), (9, on), (7, on)];
    let [first, second, third] = [0, 1, 2].map(|number| Event::PadConnected(Pad(number)));
    let expected = [first.clone(), second, Event::PadDisconnected(ONE), first, third];
    assert_eq!(seen(Triggers::Named, events), expected);
}

#[test]
fn a_pad_unplugged_in_use_lets_go_once_and_returns_with_nothing_stale() {
    let press = EventType::ButtonPressed(Button::LeftTrigger, code());
    let events =
        [axis(Axis::LeftStickY, 1.0), press, EventType::Disconnected, EventType::Connected];
    let shoulder = ONE.button(PadButton::LeftShoulder);
    let expected = [
        Event::PadMoved(ONE, PadAxis::LeftY, -1.0),
        Event::Pressed(shoulder),
        Event::Released(shoulder),
        Event::PadMoved(ONE, PadAxis::LeftY, 0.0),
        Event::PadDisconnected(ONE),
        Event::PadConnected(ONE),
    ];
    assert_eq!(seen_of_one(Triggers::Named, events), expected);
}

#[test]
fn digital_triggers_and_z_axes_are_axes_with_one_press_and_one_release() {
    let button = ONE.button(PadButton::LeftTrigger);
    let moved = |value: f32| Event::PadMoved(ONE, PadAxis::LeftTrigger, value);
    let expected = [moved(1.0), Event::Pressed(button), moved(0.0), Event::Released(button)];
    let digital = [
        EventType::ButtonPressed(Button::LeftTrigger2, code()),
        EventType::ButtonChanged(Button::LeftTrigger2, 1.0, code()),
        EventType::ButtonReleased(Button::LeftTrigger2, code()),
        EventType::ButtonChanged(Button::LeftTrigger2, 0.0, code()),
    ];
    let z = [axis(Axis::LeftZ, 1.0), axis(Axis::LeftZ, 2.0 / 256.0 - 1.0)];
    assert_eq!(seen_of_one(Triggers::Named, digital.into_iter().chain(z)), expected);
    assert_eq!(seen_of_one(Triggers::ZAxes, digital.into_iter().chain(z)), expected);
}

#[test]
fn a_flood_is_merged_and_keeps_the_release_and_the_last_position() {
    let flood = (1..=20_000).map(|step| axis(Axis::RightStickX, step as f32 / 20_000.0));
    let press = [EventType::ButtonPressed(Button::South, code())];
    let release = [EventType::ButtonReleased(Button::South, code())];
    let seen = seen_of_one(Triggers::Named, press.into_iter().chain(flood).chain(release));
    assert!(seen.len() <= PadQueue::EXACT + 2);
    assert!(seen.ends_with(&[
        Event::PadMoved(ONE, PadAxis::RightX, 1.0),
        Event::Released(ONE.button(PadButton::South)),
    ]));
}

#[test]
fn endless_taps_and_plugs_stay_within_the_bound_and_end_as_they_did() {
    let mut queue = PadQueue::default();
    let south = ONE.button(PadButton::South);
    let round = [
        Event::PadConnected(ONE),
        Event::Pressed(south),
        Event::Released(south),
        Event::PadDisconnected(ONE),
    ];
    let at = RealInstant::from_nanos(0);
    round.iter().cycle().take(40_000).for_each(|event| queue.push(at, event.clone()));
    let excess: Vec<Event> = queue.drain().skip(PadQueue::EXACT).map(|it| it.1).collect();
    assert_eq!(excess, round);
}

#[test]
fn a_wall_clock_stamp_is_believed_only_if_it_is_recent() {
    let wall = SystemTime::now();
    let now = RealInstant::from_nanos(9_000_000_000);
    let age = Duration::from_millis(3);
    assert_eq!(stamp(wall - age, wall, now), now - age);
    for wrong in [wall + age, wall - Duration::from_secs(1), SystemTime::UNIX_EPOCH] {
        assert_eq!(stamp(wrong, wall, now), now);
    }
}

#[test]
fn any_rumble_is_brought_within_what_a_pad_can_take() {
    let wild = motors::clamped(Rumble { strong: 7.0, weak: f32::NAN, length: Duration::MAX });
    assert_eq!((wild.strong, wild.weak), (1.0, 0.0));
    assert!(gilrs::ff::Ticks::from(wild.length) > gilrs::ff::Ticks::from_ms(3_600_000));
    assert!(!motors::is_felt(Rumble { strong: -1.0, ..wild }));
}
