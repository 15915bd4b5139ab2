//! A player's hands: short ways to write events, and a small game's actions.

use proptest::prelude::*;
use tickwell_core::*;

use crate::rig::*;

pub const ONE: Pad = Pad(0);
pub const TWO: Pad = Pad(1);

pub fn down(button: impl Into<Button>) -> Event {
    Event::press(button)
}

pub fn up(button: impl Into<Button>) -> Event {
    Event::release(button)
}

pub fn to(x: f32, y: f32) -> Event {
    Event::MouseMoved(Position::new(x, y))
}

pub fn wheel(x: f32, y: f32) -> Event {
    Event::Wheel(Scroll::Notches(Vec2::new(x, y)))
}

pub fn finger(phase: TouchPhase, id: u64, x: f32) -> Event {
    Event::Touch(phase, Touch { id, position: Position::new(x, 0.0) })
}

pub fn stick(x: f32) -> Event {
    Event::PadMoved(ONE, PadAxis::LeftX, x)
}

pub fn trigger(travel: f32) -> Event {
    Event::PadMoved(ONE, PadAxis::RightTrigger, travel)
}

pub fn composing(text: &str) -> Event {
    Event::Preedit(Preedit { text: text.into(), cursor: None })
}

pub fn window(scale: f32) -> Event {
    Event::Resized(Viewport { width: 640, height: 480, scale })
}

pub fn events(input: &Input) -> Vec<Event> {
    input.events().iter().map(|timed| timed.event.clone()).collect()
}

pub fn total(inputs: &[Input], count: impl Fn(&Input) -> u32) -> u32 {
    inputs.iter().map(count).sum()
}

#[track_caller]
pub fn assert_near(value: f32, expected: f32) {
    assert!((value - expected).abs() < 1e-5, "{value} is not {expected}");
}

/// Ticks of 10 ms, so that what happens at 25 ms is in `ticks[2]`.
pub fn tens() -> Settings {
    at_fps(100).tick_rate(Rate::hz(100)).unfocused(Inactive::Run)
}

/// A game in which F1 pauses, F2 resumes, and F3 and F4 turn text entry on and off. It claims
/// those keys, and everything while F5 is down.
pub fn console() -> Probe {
    Probe::claiming(|probe, event, cx| {
        match *event {
            Event::Pressed(Button::Key(Key::F1)) => cx.pause(),
            Event::Pressed(Button::Key(Key::F2)) => cx.resume(),
            Event::Pressed(Button::Key(Key::F3)) => cx.set_text_entry(true),
            Event::Pressed(Button::Key(Key::F4)) => cx.set_text_entry(false),
            Event::Pressed(Button::Key(Key::F5)) => probe.note("claiming"),
            Event::Released(Button::Key(Key::F5)) => probe.log.clear(),
            _ => return !probe.log.is_empty(),
        }
        true
    })
}

pub const PAUSE: Event = Event::Pressed(Button::Key(Key::F1));
pub const RESUME: Event = Event::Pressed(Button::Key(Key::F2));
pub const TYPE: Event = Event::Pressed(Button::Key(Key::F3));
pub const STOP_TYPING: Event = Event::Pressed(Button::Key(Key::F4));
pub const CLAIM: Event = Event::Pressed(Button::Key(Key::F5));
pub const STOP_CLAIMING: Event = Event::Released(Button::Key(Key::F5));

/// Plays events at their milliseconds to a [`console`], and goes on for 200 ms.
pub fn play(story: impl IntoIterator<Item = (u64, Event)>) -> Vec<Input> {
    let mut rig = Rig::with(console(), tens());
    let mut end = 0;
    for (moment, event) in story {
        rig.send(ms(moment), event);
        end = moment;
    }
    rig.run_until(ms(end + 200));
    rig.probe().ticks.clone()
}

