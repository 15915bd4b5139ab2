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
    pub fn clear(&mut self) {
        self.0.clear();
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
