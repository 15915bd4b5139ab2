//! Takes what the player has typed out of frames, before they are recorded.

use alloc::string::String;
use alloc::vec::Vec;

use super::Arrival;
use crate::input::{Button, Event, Key, Preedit};

/// It stands for each typed character, so that texts keep their lengths.
const STAND_IN: char = 'x';

#[derive(Default)]
pub(super) struct Redaction {
    is_typing: bool,
    /// The keys whose presses were left out, and whose releases must be too.
    hidden: Vec<Key>,
    /// Whether anything has been changed. Checksums would then differ, and could give the text away.
    pub has_changed: bool,
}

impl Redaction {
    /// Whether these arrivals can pass as they are, without [`keeps`](Self::keeps) seeing them.
    #[inline]
    pub fn is_idle<'a>(&self, mut arrivals: impl Iterator<Item = &'a Arrival>) -> bool {
        let begins_typing = |it: &Arrival| matches!(it, Arrival::Input(Event::TextEntry(true)));
        !self.is_typing && self.hidden.is_empty() && !arrivals.any(begins_typing)
    }

    /// Masks an arrival, and says whether it stays.
    pub fn keeps(&mut self, arrival: &mut Arrival) -> bool {
        let Arrival::Input(event) = arrival else { return true };
        let stays = match event {
            Event::TextEntry(on) => {
                self.is_typing = *on;
                return true;
            }
            Event::Text(character) => {
                *character = STAND_IN;
                true
            }
            Event::Preedit(preedit) => {
                let text: String = preedit.text.chars().map(|_| STAND_IN).collect();
                *preedit = Preedit { text, cursor: None };
                true
            }
            Event::Pressed(Button::Key(key)) | Event::Held(Button::Key(key))
                if self.is_typing && !only_edits(*key) =>
            {
                self.hidden.push(*key);
                false
            }
            Event::Released(Button::Key(key)) if self.hidden.contains(key) => {
                self.hidden.retain(|hidden| hidden != key);
                false
            }
            // Some hosts learn a key's label when it is first pressed.
            Event::Repeated(key) | Event::Label(key, _) if self.is_typing && !only_edits(*key) => {
                false
            }
            _ => return true,
        };
        self.has_changed = true;
        stays
    }
}

fn only_edits(key: Key) -> bool {
    use Key::*;
    let moves = matches!(key, ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Home | End | Tab);
    moves || matches!(key, Enter | NumpadEnter | Escape | Backspace | Delete)
}
