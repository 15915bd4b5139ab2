//! Makes what systems send consistent, before anything else sees it.
//!
//! After this, presses and releases of a button alternate, and losing focus releases them all.

use alloc::vec::Vec;

use super::{Button, Event, Scroll};

/// More buttons than any player can hold. It bounds the searches here and in each view.
const MOST_HELD: usize = 256;

#[derive(Debug)]
pub(crate) struct Feed {
    held: Vec<Button>,
    pub focused: bool,
    pub visible: bool,
    pub text_entry: bool,
}

impl Default for Feed {
    fn default() -> Self {
        Self { held: Vec::new(), focused: true, visible: true, text_entry: false }
    }
}

impl Feed {
    /// Passes on what `event` really means, which may be nothing or several events.
    pub fn take(&mut self, event: Event, mut emit: impl FnMut(Event)) {
        let passes = match &event {
            Event::Pressed(button) => {
                let is_new = !self.held.contains(button) && self.held.len() < MOST_HELD;
                self.held.extend(is_new.then_some(*button));
                is_new
            }
            Event::Released(button) => {
                self.release(|held| held == *button, &mut emit);
                false
            }
            Event::Focused(focused) => {
                self.release(|_| !focused, &mut emit);
                change(&mut self.focused, *focused)
            }
            Event::Visible(visible) => change(&mut self.visible, *visible),
            Event::TextEntry(on) => change(&mut self.text_entry, *on),
            Event::Text(character) => self.text_entry && !character.is_control(),
            Event::Repeated(_) => self.text_entry,
            Event::MouseMoved(to) => to.window.is_finite() && to.canvas.is_finite(),
            Event::Wheel(Scroll::Notches(amount) | Scroll::Pixels(amount)) => amount.is_finite(),
            Event::MouseLeft | Event::Resized(_) | Event::CloseRequested => true,
        };
        if passes {
            emit(event);
        }
    }

    /// Releases the held buttons that `which` picks, in the order in which they were pressed.
    fn release(&mut self, which: impl Fn(Button) -> bool, emit: &mut impl FnMut(Event)) {
        for button in self.held.extract_if(.., |button| which(*button)) {
            emit(Event::Released(button));
        }
    }
}

fn change(state: &mut bool, to: bool) -> bool {
    core::mem::replace(state, to) != to
}
