//! One way to trigger an action: a control, perhaps with others held.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::letter;
use crate::input::{Button, Input, Key, Modifiers, MouseButton, PadButton, Stick, Vec2};

/// A way to push a stick or turn a wheel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Direction {
    /// For a wheel, away from the player.
    Up,
    /// For a wheel, toward the player.
    Down,
    /// To the left.
    Left,
    /// To the right.
    Right,
}

impl Direction {
    /// All four.
    pub const ALL: [Self; 4] = [Self::Up, Self::Down, Self::Left, Self::Right];

    /// How far `stick` points this way. It is negative if it points the other.
    pub(super) fn component_of(self, stick: Vec2) -> f32 {
        match self {
            Self::Up => -stick.y,
            Self::Down => stick.y,
            Self::Left => -stick.x,
            Self::Right => stick.x,
        }
    }

    /// A wheel's `[x, y]` notches, as the two directions that they go in and how many go in each.
    pub(super) fn of_wheel([x, y]: [i32; 2]) -> [(Self, u32); 2] {
        [
            (if x < 0 { Self::Left } else { Self::Right }, x.unsigned_abs()),
            (if y < 0 { Self::Down } else { Self::Up }, y.unsigned_abs()),
        ]
    }
}

/// Anything that can be bound. It names no particular gamepad.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Control {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A gamepad's button or trigger.
    Pad(PadButton),
    /// A notch of the wheel, which is a press and a release at once.
    Wheel(Direction),
    /// A stick, pushed one way. As a button it goes down past half of its travel.
    Stick(Stick, Direction),
    /// The key that prints this letter in the player's layout; see [`Binding::letter`].
    Letter(char),
}

impl Control {
    /// Whether a device's press of `pressed` counts as a press of this control.
    pub(super) fn is_pressed_by(self, pressed: Self, input: &Input) -> bool {
        match (self, pressed) {
            (Self::Letter(it), Self::Key(key)) => letter::stands_for(key, it, input),
            _ => self == pressed,
        }
    }

    /// The same control on a US keyboard, with a letter as its key.
    fn on_us_keyboard(self) -> Self {
        match self {
            Self::Letter(it) => letter::us_place(it).map_or(self, Self::Key),
            _ => self,
        }
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        match button {
            Button::Key(key) => Self::Key(key),
            Button::Mouse(button) => Self::Mouse(button),
            Button::Pad(_, button) => Self::Pad(button),
        }
    }
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Control {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<PadButton> for Control {
    fn from(button: PadButton) -> Self {
        Self::Pad(button)
    }
}

impl fmt::Display for Control {
    /// `KeyW`, `MouseLeft`, `GamepadSouth`, `WheelUp`, `LeftStickUp`, `LetterZ`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "{key}"),
            Self::Mouse(button) => write!(f, "{}", Button::Mouse(*button)),
            Self::Pad(button) => write!(f, "Gamepad{button:?}"),
            Self::Wheel(direction) => write!(f, "Wheel{direction:?}"),
            Self::Stick(stick, direction) => write!(f, "{stick:?}Stick{direction:?}"),
            // Beyond ASCII, a capital may be two letters, or that of another letter too.
            Self::Letter(letter) => write!(f, "Letter{}", letter.to_ascii_uppercase()),
        }
    }
}

/// A control, and what must be held when it is pressed. Any control converts to one.
///
/// Other modifiers may be held too, so Shift does not stop W from walking. But where several
/// bindings match one press, only those that need the most count, so Ctrl+S does not also fire S.
///
/// ```
/// use tickwell_core::{Binding, Key};
///
/// assert_eq!(Binding::from(Key::KeyS).ctrl().to_string(), "Ctrl+KeyS");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Binding {
    /// What is pressed.
    pub control: Control,
    /// The modifiers that must be held.
    pub modifiers: Modifiers,
    /// Another key or button that must be held.
    pub holding: Option<Control>,
}

impl<C: Into<Control>> From<C> for Binding {
    fn from(control: C) -> Self {
        Self { control: control.into(), modifiers: Modifiers::default(), holding: None }
    }
}

impl Binding {
    /// The key that prints `letter` in the player's layout, for a shortcut such as Ctrl+Z. Its case
    /// does not matter. For movement, bind a [`Key`], which keeps its place.
    ///
    /// On a layout without the letter, such as a Russian one, it is the key in the letter's place
    /// on a US keyboard, unless that prints another Latin letter. A bindings file can hold only
    /// letters, so bind a digit or a sign by its [`Key`](crate::Key).
    ///
    /// ```
    /// use tickwell_core::Binding;
    ///
    /// assert_eq!(Binding::letter('z').ctrl().to_string(), "Ctrl+LetterZ");
    /// ```
    pub fn letter(letter: char) -> Self {
        Control::Letter(letter::lower(letter)).into()
    }

    /// With Ctrl held too.
    pub fn ctrl(self) -> Self {
        Self { modifiers: Modifiers { ctrl: true, ..self.modifiers }, ..self }
    }

    /// With Alt held too.
    pub fn alt(self) -> Self {
        Self { modifiers: Modifiers { alt: true, ..self.modifiers }, ..self }
    }

    /// With Shift held too.
    pub fn shift(self) -> Self {
        Self { modifiers: Modifiers { shift: true, ..self.modifiers }, ..self }
    }

    /// With the Windows or Command key held too.
    pub fn meta(self) -> Self {
        Self { modifiers: Modifiers { meta: true, ..self.modifiers }, ..self }
    }

    /// With one other key or button held, such as a pad's shoulder or just the left Shift.
    pub fn holding(self, held: impl Into<Control>) -> Self {
        Self { holding: Some(held.into()), ..self }
    }

    /// For showing to the player: as `Display`, but with keys as they are in the player's layout.
    pub fn label(self, input: &Input) -> impl fmt::Display {
        Labelled(self, Some(input))
    }

    /// The same binding on a US keyboard, with each letter as its key.
    pub(super) fn on_us_keyboard(self) -> Self {
        let control = self.control.on_us_keyboard();
        Self { control, holding: self.holding.map(Control::on_us_keyboard), ..self }
    }

    /// How many modifiers and other buttons must be held.
    pub(super) fn required_holds(self) -> usize {
        self.modifiers.named().iter().filter(|(_, needed)| *needed).count()
            + usize::from(self.holding.is_some())
    }
}

impl fmt::Display for Binding {
    /// The normal form, as in a bindings file.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Labelled(*self, None).fmt(f)
    }
}

struct Labelled<'a>(Binding, Option<&'a Input>);

impl fmt::Display for Labelled<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(binding, layout) = self;
        for (name, _) in binding.modifiers.named().into_iter().filter(|(_, needed)| *needed) {
            write!(f, "{name}+")?;
        }
        for (control, separator) in
            binding.holding.map(|held| (held, "+")).into_iter().chain([(binding.control, "")])
        {
            match (control, layout) {
                (Control::Key(key), Some(input)) => write!(f, "{}{separator}", input.label(key))?,
                (Control::Letter(it), Some(input)) => {
                    write!(f, "{}{separator}", letter::label(it, input))?
                }
                _ => write!(f, "{control}{separator}")?,
            }
        }
        Ok(())
    }
}
