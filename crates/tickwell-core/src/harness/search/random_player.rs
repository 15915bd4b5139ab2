//! Makes up input: presses, clicks, typing, stalls and losses of focus.
//!
//! Each run has a player of its own, who keeps to some of the controls and has a tempo. Long holds and
//! quick repeats of one key both turn up that way, which an even mix of everything hardly ever makes.

use alloc::vec::Vec;
use core::time::Duration;

use crate::harness::Harness;
use crate::input::{
    Binding, Button, Control, Direction, Event, Key, MouseButton, Pad, PadAxis, Scroll, Stick,
    Vec2, us_place,
};
use crate::random::Random;
use crate::world::Game;

const PAD: Pad = Pad(0);
/// Letters of one to four bytes, a combining accent, and signs that formats care about.
const CHARACTERS: [char; 12] =
    ['a', 'Z', '7', ' ', '"', '\\', '/', '-', 'é', '\u{301}', '鯨', '🐋'];
const EDITING_KEYS: [Key; 6] =
    [Key::Enter, Key::Enter, Key::Backspace, Key::Backspace, Key::ArrowLeft, Key::Delete];

/// What the game can be played with.
#[derive(Default)]
pub(super) struct Controls {
    pub bindings: Vec<Binding>,
    pub pointer_area: Option<Vec2>,
}

pub(super) struct RandomPlayer {
    /// Each with whether it is held.
    bindings: Vec<(Binding, bool)>,
    pointer_area: Option<Vec2>,
    /// The mean time between two moves.
    tempo: Duration,
    /// How likely a move is to be a stall or a loss of focus, and a press to be only a tap.
    trouble: f32,
    tapping: f32,
    has_focus: bool,
}

impl RandomPlayer {
    pub fn new(controls: &Controls, random: &mut Random) -> Self {
        let share = random.between(0.2, 1.2);
        let all = controls.bindings.iter().copied();
        let mut bindings: Vec<_> = all.filter(|_| random.chance(share)).collect();
        if bindings.is_empty() {
            bindings.extend(random.pick(&controls.bindings));
        }
        Self {
            bindings: bindings.into_iter().map(|binding| (binding, false)).collect(),
            pointer_area: controls.pointer_area,
            tempo: spread(Duration::from_millis(10), 6.0, random),
            trouble: if random.chance(0.5) { 0.0 } else { random.between(0.0, 0.1) },
            tapping: random.fraction().powi(2),
            has_focus: true,
        }
    }

    /// How long to wait before the next move.
    pub fn pause(&self, random: &mut Random) -> Duration {
        self.tempo.mul_f32(random.between(0.01, 2.0))
    }

    pub fn make_move<G: Game>(&mut self, play: &mut Harness<G>, random: &mut Random) {
        if !self.has_focus {
            self.has_focus = true;
            play.set_focus(true);
        } else if random.chance(self.trouble) {
            self.make_trouble(play, random);
        } else if play.wishes().text_entry && random.chance(0.9) {
            match random.chance(0.8) {
                true => {
                    random.pick(&CHARACTERS).into_iter().for_each(|it| play.event(Event::Text(*it)))
                }
                false => random.pick(&EDITING_KEYS).into_iter().for_each(|key| play.tap(*key)),
            }
        } else if let Some(area) =
            self.pointer_area.filter(|_| self.bindings.is_empty() || random.chance(0.3))
        {
            play.move_mouse(area.x * random.fraction(), area.y * random.fraction());
            if random.chance(0.7) {
                play.tap(MouseButton::Left);
            }
        } else if !self.bindings.is_empty() {
            let place = random.range(0..self.bindings.len() as i32) as usize;
            let (binding, is_held) = &mut self.bindings[place];
            *is_held = !*is_held;
            set_binding(play, *binding, *is_held);
            if *is_held && random.chance(self.tapping) {
                *is_held = false;
                set_binding(play, *binding, false);
            }
        }
    }

    fn make_trouble<G: Game>(&mut self, play: &mut Harness<G>, random: &mut Random) {
        match random.range(0..5) {
            0 | 1 => return play.stall(spread(Duration::from_millis(20), 7.0, random)),
            2 => play.event(Event::PadDisconnected(PAD)),
            _ => {
                self.has_focus = false;
                play.set_focus(false);
            }
        }
        self.bindings.iter_mut().for_each(|(_, is_held)| *is_held = false);
    }
}

/// A time from `least` up to so many `doublings` of it, with each doubling as likely as any other.
pub(super) fn spread(least: Duration, doublings: f32, random: &mut Random) -> Duration {
    let doublings = random.between(0.0, doublings);
    (least * (1 << doublings as u32)).mul_f32(1.0 + doublings.fract())
}

fn set_binding<G: Game>(play: &mut Harness<G>, binding: Binding, is_down: bool) {
    let Binding { control, modifiers, holding } = binding;
    let modifiers = [
        (modifiers.ctrl, Key::ControlLeft),
        (modifiers.alt, Key::AltLeft),
        (modifiers.shift, Key::ShiftLeft),
        (modifiers.meta, Key::MetaLeft),
    ];
    let modifiers =
        modifiers.into_iter().filter(|(is_needed, _)| *is_needed).map(|(_, key)| key.into());
    for control in modifiers.chain(holding).chain([control]) {
        event_of(control, is_down).into_iter().for_each(|event| play.event(event));
    }
}

fn event_of(control: Control, is_down: bool) -> Option<Event> {
    let button =
        |button: Button| if is_down { Event::Pressed(button) } else { Event::Released(button) };
    let vector = |direction| match direction {
        Direction::Up => Vec2::new(0.0, -1.0),
        Direction::Down => Vec2::new(0.0, 1.0),
        Direction::Left => Vec2::new(-1.0, 0.0),
        Direction::Right => Vec2::new(1.0, 0.0),
    };
    Some(match control {
        Control::Key(key) => button(key.into()),
        Control::Letter(letter) => button(us_place(letter)?.into()),
        Control::Mouse(it) => button(it.into()),
        Control::Pad(it) => button(PAD.button(it)),
        Control::Wheel(way) => {
            let Vec2 { x, y } = is_down.then(|| vector(way))?;
            Event::Wheel(Scroll::Notches(Vec2::new(x, 0.0 - y)))
        }
        Control::Stick(stick, way) => {
            let Vec2 { x, y } = vector(way);
            let axis = match (stick, x == 0.0) {
                (Stick::Left, false) => PadAxis::LeftX,
                (Stick::Left, true) => PadAxis::LeftY,
                (Stick::Right, false) => PadAxis::RightX,
                (Stick::Right, true) => PadAxis::RightY,
            };
            Event::PadMoved(PAD, axis, if is_down { x + y } else { 0.0 })
        }
    })
}
