//! What the player can do, and the keys and gamepad controls that do it.

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Control, Direction, PadButton, Stick};

/// Something that the player can do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Act {
    /// Runs left.
    Left,
    /// Runs right.
    Right,
    /// Jumps, higher while it is held. In the menu it chooses an item.
    Jump,
    /// Turns time back while it is held.
    Rewind,
    /// Writes the quick save.
    Save,
    /// Loads the quick save.
    Load,
    /// Opens and closes the pause menu.
    Pause,
    /// Moves up in the menu.
    Up,
    /// Moves down in the menu.
    Down,
}

/// The game's controls, on the keyboard and on a gamepad.
pub fn bindings() -> Bindings<Act> {
    Bindings::new()
        .with(Act::Left, Key::ArrowLeft)
        .with(Act::Left, Key::KeyA)
        .with(Act::Left, PadButton::DpadLeft)
        .with(Act::Left, Control::Stick(Stick::Left, Direction::Left))
        .with(Act::Right, Key::ArrowRight)
        .with(Act::Right, Key::KeyD)
        .with(Act::Right, PadButton::DpadRight)
        .with(Act::Right, Control::Stick(Stick::Left, Direction::Right))
        .with(Act::Jump, Key::Space)
        .with(Act::Jump, Key::Enter)
        .with(Act::Jump, PadButton::South)
        .with(Act::Rewind, Key::KeyR)
        .with(Act::Rewind, PadButton::West)
        .with(Act::Save, Key::F2)
        .with(Act::Save, PadButton::LeftShoulder)
        .with(Act::Load, Key::F4)
        .with(Act::Load, PadButton::RightShoulder)
        .with(Act::Pause, Key::Escape)
        .with(Act::Pause, PadButton::Start)
        .with(Act::Up, Key::ArrowUp)
        .with(Act::Up, Key::KeyW)
        .with(Act::Up, PadButton::DpadUp)
        .with(Act::Down, Key::ArrowDown)
        .with(Act::Down, Key::KeyS)
        .with(Act::Down, PadButton::DpadDown)
}
