//! Follows the events, to know which controls hold which actions.

use core::time::Duration;

use super::{Actions, Source, source};
use crate::input::pad::is_pushed;
use crate::input::{Binding, Button, Control, Direction, Event, Input, Key, Pad, Scroll, Stick};

/// How many presses that nobody has consumed are remembered.
const MAX_BUFFERED_PRESSES: usize = 64;

impl<A: Clone + PartialEq> Actions<A> {
    /// Reads the next tick's input. To read frames' input as well, keep a second `Actions`.
    pub fn update(&mut self, input: &Input) {
        self.presses.clear();
        self.releases.clear();
        self.catch_up(input);
        let mut unlisted_moves = input.unlisted_moves().iter().peekable();
        let mut focused_at = None;
        for (index, timed) in input.events().iter().enumerate() {
            while let Some(moved) = unlisted_moves.next_if(|it| it.after <= index) {
                self.axes.set(moved.pad, moved.axis, moved.value);
                self.update_sticks(moved.pad, None, input);
            }
            // When focus returns, the sticks' positions are sent with it. They are not presses.
            focused_at = match timed.event {
                Event::Focused(true) => Some(timed.at),
                Event::PadMoved(..) | Event::Held(_) => focused_at.filter(|at| *at == timed.at),
                _ => None,
            };
            let at = focused_at.is_none().then_some(self.now.saturating_add(timed.at));
            match timed.event {
                Event::Pressed(button) => {
                    self.press(source(button), at, 1, input);
                    self.held.push(button);
                }
                Event::Held(button) => {
                    self.press(source(button), None, 0, input);
                    self.held.push(button);
                }
                Event::Released(button) => {
                    self.held.retain(|held| *held != button);
                    self.release(|it| it == source(button));
                }
                Event::Wheel(Scroll::Notches(turn)) => {
                    for (direction, notches) in Direction::of_wheel(self.notches.add(turn)) {
                        if notches > 0 {
                            self.press((Control::Wheel(direction), None), at, notches, input);
                            self.release(|it| it.0 == Control::Wheel(direction));
                        }
                    }
                }
                Event::PadMoved(pad, axis, value) => {
                    self.axes.set(pad, axis, value);
                    self.update_sticks(pad, at, input);
                }
                Event::TextEntry(on) => self.set_typing(on, input),
                _ => {}
            }
        }
        self.now = self.now.saturating_add(input.span());
        // Buttons and sticks may have changed with no event listed, for example during a pause.
        self.hold_only(input.all_held(), input);
        self.axes.0.clone_from(&input.state().axes.0);
        let is_let_go = |this: &Self, source: &Source| {
            matches!(source, (Control::Stick(..), Some(_))) && !this.is_pushed(*source, true)
        };
        while let Some(&(_, Some(pad))) = self.pushed.iter().find(|it| is_let_go(self, it)) {
            self.update_sticks(pad, None, input);
        }
        input.pads().iter().for_each(|&pad| self.update_sticks(pad, None, input));
    }

    /// Applies changes that came with no event: during a pause, or in ticks without an `update`.
    fn catch_up(&mut self, input: &Input) {
        let mut at_start = core::mem::take(&mut self.scratch);
        at_start.extend_from_slice(input.all_held());
        let mut typing = input.is_typing();
        for timed in input.events().iter().rev() {
            match timed.event {
                Event::Pressed(button) | Event::Held(button) => {
                    at_start.retain(|held| *held != button)
                }
                Event::Released(button) => at_start.push(button),
                Event::TextEntry(on) => typing = !on,
                _ => {}
            }
        }
        // Keys that were released in the meantime are dropped first, or the end of text entry would
        // hold their actions again.
        if self.typing && !input.needs_presses_after_typing {
            self.hold_only(&at_start, input);
        }
        self.set_typing(typing, input);
        self.hold_only(&at_start, input);
        at_start.clear();
        self.scratch = at_start;
    }

