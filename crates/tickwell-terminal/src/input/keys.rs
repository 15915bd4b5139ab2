//! Maps a terminal's key codes to `Key`s. A terminal reports characters and not physical keys, so a
//! US layout is assumed.

use crossterm::event::{KeyCode, KeyEvent, KeyEventState, ModifierKeyCode};
use tickwell::Key::{self, *};

/// What each key types alone, and with Shift.
const SYMBOLS: [(Key, char, char); 21] = [
    (Digit1, '1', '!'),
    (Digit2, '2', '@'),
    (Digit3, '3', '#'),
    (Digit4, '4', '$'),
    (Digit5, '5', '%'),
    (Digit6, '6', '^'),
    (Digit7, '7', '&'),
    (Digit8, '8', '*'),
    (Digit9, '9', '('),
    (Digit0, '0', ')'),
    (Backquote, '`', '~'),
    (Minus, '-', '_'),
    (Equal, '=', '+'),
    (BracketLeft, '[', '{'),
    (BracketRight, ']', '}'),
    (Backslash, '\\', '|'),
    (Semicolon, ';', ':'),
    (Quote, '\'', '"'),
    (Comma, ',', '<'),
    (Period, '.', '>'),
    (Slash, '/', '?'),
];

pub fn key_of(report: &KeyEvent) -> Option<Key> {
    let on_keypad = report.state.contains(KeyEventState::KEYPAD);
    on_keypad.then(|| keypad(report.code)).flatten().or_else(|| main_block(report.code))
}

fn main_block(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Char(character) => key_of_char(character)?,
        KeyCode::F(number @ 1..=24) => nth_key_after(F1, u32::from(number) - 1)?,
        KeyCode::Modifier(modifier) => self::modifier(modifier)?,
        KeyCode::Up => ArrowUp,
        KeyCode::Down => ArrowDown,
        KeyCode::Left => ArrowLeft,
        KeyCode::Right => ArrowRight,
        KeyCode::Enter => Enter,
        KeyCode::Esc => Escape,
        KeyCode::Tab | KeyCode::BackTab => Tab,
        KeyCode::Backspace => Backspace,
        KeyCode::Insert => Insert,
        KeyCode::Delete => Delete,
        KeyCode::Home => Home,
        KeyCode::End => End,
        KeyCode::PageUp => PageUp,
        KeyCode::PageDown => PageDown,
        KeyCode::CapsLock => CapsLock,
        KeyCode::ScrollLock => ScrollLock,
        KeyCode::NumLock => NumLock,
        KeyCode::PrintScreen => PrintScreen,
        KeyCode::Pause => Pause,
        KeyCode::Menu => ContextMenu,
        _ => return None,
    })
}

fn key_of_char(character: char) -> Option<Key> {
    let lowercase = character.to_lowercase().next()?;
    let symbol = SYMBOLS.iter().find(|(_, alone, shifted)| [alone, shifted].contains(&&lowercase));
    match lowercase {
        ' ' => Some(Space),
        'a'..='z' => nth_key_after(KeyA, u32::from(lowercase) - u32::from('a')),
        _ => Some(symbol.map_or(Other(lowercase.into()), |symbol| symbol.0)),
    }
}

/// A keypad key maps to the same `Key` whether Num Lock is on or off.
fn keypad(code: KeyCode) -> Option<Key> {
    Some(match code {
        KeyCode::Char(digit @ '0'..='9') => nth_key_after(Numpad0, digit.to_digit(10)?)?,
        KeyCode::Insert => Numpad0,
        KeyCode::End => Numpad1,
        KeyCode::Down => Numpad2,
        KeyCode::PageDown => Numpad3,
        KeyCode::Left => Numpad4,
        KeyCode::KeypadBegin => Numpad5,
        KeyCode::Right => Numpad6,
        KeyCode::Home => Numpad7,
        KeyCode::Up => Numpad8,
        KeyCode::PageUp => Numpad9,
        KeyCode::Char('.') | KeyCode::Delete => NumpadDecimal,
        KeyCode::Char('+') => NumpadAdd,
        KeyCode::Char('-') => NumpadSubtract,
        KeyCode::Char('*') => NumpadMultiply,
        KeyCode::Char('/') => NumpadDivide,
        KeyCode::Char(',') => NumpadComma,
        KeyCode::Char('=') => NumpadEqual,
        KeyCode::Enter => NumpadEnter,
        _ => return None,
    })
}

fn modifier(code: ModifierKeyCode) -> Option<Key> {
    Some(match code {
        ModifierKeyCode::LeftShift => ShiftLeft,
        ModifierKeyCode::RightShift => ShiftRight,
        ModifierKeyCode::LeftControl => ControlLeft,
        ModifierKeyCode::RightControl => ControlRight,
        ModifierKeyCode::LeftAlt => AltLeft,
        ModifierKeyCode::RightAlt => AltRight,
        ModifierKeyCode::LeftSuper => MetaLeft,
        ModifierKeyCode::RightSuper => MetaRight,
        _ => return None,
    })
}

/// Relies on letters, digits and function keys each being consecutive in [`Key::ALL`], whose order
/// never changes.
fn nth_key_after(first: Key, steps: u32) -> Option<Key> {
    Key::ALL.iter().copied().skip_while(|key| *key != first).nth(steps as usize)
}
