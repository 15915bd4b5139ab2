//! Keeps what is typed before the game has asked for text, in case it was about to.
//!
//! A player who presses T for the chat types on at once, and may be done before the tick of T runs.
//! None of this reaches the game or its recording unless the game then turns text entry on.

use alloc::collections::VecDeque;
use alloc::string::String;

use crate::input::{Button, Event};

/// Beyond this many presses and characters, the oldest go.
const MOST_KEPT: usize = 256;

#[derive(Clone, Copy, PartialEq)]
enum Typed {
    Press(Button),
    Text(char),
}

#[derive(Clone)]
pub(super) struct EarlyText(VecDeque<Typed>);

impl Default for EarlyText {
    fn default() -> Self {
        Self(VecDeque::with_capacity(MOST_KEPT))
    }
}

impl EarlyText {
    /// Hears of an event that was made while text entry was off.
    pub fn note(&mut self, event: &Event) {
        let typed = match *event {
            Event::Pressed(button) => Typed::Press(button),
            Event::Text(character) => Typed::Text(character),
            _ => return,
        };
        if self.0.len() == MOST_KEPT {
            self.0.pop_front();
        }
        self.0.push_back(typed);
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Forgets all that came before the oldest of the presses that are still `waiting` for a tick.
    pub fn keep_from(&mut self, mut waiting: impl Iterator<Item = Button>) {
        let start = waiting.next().and_then(|oldest| {
            let later = waiting.filter(|it| *it == oldest).count();
            let places = (0..self.0.len()).rev();
            places.filter(|&place| self.0[place] == Typed::Press(oldest)).nth(later)
        });
        self.0.drain(..start.unwrap_or(self.0.len()));
    }

    /// Takes the text that followed a press, without that key's own.
    pub fn take_after(&mut self, opener: Option<Button>) -> String {
        let after = self.0.drain(..).skip_while(|it| Some(*it) != opener.map(Typed::Press)).skip(1);
        let later_keys = after.skip_while(|it| matches!(it, Typed::Text(_)));
        later_keys
            .filter_map(|it| if let Typed::Text(text) = it { Some(text) } else { None })
            .collect()
    }
}
