//! Names a button on any device: a keyboard, a mouse or a gamepad.
//!
//! Variants are serialised by their index: add new ones at the end.

use core::fmt;

use serde::{Deserialize, Serialize};

use super::{Key, Pad, PadButton};

/// Anything that is either down or up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Button {
    /// A key.
    Key(Key),
    /// A mouse button.
    Mouse(MouseButton),
    /// A button of one gamepad.
    Pad(Pad, PadButton),
}

impl From<Key> for Button {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Button {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl Pad {
    /// One of this pad's buttons, to ask an [`Input`](super::Input) about.
    pub const fn button(self, button: PadButton) -> Button {
        Button::Pad(self, button)
    }
}

impl fmt::Display for Button {
    /// `KeyW`, `MouseLeft`, `GamepadSouth` and so on.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => key.fmt(f),
            Self::Mouse(button) if *button > MouseButton::Forward => {
                write!(f, "Mouse{}", *button as u8 + 1)
            }
            Self::Mouse(button) => write!(f, "Mouse{button:?}"),
            Self::Pad(_, button) => write!(f, "Gamepad{button:?}"),
        }
    }
}

/// A button of a mouse.
///
/// Windows has only the first five. On Wayland, winit gives the sixth and the seventh as `Forward`
/// and `Back`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MouseButton {
    /// The main button.
    Left,
    /// The second button.
    Right,
    /// The wheel, pushed in.
    Middle,
    /// The side button that goes back in a browser.
    Back,
    /// The side button that goes forward in a browser.
    Forward,
    /// The sixth button.
    Button6,
    /// The seventh button.
    Button7,
    /// The eighth button.
    Button8,
    /// The ninth button.
    Button9,
    /// The tenth button.
    Button10,
    /// The eleventh button.
    Button11,
    /// The twelfth button.
    Button12,
    /// The thirteenth button.
    Button13,
    /// The fourteenth button.
    Button14,
    /// The fifteenth button.
    Button15,
    /// The sixteenth button.
    Button16,
}

impl MouseButton {
    /// Every button, in the order above.
    pub const ALL: &[Self] = &[
        Self::Left,
        Self::Right,
        Self::Middle,
        Self::Back,
        Self::Forward,
        Self::Button6,
        Self::Button7,
        Self::Button8,
        Self::Button9,
        Self::Button10,
        Self::Button11,
        Self::Button12,
        Self::Button13,
        Self::Button14,
        Self::Button15,
        Self::Button16,
    ];
}
