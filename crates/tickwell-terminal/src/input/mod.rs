//! Turns what a terminal reports into the loop's events.

mod keyboard;
mod keys;
mod reader;
#[cfg(test)]
mod tests;

use crossterm::event::{self, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use crossterm::event::{MouseEvent, MouseEventKind};
use tickwell::{Event, MouseButton, Scroll, Vec2};

pub use self::keyboard::Keyboard;
pub use self::reader::{InterruptHandler, Reader};
use crate::Grid;

/// Whether it is a press of Ctrl and this letter, which outside raw mode would be a signal.
pub fn is_control(key: &KeyEvent, letter: char) -> bool {
    (key.code, key.modifiers, key.kind)
        == (KeyCode::Char(letter), KeyModifiers::CONTROL, KeyEventKind::Press)
}

/// Emits the pointer's position, and then the button or wheel event if there is one.
pub fn mouse(report: MouseEvent, grid: &Grid, emit: &mut impl FnMut(Event)) {
    let button = |button| match button {
        event::MouseButton::Left => MouseButton::Left,
        event::MouseButton::Right => MouseButton::Right,
        event::MouseButton::Middle => MouseButton::Middle,
    };
    let wheel = |x, y| Event::Wheel(Scroll::Notches(Vec2::new(x, y)));
    emit(Event::MouseMoved(grid.locate(report.column.into(), report.row.into())));
    emit(match report.kind {
        MouseEventKind::Down(it) => Event::press(button(it)),
        MouseEventKind::Up(it) => Event::release(button(it)),
        MouseEventKind::ScrollUp => wheel(0.0, 1.0),
        MouseEventKind::ScrollDown => wheel(0.0, -1.0),
        MouseEventKind::ScrollLeft => wheel(-1.0, 0.0),
        MouseEventKind::ScrollRight => wheel(1.0, 0.0),
        MouseEventKind::Moved | MouseEventKind::Drag(_) => return,
    });
}
