//! The presses of one fixed step, with their counts and their moments.

use std::time::Duration;

use bevy_ecs::prelude::*;
use bevy_input::gamepad::GamepadButton;
use bevy_input::keyboard::KeyCode;
use bevy_input::mouse::MouseButton;

/// A key, a mouse's button, or a button of the gamepad that an entity has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AnyButton {
    /// By its place on the keyboard.
    Key(KeyCode),
    /// Of the mouse.
    Mouse(MouseButton),
    /// Of one gamepad.
    Gamepad(Entity, GamepadButton),
}

impl From<KeyCode> for AnyButton {
    fn from(key: KeyCode) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for AnyButton {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<(Entity, GamepadButton)> for AnyButton {
    fn from((gamepad, button): (Entity, GamepadButton)) -> Self {
        Self::Gamepad(gamepad, button)
    }
}

/// The presses of the fixed step that is running. Outside a step there are none.
///
/// `ButtonInput::just_pressed` makes one of two presses in a step. This has both.
#[derive(Resource, Clone, Debug, Default)]
pub struct StepInput(pub(crate) Vec<(AnyButton, Duration)>);

impl StepInput {
    /// How often a button was pressed.
    pub fn presses(&self, button: impl Into<AnyButton>) -> usize {
        let button = button.into();
        self.0.iter().filter(|it| it.0 == button).count()
    }

    /// Each press in order, with its time from the start of the step.
    ///
    /// On Linux, keys and the mouse's buttons have the system's own times. A press with no time counts as
    /// made when its frame began. One that was made just after the frame's last step goes to that step,
    /// at its end, and so does not wait for another frame.
    pub fn iter(&self) -> impl Iterator<Item = (AnyButton, Duration)> {
        self.0.iter().copied()
    }
}
