//! Finds the key that stands for a letter in the player's layout.

use crate::input::{Input, Key, Label};

/// The letter in lower case.
pub(super) fn lower(letter: char) -> char {
    letter.to_lowercase().next().unwrap_or(letter)
}

/// Where the letter is on a US keyboard.
pub(crate) fn us_place(letter: char) -> Option<Key> {
    // The list of keys begins with the alphabet.
    ('a'..='z').zip(Key::ALL).find(|(it, _)| *it == lower(letter)).map(|(_, key)| *key)
}

/// Whether `key` prints the letter, or lies in its US place on a layout that lacks it.
///
/// Some systems tell a key's label only when it is pressed. So a letter that no label shows may
/// still be in the layout, and what its place prints has to decide.
pub(super) fn stands_for(key: Key, letter: char, input: &Input) -> bool {
    let printed = || input.state().labels.values().filter_map(|label| character(*label));
    let is_missing = || printed().all(|it| it != lower(letter));
    match character(input.label(key)) {
        Some(it) if it == lower(letter) => true,
        _ if us_place(letter) != Some(key) => false,
        Some(it) if is_beyond_latin(it) => true,
        Some(it) if it.is_ascii_alphabetic() => false,
        // Greek has a semicolon in Q's place, and no Q. Dvorak has one in Z's, and Z elsewhere.
        Some(_) => is_missing() && printed().any(is_beyond_latin),
        None => is_missing(),
    }
}

/// What to show for the letter: itself, or what is printed on the key that stands in for it.
pub(super) fn label(letter: char, input: &Input) -> Label {
    let place = us_place(letter).filter(|key| stands_for(*key, letter, input));
    place.map_or(Label::Character(lower(letter)), |key| input.label(key))
}

fn character(label: Label) -> Option<char> {
    match label {
        Label::Character(character) => Some(lower(character)),
        _ => None,
    }
}

/// Whether it is a letter of another script, such as Cyrillic, Greek, Hebrew or Thai.
fn is_beyond_latin(character: char) -> bool {
    character.is_alphabetic() && character >= '\u{370}'
}