/// Plays one event in the middle of each tick.
pub fn one_a_tick(story: impl IntoIterator<Item = Event>) -> Vec<Input> {
    play((5..).step_by(10).zip(story))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Act {
    Left,
    Right,
    Up,
    Down,
    Jump,
    Fire,
    Save,
    Zoom,
    Dash,
}

impl Act {
    pub const ALL: [Self; 9] = {
        use Act::*;
        [Left, Right, Up, Down, Jump, Fire, Save, Zoom, Dash]
    };
}

pub fn bindings() -> Bindings<Act> {
    let mut bindings = Bindings::new()
        .with(Act::Jump, Key::Space)
        .with(Act::Jump, PadButton::South)
        .with(Act::Fire, MouseButton::Left)
        .with(Act::Fire, PadButton::RightTrigger)
        .with(Act::Save, Binding::from(Key::KeyS).ctrl())
        .with(Act::Zoom, Control::Wheel(Direction::Up))
        .with(Act::Dash, Binding::from(Key::Digit2).alt())
        .with(Act::Dash, Binding::from(PadButton::South).holding(PadButton::LeftShoulder));
    for (act, key, way) in [
        (Act::Left, Key::KeyA, Direction::Left),
        (Act::Right, Key::KeyD, Direction::Right),
        (Act::Up, Key::KeyW, Direction::Up),
        (Act::Down, Key::KeyS, Direction::Down),
    ] {
        bindings.set(act, [key.into(), Control::Stick(Stick::Left, way).into()]);
    }
    bindings
}

/// The actions as they stand after each tick.
pub fn follow(mut actions: Actions<Act>, ticks: &[Input]) -> Vec<Actions<Act>> {
    let after = |input| {
        actions.update(input);
        actions.clone()
    };
    ticks.iter().map(after).collect()
}

pub fn acts(ticks: &[Input]) -> Vec<Actions<Act>> {
    follow(Actions::new(bindings()), ticks)
}

/// Every press of an action, in the order of the ticks.
pub fn fired(ticks: &[Actions<Act>]) -> Vec<Act> {
    let presses = |tick: &Actions<Act>| Act::ALL.map(|act| vec![act; tick.presses(act) as usize]);
    ticks.iter().flat_map(presses).flatten().collect()
}

/// Every kind of event that a host sends, but for a request to close.
pub fn any_event() -> impl Strategy<Value = Event> {
    use prop::sample::select;
    use {PadAxis::*, TouchPhase::*};
    let key = || select(vec![Key::KeyA, Key::KeyS, Key::Space, Key::ControlLeft, Key::AltRight]);
    let pad = || (0..2_u8).prop_map(Pad);
    let on_pad = select(vec![PadButton::South, PadButton::LeftShoulder, PadButton::RightTrigger]);
    let button = prop_oneof![
        key().prop_map(Button::Key),
        select(vec![MouseButton::Left, MouseButton::Back]).prop_map(Button::Mouse),
        (pad(), on_pad).prop_map(|(pad, button)| pad.button(button)),
    ];
    let eighths = || (-9..=9_i8).prop_map(|eighths| f32::from(eighths) / 8.0);
    let pair = || (eighths(), eighths()).prop_map(|(x, y)| Vec2::new(x, y));
    let place = || (-50..700_i16).prop_map(|x| Position::new(x.into(), 9.0));
    prop_oneof![
        12 => (button, any::<bool>()).prop_map(|(it, on)| if on { down(it) } else { up(it) }),
        3 => place().prop_map(Event::MouseMoved),
        1 => place().prop_map(Event::MouseWarped),
        1 => pair().prop_map(Event::MouseMotion),
        1 => Just(Event::MouseExited),
        1 => Just(Event::MultiClick(MouseButton::Left, 2)),
        2 => pair().prop_map(|turn| Event::Wheel(Scroll::Notches(turn))),
        1 => pair().prop_map(|way| Event::Wheel(Scroll::Pixels(way))),
        3 => (select(vec![Started, Moved, Ended, Cancelled]), 0..2_u64, eighths())
            .prop_map(|(phase, id, x)| finger(phase, id, x)),
        6 => (pad(), select(vec![LeftX, LeftY, RightTrigger]), eighths())
            .prop_map(|(pad, axis, value)| Event::PadMoved(pad, axis, value)),
        1 => pad().prop_map(Event::PadConnected),
        1 => pad().prop_map(Event::PadDisconnected),
        1 => select(vec!['a', 'é', '\n']).prop_map(Event::Text),
        1 => key().prop_map(Event::Repeated),
        1 => select(vec!["", "に"]).prop_map(composing),
        1 => (key(), select(vec![Label::AltGraph, Label::Character('z')]))
            .prop_map(|(key, label)| Event::Label(key, label)),
        1 => prop::bool::weighted(0.8).prop_map(Event::Focused),
        1 => prop::bool::weighted(0.8).prop_map(Event::Visible),
        1 => select(vec![1.0, 2.0]).prop_map(window),
    ]
}
