//! Which keys paste, and what pasted text becomes.

use tickwell_core::{Event, Key, Label};
use winit::keyboard::ModifiersState;

/// The most characters that one paste brings. This leaves room among the events that can wait.
const MOST_CHARACTERS: usize = 16_384;

/// Whether a press is the system's shortcut for pasting. That goes by the letter V, or by V's place
/// in a layout that has no Latin letter there.
pub(super) fn is_shortcut(
    key: Key,
    label: Label,
    modifiers: ModifiersState,
    uses_command: bool,
) -> bool {
    let is_v = match label {
        Label::Character(letter) if letter.is_ascii() => letter.eq_ignore_ascii_case(&'v'),
        _ => key == Key::KeyV,
    };
    let wanted = if uses_command { ModifiersState::SUPER } else { ModifiersState::CONTROL };
    (is_v && modifiers.difference(ModifiersState::SHIFT) == wanted)
        || (key == Key::Insert && modifiers == ModifiersState::SHIFT)
}

/// Pasted text as if it were typed. Text events carry no control characters, so line breaks and tabs
/// between its parts become one space, as in a browser's text field.
pub(super) fn as_typed(text: &str) -> impl Iterator<Item = Event> {
    let parts = text.split(char::is_control).filter(|part| !part.is_empty());
    let characters = parts.flat_map(|part| std::iter::once(' ').chain(part.chars())).skip(1);
    characters.take(MOST_CHARACTERS).map(Event::Text)
}

#[cfg(test)]
mod tests {
    use super::*;

    const CTRL: ModifiersState = ModifiersState::CONTROL;

    #[test]
    fn the_shortcut_goes_by_the_letter_and_is_on_command_on_a_mac() {
        let pastes = |key, letter, held, mac| is_shortcut(key, Label::Character(letter), held, mac);
        assert!(pastes(Key::Period, 'v', CTRL, false) && !pastes(Key::KeyV, 'k', CTRL, false));
        assert!(pastes(Key::KeyV, 'м', CTRL, false));
        assert!(pastes(Key::KeyV, 'v', ModifiersState::SUPER, true));
        assert!(!pastes(Key::KeyV, 'v', CTRL, true));
        // This is AltGr on Windows, with which V types an at sign in Czech.
        assert!(!pastes(Key::KeyV, 'v', CTRL | ModifiersState::ALT, false));
        assert!(is_shortcut(Key::Insert, Label::Named(Key::Insert), ModifiersState::SHIFT, false));
    }

    #[test]
    fn lines_are_joined_and_a_huge_paste_is_cut() {
        assert!(as_typed("\ta\r\nb\n").eq("a b".chars().map(Event::Text)));
        assert_eq!(as_typed(&"é".repeat(100_000)).count(), MOST_CHARACTERS);
    }
}
