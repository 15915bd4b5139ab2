//! Which controls trigger which of a game's actions.

use alloc::vec::Vec;
use core::cmp::Reverse;

use super::{Binding, Control};
use crate::input::{Button, Event, Input};

/// The bindings of each action, where `A` is usually the game's own enum.
///
/// ```
/// use tickwell_core::{Binding, Bindings, Key, PadButton};
///
/// #[derive(Clone, Copy, PartialEq)]
/// enum Act { Jump, Save }
///
/// let bindings = Bindings::new()
///     .with(Act::Jump, Key::Space)
///     .with(Act::Jump, PadButton::South)
///     .with(Act::Save, Binding::from(Key::KeyS).ctrl());
/// assert_eq!(bindings.conflicts().count(), 0);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Bindings<A>(Vec<(A, Vec<Binding>)>);

/// One binding that triggers two actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conflict<A> {
    /// What they share.
    pub binding: Binding,
    /// The two actions, in the order in which they were first bound.
    pub actions: [A; 2],
}

impl<A> Default for Bindings<A> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<A: Clone + PartialEq> Bindings<A> {
    /// No bindings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a binding and returns the bindings, so that calls can be chained.
    #[must_use]
    pub fn with(mut self, action: A, binding: impl Into<Binding>) -> Self {
        self.bind(action, binding);
        self
    }

    /// Adds a binding to those that an action has.
    pub fn bind(&mut self, action: A, binding: impl Into<Binding>) {
        let list = self.list(action);
        let binding = binding.into();
        if !list.contains(&binding) {
            list.push(binding);
        }
    }

    /// Replaces all of an action's bindings. With none, the action is still listed.
    pub fn set(&mut self, action: A, bindings: impl IntoIterator<Item = Binding>) {
        self.list(action.clone()).clear();
        bindings.into_iter().for_each(|binding| self.bind(action.clone(), binding));
    }

    /// An action's bindings.
    pub fn of(&self, action: A) -> &[Binding] {
        self.0.iter().find(|(it, _)| *it == action).map_or(&[], |(_, list)| list)
    }

    /// Each action with its bindings, in the order in which the actions were first bound.
    pub fn iter(&self) -> impl Iterator<Item = (&A, &[Binding])> {
        self.0.iter().map(|(action, list)| (action, &list[..]))
    }

    /// The first action whose binding is just the button that `event` presses. This is for menus,
    /// which act on events as they come. An event has no layout, so a
    /// [letter](Binding::letter) counts as its place on a US keyboard.
    pub fn pressed_by(&self, event: &Event) -> Option<A> {
        self.chord_pressed_by(event, &Input::default())
    }

    /// As [`pressed_by`](Self::pressed_by), with chords, and with letters in the player's layout.
    /// The binding that needs the most held wins, so Ctrl+S is not also S.
    ///
    /// In `claim`, the `input` is [`event_input`](crate::Context::event_input).
    pub fn chord_pressed_by(&self, event: &Event, input: &Input) -> Option<A> {
        let Event::Pressed(button) = *event else { return None };
        let earlier = input.all_held().strip_suffix(&[button]).unwrap_or(input.all_held());
        let modifiers = input.state().modifiers(earlier);
        let is_of_other_pad = |held: Button| matches!((held, button), (Button::Pad(one, _), Button::Pad(other, _)) if one != other);
        let is_held = |with: Control| {
            earlier.iter().any(|&it| with.is_pressed_by(it.into(), input) && !is_of_other_pad(it))
        };
        let all = self.iter().flat_map(|(action, list)| list.iter().map(move |it| (action, it)));
        let met = all.filter(|(_, it)| {
            it.control.is_pressed_by(button.into(), input)
                && modifiers.contain(it.modifiers)
                && it.holding.is_none_or(is_held)
        });
        met.min_by_key(|(_, it)| Reverse(it.required_holds())).map(|(action, _)| action.clone())
    }

    /// Each pair of actions that share a binding. They are allowed, and both actions then fire.
    /// A [letter](Binding::letter) and its place on a US keyboard count as one binding.
    pub fn conflicts(&self) -> impl Iterator<Item = Conflict<A>> {
        self.iter().enumerate().flat_map(move |(index, (first, bindings))| {
            self.iter().skip(index + 1).flat_map(move |(second, others)| {
                let shared = bindings.iter().filter(|binding| {
                    others.iter().any(|other| other.on_us_keyboard() == binding.on_us_keyboard())
                });
                shared
                    .map(|&binding| Conflict { binding, actions: [first.clone(), second.clone()] })
            })
        })
    }

    fn list(&mut self, action: A) -> &mut Vec<Binding> {
        let index = self.0.iter().position(|(it, _)| *it == action).unwrap_or(self.0.len());
        if index == self.0.len() {
            self.0.push((action, Vec::new()));
        }
        &mut self.0[index].1
    }
}
