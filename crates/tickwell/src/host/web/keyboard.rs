//! The browser's key events as ours, and which keys stay the browser's.

use std::collections::HashMap;

use tickwell_core::{Event, Key, Label};
use web_sys::KeyboardEvent;

use super::js;
use crate::host::focus_keys::may_have_brought_focus;
use crate::host::remapping::Remapping;

/// The `keyCode` of a key that an input method has taken.
const COMPOSING: u32 = 229;

/// What the keys are for just now.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Playing,
    Typing,
    /// The pointer is locked. Ctrl with D is then a crouching step, not a bookmark.
    Captured,
}

pub(super) struct Keyboard {
    /// Our keys have the names of the browser's codes.
    by_code: HashMap<String, Key>,
    down: Vec<Key>,
    /// The places of the modifiers that are down, each with the flag of an event that showed so.
    flagged: Vec<(Key, &'static str)>,
    remapping: Remapping,
    /// Whether F6 pauses the loop, and so must not take the focus to the address bar.
    pub has_debug_keys: bool,
}

impl Default for Keyboard {
    fn default() -> Self {
        let by_code = Key::ALL.iter().map(|&key| (key.to_string(), key)).collect();
        Self {
            by_code,
            down: Vec::new(),
            flagged: Vec::new(),
            remapping: Remapping::default(),
            has_debug_keys: false,
        }
    }
}

impl Keyboard {
    pub fn down(&mut self, event: &KeyboardEvent, usage: Use, emit: &mut impl FnMut(Event)) {
        let Some(&place) = self.by_code.get(&event.code()) else { return };
        if event.is_composing() || event.key_code() == COMPOSING {
            return;
        }
        if !event.repeat() {
            // Its last release may have been lost, as under Command.
            self.remapping.release(place);
        }
        let key = self.remapping.press(place, meaning(place, event));
        // A key that the layout has made into something else, such as AltGr, does not set its flag.
        if let Some(flag) = flag_of(key).filter(|flag| js::get(event, flag) == true)
            && !self.flagged.contains(&(place, flag))
        {
            self.flagged.push((place, flag));
        }
        if !is_the_browsers(key, event, usage) || (self.has_debug_keys && key == Key::F6) {
            event.prevent_default();
        }
        if !event.repeat() {
            label(key, event).into_iter().for_each(|label| emit(Event::Label(key, label)));
            self.down.retain(|down| *down != key);
            self.down.push(key);
            emit(Event::press(key));
        } else if self.down.contains(&key) {
            if !key.is_modifier() {
                emit(Event::Repeated(key));
            }
        } else if !may_have_brought_focus(key) && !event.alt_key() && !event.meta_key() {
            // It was down when focus came, and is no part of the shortcut that brought it.
            self.down.push(key);
            emit(Event::Held(key.into()));
        }
    }

    pub fn up(&mut self, event: &KeyboardEvent, emit: &mut impl FnMut(Event)) {
        let Some(&place) = self.by_code.get(&event.code()) else { return };
        self.release(place, emit);
    }

    /// Releases the modifiers that a key's or a pointer's event shows to be up. A shortcut of the
    /// system's, such as Cmd+Shift+5, swallows their releases without taking the focus.
    pub fn release_lost_modifiers(&mut self, event: &web_sys::Event, emit: &mut impl FnMut(Event)) {
        while let Some(&(place, _)) = self.flagged.iter().find(|it| js::get(event, it.1) == false) {
            self.release(place, emit);
        }
    }

    fn release(&mut self, place: Key, emit: &mut impl FnMut(Event)) {
        self.flagged.retain(|(flagged, _)| *flagged != place);
        let Some(key) = self.remapping.release(place) else { return };
        // On macOS, a key that is let go while Command is held sends no release.
        let is_command = matches!(key, Key::MetaLeft | Key::MetaRight);
        let is_up = |down: &mut Key| *down == key || (is_command && !down.is_modifier());
        self.down.extract_if(.., is_up).map(Event::release).for_each(emit);
    }

    /// The loop releases what is held when it hears of the loss of focus.
    pub fn lose_focus(&mut self) {
        self.down.clear();
        self.flagged.clear();
        self.remapping.lose_focus();
    }
}

/// The property of an event that says whether this modifier is down.
fn flag_of(key: Key) -> Option<&'static str> {
    match key {
        Key::ShiftLeft | Key::ShiftRight => Some("shiftKey"),
        Key::ControlLeft | Key::ControlRight => Some("ctrlKey"),
        Key::AltLeft | Key::AltRight => Some("altKey"),
        Key::MetaLeft | Key::MetaRight => Some("metaKey"),
        _ => None,
    }
}

/// The key that the desktop has made of this one. A browser tells only what a key means with the
/// modifiers, by which Alt with Shift is Meta, so this keeps to meanings that they do not make.
fn meaning(place: Key, event: &KeyboardEvent) -> Option<Key> {
    match event.key().as_str() {
        "Control" if place != Key::ControlRight => Some(Key::ControlLeft),
        "Escape" => Some(Key::Escape),
        "Backspace" => Some(Key::Backspace),
        "CapsLock" => Some(Key::CapsLock),
        _ => None,
    }
}

/// Whether the browser should act on a key too. The game hears of it either way.
fn is_the_browsers(key: Key, event: &KeyboardEvent, usage: Use) -> bool {
    use Key::*;
    let is_chord = event.ctrl_key() || event.alt_key() || event.meta_key();
    match key {
        // Reload, the address bar, fullscreen, the tools, and the way out of fullscreen and a lock.
        F5 | F6 | F11 | F12 | Escape => true,
        _ if (AudioVolumeDown..=BrowserForward).contains(&key) => true,
        _ if usage == Use::Captured => false,
        Tab => true,
        // These scroll the page, except in the chords for its history and for other tabs.
        ArrowLeft | ArrowRight => event.alt_key() || event.meta_key(),
        PageUp | PageDown => event.ctrl_key(),
        ArrowUp | ArrowDown | Home | End => false,
        _ if (F1..=F24).contains(&key) => is_chord,
        _ => is_chord || usage == Use::Typing,
    }
}

/// What is printed on a key, if this press shows it.
fn label(key: Key, event: &KeyboardEvent) -> Option<Label> {
    let name = event.key();
    if name == "AltGraph" {
        return Some(Label::AltGraph);
    }
    // A capital shows its key's letter, which a shortcut such as Ctrl+Shift+Z needs.
    let is_shifted = event.shift_key() && !name.starts_with(char::is_uppercase);
    let is_changed = is_shifted || event.alt_key() || event.get_modifier_state("AltGraph");
    let is_on_keypad = (Key::Numpad0..=Key::NumpadEnter).contains(&key);
    let printed = name.parse::<char>().ok().filter(|it| !it.is_whitespace())?;
    // Caps Lock may be on.
    printed.to_lowercase().next().filter(|_| !is_changed && !is_on_keypad).map(Label::Character)
}
