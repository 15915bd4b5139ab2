//! One control as the events that work it.

use std::fmt;

use tickwell_core::{
    Binding, Bindings, Button, Control, Direction, Event, Key, MouseButton, Pad, PadAxis,
    PadButton, Scroll, Stick, Vec2,
};

use crate::play::{Play, ending_of};

pub(super) const PAD: Pad = Pad(0);
/// Games use these most, so they are tried first. Each four are two opposed pairs.
const USUAL_KEYS: [Key; 14] = [
    Key::ArrowLeft,
    Key::ArrowRight,
    Key::ArrowUp,
    Key::ArrowDown,
    Key::KeyA,
    Key::KeyD,
    Key::KeyW,
    Key::KeyS,
    Key::Space,
    Key::KeyZ,
    Key::KeyX,
    Key::KeyC,
    Key::KeyE,
    Key::Enter,
];
const OPPOSED_KEYS: usize = 8;
const OPPOSED_BUTTONS: [[PadButton; 2]; 2] =
    [[PadButton::DpadLeft, PadButton::DpadRight], [PadButton::DpadUp, PadButton::DpadDown]];

/// The events that put a control down, with those of a chord's modifiers first.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Lever(pub Vec<Event>);

impl Lever {
    /// Every control of a keyboard, a mouse and the first gamepad.
    pub fn all() -> Vec<Self> {
        let other_keys = Key::ALL.iter().filter(|key| !USUAL_KEYS.contains(key));
        let keys = USUAL_KEYS.iter().chain(other_keys).map(|key| Control::Key(*key));
        let mouse = MouseButton::ALL.iter().take(3).map(|button| Control::Mouse(*button));
        let pad = PadButton::ALL.iter().map(|button| Control::Pad(*button));
        let sticks =
            [Stick::Left, Stick::Right].map(|it| Direction::ALL.map(|way| Control::Stick(it, way)));
        let wheel = [Direction::Up, Direction::Down].map(Control::Wheel);
        let controls =
            keys.chain(mouse).chain(pad).chain(sticks.into_iter().flatten()).chain(wheel);
        controls.filter_map(|control| Self::of(control.into())).collect()
    }

    pub fn of(Binding { control, modifiers, holding, .. }: Binding) -> Option<Self> {
        let modifiers = [
            (modifiers.ctrl, Key::ControlLeft),
            (modifiers.alt, Key::AltLeft),
            (modifiers.shift, Key::ShiftLeft),
            (modifiers.meta, Key::MetaLeft),
        ];
        let modifiers =
            modifiers.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, key)| key.into());
        modifiers.chain(holding).chain([control]).map(event_of).collect::<Option<_>>().map(Self)
    }

    /// Its place among [`all`](Self::all). A chord comes after them.
    pub fn order(&self) -> usize {
        Self::all().iter().position(|it| it == self).unwrap_or(usize::MAX)
    }

    pub fn is_opposite_of(&self, other: &Self) -> bool {
        match (&self.0[..], &other.0[..]) {
            ([Event::PadMoved(_, axis, _)], [Event::PadMoved(_, its, _)]) => axis == its,
            (_, [its]) => self.release_of_opposite().is_some_and(|it| Some(it) == ending_of(its)),
            _ => false,
        }
    }

    pub fn is_usual(&self) -> bool {
        matches!(self.0[..], [Event::Pressed(Button::Key(key))] if USUAL_KEYS.contains(&key))
    }

    pub fn is_modifier(&self) -> bool {
        matches!(self.0[..], [Event::Pressed(Button::Key(key))] if key.is_modifier())
    }

    /// The release of the control that points the other way, as left does for right.
    pub fn release_of_opposite(&self) -> Option<Event> {
        match self.0[..] {
            [Event::Pressed(Button::Key(key))] => {
                let place = USUAL_KEYS[..OPPOSED_KEYS].iter().position(|it| *it == key)?;
                Some(Event::release(USUAL_KEYS[place ^ 1]))
            }
            [Event::Pressed(Button::Pad(pad, button))] => {
                let pair = OPPOSED_BUTTONS.iter().find(|pair| pair.contains(&button))?;
                Some(Event::Released(pad.button(pair[usize::from(pair[0] == button)])))
            }
            _ => None,
        }
    }

    pub fn is_down(&self, play: &Play) -> bool {
        self.0.iter().all(|event| play.holds(event))
    }

    pub fn press(&self, play: &mut Play) {
        self.0.iter().for_each(|event| play.event(event.clone()));
    }

    pub fn release(&self, play: &mut Play) {
        self.0.iter().rev().filter_map(ending_of).for_each(|event| play.event(event));
    }
}

impl fmt::Display for Lever {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, event) in self.0.iter().enumerate() {
            f.write_str(if place == 0 { "" } else { "+" })?;
            match event {
                Event::Pressed(button) => write!(f, "{button}")?,
                Event::PadMoved(_, axis, to) => write!(f, "{axis:?} at {to}")?,
                Event::Wheel(_) => f.write_str("the wheel")?,
                Event::MouseMoved(_) => f.write_str("the pointer")?,
                other => write!(f, "{other:?}")?,
            }
        }
        Ok(())
    }
}

fn event_of(control: Control) -> Option<Event> {
    let vector = |direction| match direction {
        Direction::Up => Vec2::new(0.0, -1.0),
        Direction::Down => Vec2::new(0.0, 1.0),
        Direction::Left => Vec2::new(-1.0, 0.0),
        Direction::Right => Vec2::new(1.0, 0.0),
    };
    match control {
        Control::Key(key) => Some(Event::press(key)),
        Control::Mouse(button) => Some(Event::press(button)),
        Control::Pad(button) => Some(Event::Pressed(PAD.button(button))),
        Control::Wheel(way) => {
            let Vec2 { x, y } = vector(way);
            Some(Event::Wheel(Scroll::Notches(Vec2::new(x, 0.0 - y))))
        }
        Control::Stick(stick, way) => {
            let Vec2 { x, y } = vector(way);
            let axis = match (stick, x == 0.0) {
                (Stick::Left, false) => PadAxis::LeftX,
                (Stick::Left, true) => PadAxis::LeftY,
                (Stick::Right, false) => PadAxis::RightX,
                (Stick::Right, true) => PadAxis::RightY,
            };
            Some(Event::PadMoved(PAD, axis, x + y))
        }
        letter => {
            let bindings = Bindings::new().with((), letter);
            Key::ALL
                .iter()
                .map(|key| Event::press(*key))
                .find(|it| bindings.pressed_by(it).is_some())
        }
    }
}
