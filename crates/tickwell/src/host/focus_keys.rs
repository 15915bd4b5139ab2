//! Which of the keys that are down when focus comes are not meant for the game.

use tickwell_core::Key;

/// Whether a key may be part of what brought focus, as the Tab of Alt+Tab or the Enter that started
/// the game is.
pub(super) fn may_have_brought_focus(key: Key) -> bool {
    matches!(key, Key::Tab | Key::Enter | Key::NumpadEnter | Key::Escape)
}
