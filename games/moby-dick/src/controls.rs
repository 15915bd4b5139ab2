//! The game's actions, and the controls that they start with.

use std::fmt;

use serde::{Deserialize, Serialize};
use tickwell::{Binding, Bindings, Control, Direction, Key, PadButton, Stick};

use crate::rules::Heading;

/// A steering action, which is one of the eight compass directions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Steer {
    North,
    South,
    West,
    East,
    NorthWest,
    NorthEast,
    SouthWest,
    SouthEast,
}

impl Steer {
    /// In the order in which the settings list them.
    pub const ALL: [Self; 8] = [
        Self::North,
        Self::South,
        Self::West,
        Self::East,
        Self::NorthWest,
        Self::NorthEast,
        Self::SouthWest,
        Self::SouthEast,
    ];

    /// The arrows, the keypad, the d-pad and the left stick.
    pub fn default_bindings() -> Bindings<Self> {
        let mut bindings = Bindings::new();
        for (steer, arrow, keypad, button, way) in [
            (Self::North, Key::ArrowUp, Key::Numpad8, PadButton::DpadUp, Direction::Up),
            (Self::South, Key::ArrowDown, Key::Numpad2, PadButton::DpadDown, Direction::Down),
            (Self::West, Key::ArrowLeft, Key::Numpad4, PadButton::DpadLeft, Direction::Left),
            (Self::East, Key::ArrowRight, Key::Numpad6, PadButton::DpadRight, Direction::Right),
        ] {
            let stick = Control::Stick(Stick::Left, way);
            bindings.set(steer, [arrow.into(), keypad.into(), button.into(), stick.into()]);
        }
        bindings
            .with(Self::NorthWest, Key::Numpad7)
            .with(Self::NorthEast, Key::Numpad9)
            .with(Self::SouthWest, Key::Numpad1)
            .with(Self::SouthEast, Key::Numpad3)
    }

    pub(crate) fn heading(self) -> Heading {
        let clockwise_from_north = [0, 4, 6, 2, 7, 1, 5, 3];
        Heading::ALL[clockwise_from_north[self as usize]]
    }

    /// Puts `binding` in place of those on the same device, so a new key leaves the gamepad alone.
    pub(crate) fn rebind(self, bindings: &mut Bindings<Self>, binding: Binding) {
        let is_pad = |it: &Binding| matches!(it.control, Control::Pad(_) | Control::Stick(..));
        let mut list = bindings.of(self).to_vec();
        list.retain(|old| is_pad(old) != is_pad(&binding));
        list.insert(if is_pad(&binding) { list.len() } else { 0 }, binding);
        bindings.set(self, list);
    }
}

impl fmt::Display for Steer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::North => "North",
            Self::South => "South",
            Self::West => "West",
            Self::East => "East",
            Self::NorthWest => "North-west",
            Self::NorthEast => "North-east",
            Self::SouthWest => "South-west",
            Self::SouthEast => "South-east",
        })
    }
}