    /// Makes `down` the buttons that are held, and counts no press.
    fn hold_only(&mut self, down: &[Button], input: &Input) {
        while let Some(index) = self.held.iter().position(|held| !down.contains(held)) {
            let gone = self.held.remove(index);
            self.release(|it| it == source(gone));
        }
        for &button in down {
            if !self.held.contains(&button) {
                self.press(source(button), None, 0, input);
                self.held.push(button);
            }
        }
    }

    /// Activates the actions that `source` triggers. With a time `at`, they count as pressed.
    fn press(&mut self, source: Source, at: Option<Duration>, count: u32, input: &Input) {
        let (control, pad) = source;
        if !self.listens_to(pad) || (self.typing && matches!(control, Control::Key(_))) {
            return;
        }
        // `active` is taken out so that it can be filled while the closures below borrow `self`.
        let mut active = core::mem::take(&mut self.active);
        let modifiers = input.state().modifiers(&self.held);
        let is_held = |with: Control| {
            let mut held = self
                .held
                .iter()
                .map(|&button| super::source(button))
                .chain(self.pushed.iter().copied());
            held.any(|(it, on)| {
                with.is_pressed_by(it, input)
                    && self.listens_to(on)
                    && (on.is_none() || pad.is_none() || on == pad)
            })
        };
        let required_holds = |list: &[Binding]| {
            let met = list.iter().filter(|it| {
                it.control.is_pressed_by(control, input)
                    && modifiers.contain(it.modifiers)
                    && it.holding.is_none_or(is_held)
            });
            met.map(|binding| binding.required_holds()).max()
        };
        let most = self.bindings.iter().filter_map(|(_, list)| required_holds(list)).max();
        let first = active.len();
        let fired =
            self.bindings.iter().filter(|(_, list)| most.is_some() && required_holds(list) == most);
        active.extend(fired.map(|(action, _)| (action.clone(), source)));
        for (action, at) in active[first..].iter().filter_map(|(action, _)| Some((action, at?))) {
            self.presses.push((action.clone(), source, count));
            self.buffer
                .extend((0..count.min(MAX_BUFFERED_PRESSES as u32)).map(|_| (action.clone(), at)));
            self.buffer.drain(..self.buffer.len().saturating_sub(MAX_BUFFERED_PRESSES));
        }
        self.active = active;
    }

    fn release(&mut self, which: impl Fn(Source) -> bool) {
        while let Some(index) = self.active.iter().position(|(_, source)| which(*source)) {
            let (action, _) = self.active.remove(index);
            if !self.held(action.clone()) {
                self.releases.push(action);
            }
        }
    }

    fn set_typing(&mut self, on: bool, input: &Input) {
        let was_typing = core::mem::replace(&mut self.typing, on && !self.while_typing);
        if self.typing {
            self.release(|(control, _)| matches!(control, Control::Key(_)));
        } else if was_typing && !input.needs_presses_after_typing {
            for index in 0..self.held.len() {
                // One of these has most likely ended the text entry.
                let is_closing =
                    |key| matches!(key, Key::Enter | Key::NumpadEnter | Key::Escape | Key::Tab);
                if matches!(self.held[index], Button::Key(key) if !is_closing(key)) {
                    self.press(source(self.held[index]), None, 0, input);
                }
            }
        }
    }

    /// Presses and releases the directions of one pad's sticks.
    fn update_sticks(&mut self, pad: Pad, at: Option<Duration>, input: &Input) {
        for stick in [Stick::Left, Stick::Right] {
            for direction in Direction::ALL {
                let source = (Control::Stick(stick, direction), Some(pad));
                let was = self.pushed.contains(&source);
                match (was, self.is_pushed(source, was)) {
                    (false, true) => {
                        self.press(source, at, 1, input);
                        self.pushed.push(source);
                    }
                    (true, false) => {
                        self.pushed.retain(|it| *it != source);
                        self.release(|it| it == source);
                    }
                    _ => {}
                }
            }
        }
    }

    fn is_pushed(&self, source: Source, was: bool) -> bool {
        let (Control::Stick(stick, direction), Some(pad)) = source else { return false };
        is_pushed(direction.component_of(self.axes.stick(pad, stick)), was)
    }
}
