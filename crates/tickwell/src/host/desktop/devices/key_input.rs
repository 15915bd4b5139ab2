//! Turns winit's key events into presses, releases and typed text.

use tickwell_core::{Event, Key};
use winit::event::{ElementState, KeyEvent};
use winit::keyboard::ModifiersState;

use super::layout::Layout;
use super::text_entry::TextEntry;
use crate::host::desktop::keyboard::{KeyAction, Keyboard};
use crate::host::desktop::{keys, paste};
use crate::host::remapping::Remapping;
use crate::os::desktop::{Quirks, Services};

pub(super) struct KeyInput {
    quirks: Quirks,
    keyboard: Keyboard,
    modifiers: ModifiersState,
    remapping: Remapping,
    pub layout: Layout,
}

impl KeyInput {
    pub fn new(quirks: Quirks) -> Self {
        Self {
            quirks,
            keyboard: Keyboard::new(quirks),
            modifiers: ModifiersState::default(),
            remapping: Remapping::default(),
            layout: Layout::new(quirks),
        }
    }

    pub fn set_modifiers(&mut self, modifiers: ModifiersState, emit: &mut impl FnMut(Event)) {
        self.modifiers = modifiers;
        if self.quirks.loses_modifier_releases {
            self.keyboard.release_lost_modifiers(|key| is_up(key, modifiers), emit);
        }
        // On X11 and Wayland winit also reports the modifiers for a new layout.
        self.layout.suspect_change();
    }

    /// Releases the modifiers that the system says are up. Call it before a press too, so that a loop
    /// which has been resting does not take that press for a chord.
    pub fn release_lost_modifiers(
        &mut self,
        services: &mut dyn Services,
        emit: &mut impl FnMut(Event),
    ) {
        self.keyboard.release_lost_modifiers(|key| services.is_modifier_up(key), emit);
    }

    pub fn key(
        &mut self,
        event: &KeyEvent,
        is_synthetic: bool,
        text: &mut TextEntry,
        services: &mut dyn Services,
        emit: &mut impl FnMut(Event),
    ) {
        let action = match event.state {
            ElementState::Released => KeyAction::Up,
            _ if is_synthetic => KeyAction::Inherited,
            _ if event.repeat => KeyAction::Repeat,
            _ => KeyAction::Down,
        };
        let mut types = matches!(action, KeyAction::Down | KeyAction::Repeat);
        if let Some(place) = keys::key(event.physical_key) {
            if types && self.is_system_shortcut(place) {
                return;
            }
            if action == KeyAction::Down {
                self.release_lost_modifiers(services, emit);
                self.layout.labels.learn(place, event, services, emit);
            }
            let meaning = self.quirks.remaps_by_layout.then(|| keys::meaning(event)).flatten();
            let key = match action {
                KeyAction::Up => self.remapping.release(place),
                _ => Some(self.remapping.press(place, meaning)),
            };
            let Some(key) = key else { return };
            types = self.keyboard.key_event(key, action, emit);
            // A replay asks for no text entry, and so never reads the clipboard.
            if types && text.is_on() && self.is_paste_shortcut(key) {
                return text.paste(event.repeat, emit);
            }
        }
        // Windows reports AltGr as Ctrl with Alt, and AltGr does type.
        let is_shortcut = self.modifiers.super_key()
            || (self.modifiers.control_key() && !self.modifiers.alt_key());
        if types && !is_shortcut {
            event.text.iter().flat_map(|text| text.chars()).map(Event::Text).for_each(emit);
        }
    }

    /// Reports the keys that were already down when focus came as held.
    pub fn hold_keys_found_down(
        &mut self,
        services: &mut dyn Services,
        emit: &mut impl FnMut(Event),
    ) {
        for place in services.take_keys_found_down().into_iter().filter_map(keys::key) {
            let key = self.remapping.press(place, None);
            self.keyboard.key_event(key, KeyAction::Inherited, emit);
        }
        self.keyboard.hold_found(emit);
    }

    /// Ends a batch of events.
    pub fn flush(&mut self, emit: &mut impl FnMut(Event)) {
        self.keyboard.flush(emit);
    }

    pub fn lose_focus(&mut self) {
        self.keyboard.lose_focus();
        self.remapping.lose_focus();
    }

    fn is_paste_shortcut(&self, key: Key) -> bool {
        let label = self.layout.labels.of(key);
        paste::is_shortcut(key, label, self.modifiers, self.quirks.shortcuts_use_command)
    }

    fn is_system_shortcut(&self, key: Key) -> bool {
        self.quirks.passes_on_alt_shortcuts
            && self.modifiers.alt_key()
            && !self.modifiers.control_key()
            && matches!(key, Key::Space | Key::F4 | Key::Tab | Key::Escape)
    }
}

/// Whether winit's state of the modifiers shows that a key is up. It does not tell left from right.
fn is_up(key: Key, modifiers: ModifiersState) -> bool {
    match key {
        Key::ShiftLeft | Key::ShiftRight => !modifiers.shift_key(),
        Key::ControlLeft | Key::ControlRight => !modifiers.control_key(),
        Key::AltLeft | Key::AltRight => !modifiers.alt_key(),
        Key::MetaLeft | Key::MetaRight => !modifiers.super_key(),
        _ => false,
    }
}
