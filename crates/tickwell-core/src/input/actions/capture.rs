//! "Press a key": finds the binding that the player means.

use alloc::vec::Vec;

use super::{Binding, Control, Direction};
use crate::input::notches::Notches;
use crate::input::pad::Axes;
use crate::input::{Button, Event, Key, Modifiers, Scroll, Stick};

/// A stick must be pushed this far, so that a worn or bumped one is not taken for a choice.
const STICK_THRESHOLD: f32 = 0.7;

/// Listens for the next key, chord, button, notch or push of a stick, to rebind an action to.
///
/// Make a new one when the prompt appears, and offer it each event.
///
/// ```
/// use tickwell_core::{Binding, Capture, Event, Key};
///
/// let mut capture = Capture::default();
/// assert_eq!(capture.offer(&Event::press(Key::ControlLeft)), None);
/// assert_eq!(capture.offer(&Event::press(Key::KeyS)), Some(Binding::from(Key::KeyS).ctrl()));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Capture {
    modifiers: Vec<Key>,
    notches: Notches,
    axes: Axes,
}

impl Capture {
    /// The binding, if this event completes one. A modifier alone does so when it is released.
    pub fn offer(&mut self, event: &Event) -> Option<Binding> {
        let control = match *event {
            // The right Alt is AltGr in many layouts, and would then never match as a modifier.
            Event::Pressed(Button::Key(key)) if key.is_modifier() && key != Key::AltRight => {
                self.modifiers.push(key);
                return None;
            }
            Event::Pressed(button) => button.into(),
            Event::Released(Button::Key(key)) if self.modifiers.contains(&key) => {
                self.modifiers.retain(|held| *held != key);
                key.into()
            }
            Event::Wheel(Scroll::Notches(turn)) => {
                let turned = Direction::of_wheel(self.notches.add(turn));
                Control::Wheel(turned.into_iter().rfind(|(_, notches)| *notches > 0)?.0)
            }
            Event::PadMoved(pad, axis, value) => {
                self.axes.set(pad, axis, value);
                let stick =
                    [Stick::Left, Stick::Right].into_iter().find(|it| it.axes().contains(&axis))?;
                let is_chosen = |direction: &Direction| {
                    direction.component_of(self.axes.stick(pad, stick)) >= STICK_THRESHOLD
                };
                Control::Stick(stick, Direction::ALL.into_iter().find(is_chosen)?)
            }
            _ => return None,
        };
        Some(Binding {
            control,
            modifiers: Modifiers::of(self.modifiers.iter().copied()),
            holding: None,
        })
    }
}
