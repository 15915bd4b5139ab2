//! Translates keys, the mouse and gamepads into menu commands.

use tickwell::{Button, Direction, Event, Key, MouseButton, Pad, PadAxis, PadButton, Vec2};

/// A stick moves the focus once when it is pushed this far.
const STICK_PRESS: f32 = 0.6;
/// The stick must come back within this before it can move the focus again.
const STICK_RELEASE: f32 = 0.3;

/// A menu command. Its controls cannot be rebound, so no bindings file can lock a player out of the
/// settings.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum MenuCommand {
    Move(Direction),
    /// 1 for the next button, −1 for the one before.
    Tab(isize),
    Confirm,
    Back,
    Point(Vec2),
    Click(Vec2),
    Fullscreen,
}

#[derive(Clone, Default)]
pub struct CommandReader {
    pointer: Vec2,
    /// The modifier keys that are down.
    held: Vec<Key>,
    pushed: Vec<(Pad, PadAxis)>,
}

impl CommandReader {
    /// Call this for every event, whichever screen is on top, since it tracks the modifiers, the
    /// pointer and the sticks.
    pub fn read(&mut self, event: &Event) -> Option<MenuCommand> {
        match *event {
            Event::Pressed(Button::Key(key)) | Event::Held(Button::Key(key))
                if key.is_modifier() =>
            {
                self.held.retain(|held| *held != key);
                self.held.push(key);
            }
            Event::Released(Button::Key(key)) => self.held.retain(|held| *held != key),
            Event::Pressed(Button::Key(key)) => return self.key(key),
            Event::Pressed(Button::Pad(_, button)) => return pad_button(button),
            Event::Pressed(Button::Mouse(MouseButton::Left)) => {
                return Some(MenuCommand::Click(self.pointer));
            }
            Event::MouseMoved(to) => {
                self.pointer = to.canvas;
                return Some(MenuCommand::Point(to.canvas));
            }
            Event::PadMoved(pad, axis, value) => return self.stick(pad, axis, value),
            _ => {}
        }
        None
    }

    fn key(&self, key: Key) -> Option<MenuCommand> {
        let either = |left, right| self.held.contains(&left) || self.held.contains(&right);
        let shift = either(Key::ShiftLeft, Key::ShiftRight);
        let alt = either(Key::AltLeft, Key::AltRight);
        let control = either(Key::ControlLeft, Key::ControlRight);
        let command = either(Key::MetaLeft, Key::MetaRight);
        Some(match key {
            Key::ArrowUp | Key::Numpad8 => MenuCommand::Move(Direction::Up),
            Key::ArrowDown | Key::Numpad2 => MenuCommand::Move(Direction::Down),
            Key::ArrowLeft | Key::Numpad4 => MenuCommand::Move(Direction::Left),
            Key::ArrowRight | Key::Numpad6 => MenuCommand::Move(Direction::Right),
            Key::Tab => MenuCommand::Tab(if shift { -1 } else { 1 }),
            Key::F11 => MenuCommand::Fullscreen,
            // On macOS, F11 shows the desktop.
            Key::KeyF if control && command => MenuCommand::Fullscreen,
            Key::Enter | Key::NumpadEnter if alt => MenuCommand::Fullscreen,
            Key::Enter | Key::NumpadEnter | Key::Space => MenuCommand::Confirm,
            Key::Escape => MenuCommand::Back,
            _ => return None,
        })
    }

    fn stick(&mut self, pad: Pad, axis: PadAxis, value: f32) -> Option<MenuCommand> {
        let ways = match axis {
            PadAxis::LeftX => [Direction::Left, Direction::Right],
            PadAxis::LeftY => [Direction::Up, Direction::Down],
            _ => return None,
        };
        if value.abs() < STICK_RELEASE {
            self.pushed.retain(|it| *it != (pad, axis));
        }
        (value.abs() >= STICK_PRESS && !self.pushed.contains(&(pad, axis))).then(|| {
            self.pushed.push((pad, axis));
            MenuCommand::Move(ways[usize::from(value > 0.0)])
        })
    }
}

fn pad_button(button: PadButton) -> Option<MenuCommand> {
    Some(match button {
        PadButton::DpadUp => MenuCommand::Move(Direction::Up),
        PadButton::DpadDown => MenuCommand::Move(Direction::Down),
        PadButton::DpadLeft => MenuCommand::Move(Direction::Left),
        PadButton::DpadRight => MenuCommand::Move(Direction::Right),
        PadButton::South | PadButton::Start => MenuCommand::Confirm,
        PadButton::East => MenuCommand::Back,
        _ => return None,
    })
}
