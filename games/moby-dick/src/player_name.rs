//! The text field for a player's name, and the limits on a name.

use tickwell::{Button, Event, Key, PadButton};
use unicode_segmentation::UnicodeSegmentation;

/// The longest name, in graphemes: a letter with its accents counts as one.
const MAX_GRAPHEMES: usize = 16;
/// Accents can be piled up without end, so the bytes have a bound too.
const MAX_BYTES: usize = 256;
/// The letters that the d-pad cycles through.
const LETTERS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ ";

/// The text field. It keeps its text from one win to the next.
#[derive(Clone, Default)]
pub(crate) struct NameField {
    pub text: String,
    /// What an input method is still composing.
    pub preedit: String,
}

impl NameField {
    /// Stands in for a name that was left empty.
    pub const DEFAULT_NAME: &str = "Ishmael";

    /// Edits the text, and returns whether the event was used for that.
    pub fn handle_event(&mut self, event: &Event) -> bool {
        match event {
            Event::Text(character) => self.push(*character),
            Event::Preedit(preedit) => self.preedit.clone_from(&preedit.text),
            // Enter, Esc and Backspace are the input method's while it composes.
            Event::Pressed(Button::Key(_)) | Event::Repeated(_) if !self.preedit.is_empty() => {}
            Event::Pressed(Button::Key(Key::Backspace) | Button::Pad(_, PadButton::DpadLeft))
            | Event::Repeated(Key::Backspace) => self.pop(),
            Event::Pressed(Button::Pad(_, PadButton::DpadRight)) => self.push('A'),
            Event::Pressed(Button::Pad(_, PadButton::DpadUp)) => self.cycle_last_letter(1),
            Event::Pressed(Button::Pad(_, PadButton::DpadDown)) => {
                self.cycle_last_letter(LETTERS.len() - 1)
            }
            Event::Pressed(Button::Key(key)) => {
                return !matches!(key, Key::Enter | Key::NumpadEnter | Key::Escape | Key::Tab);
            }
            _ => return false,
        }
        true
    }

    pub fn finished_name(&self) -> String {
        tidy_name(&self.text)
    }

    fn push(&mut self, character: char) {
        self.text.push(character);
        if self.text.len() > MAX_BYTES || self.text.graphemes(true).count() > MAX_GRAPHEMES {
            self.text.pop();
        }
    }

    fn pop(&mut self) {
        let last = self.text.grapheme_indices(true).next_back();
        self.text.truncate(last.map_or(0, |(start, _)| start));
    }

    fn cycle_last_letter(&mut self, steps: usize) {
        let place = LETTERS.iter().position(|&letter| self.text.ends_with(char::from(letter)));
        self.pop();
        self.push(LETTERS[place.map_or(0, |place| (place + steps) % LETTERS.len())].into());
    }
}

/// A name as it could have been typed: on one line, of bounded length, and not empty.
pub(crate) fn tidy_name(name: &str) -> String {
    let mut field = NameField::default();
    name.trim().chars().filter(|it| !it.is_control()).take(MAX_BYTES).for_each(|it| field.push(it));
    if field.text.is_empty() { NameField::DEFAULT_NAME.to_owned() } else { field.text }
}
