//! Keeps the keys' labels in step with the keyboard's layout.

use std::collections::BTreeMap;

use tickwell_core::{Event, Key, Label};
use winit::event::KeyEvent;
use winit::keyboard::{Key as Logical, NamedKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;

use super::keys;
use crate::os::desktop::Services;

/// The labels that the game has been told of.
#[derive(Default)]
pub(super) struct Labels(BTreeMap<Key, Label>);

impl Labels {
    pub fn of(&self, key: Key) -> Label {
        self.0.get(&key).copied().unwrap_or(Label::Named(key))
    }

    /// Asks the system what the keys are in the present layout, where it will say.
    pub fn read(&mut self, system: &mut dyn Services, emit: &mut impl FnMut(Event)) {
        for (code, label) in system.layout() {
            if let Some(key) = keys::key(code) {
                self.set(key, label, emit);
            }
        }
    }

    /// Learns a key's label from its press. If that is news, the layout may have changed.
    pub fn learn(
        &mut self,
        key: Key,
        event: &KeyEvent,
        system: &mut dyn Services,
        emit: &mut impl FnMut(Event),
    ) {
        let label = match (&event.logical_key, event.key_without_modifiers()) {
            (Logical::Named(NamedKey::AltGraph), _) => Some(Label::AltGraph),
            (_, Logical::Character(text)) => text.chars().next().map(Label::Character),
            _ => None,
        };
        if self.0.get(&key) != Some(&printed(key, label)) {
            self.read(system, emit);
            self.set(key, label, emit);
        }
    }

    fn set(&mut self, key: Key, label: Option<Label>, emit: &mut impl FnMut(Event)) {
        let label = printed(key, label);
        if self.0.insert(key, label) != Some(label) {
            emit(Event::Label(key, label));
        }
    }
}

/// Space and the keypad type characters too, but are better known by their names.
fn printed(key: Key, label: Option<Label>) -> Label {
    let is_on_keypad = (Key::Numpad0..=Key::NumpadEnter).contains(&key);
    let is_unseen =
        matches!(label, Some(Label::Character(it)) if it.is_whitespace() || it.is_control());
    label.filter(|_| !is_on_keypad && !is_unseen).unwrap_or(Label::Named(key))
}
