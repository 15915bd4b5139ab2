//! winit's physical keys as ours.

use tickwell_core::Key;
use winit::event::KeyEvent;
use winit::keyboard::{Key as Logical, KeyCode, KeyLocation, NamedKey, NativeKeyCode, PhysicalKey};
use winit::platform::modifier_supplement::KeyEventExtModifierSupplement;
use winit::platform::scancode::PhysicalKeyExtScancode;

macro_rules! same_names {
    ($($name:ident)*) => {
        fn named(code: KeyCode) -> Option<Key> {
            Some(match code {
                KeyCode::SuperLeft => Key::MetaLeft,
                KeyCode::SuperRight => Key::MetaRight,
                $(KeyCode::$name => Key::$name,)*
                _ => return None,
            })
        }
    };
}

same_names! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR
    KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6
    Digit7 Digit8 Digit9 Space Enter Escape Tab Backspace ArrowUp ArrowDown ArrowLeft ArrowRight
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight Backquote Backslash
    BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash IntlBackslash IntlRo
    IntlYen CapsLock ContextMenu Insert Delete Home End PageUp PageDown PrintScreen ScrollLock
    Pause Help NumLock Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5 Numpad6 Numpad7 Numpad8
    Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide NumpadDecimal NumpadComma
    NumpadEqual NumpadEnter F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19
    F20 F21 F22 F23 F24 Convert NonConvert KanaMode Lang1 Lang2 Lang3 Lang4 Lang5
    AudioVolumeDown AudioVolumeMute AudioVolumeUp MediaPlayPause MediaStop MediaTrackNext
    MediaTrackPrevious BrowserBack BrowserForward
}

pub(super) fn key(physical: PhysicalKey) -> Option<Key> {
    match physical {
        PhysicalKey::Code(code) => named(code).or_else(|| code.to_scancode().map(Key::Other)),
        PhysicalKey::Unidentified(native) => match native {
            NativeKeyCode::Xkb(code) | NativeKeyCode::Android(code) => Some(Key::Other(code)),
            NativeKeyCode::MacOS(code) | NativeKeyCode::Windows(code) => {
                Some(Key::Other(code.into()))
            }
            NativeKeyCode::Unidentified => None,
        },
    }
}

/// The key that the layout makes of this one, if that is a key that types nothing.
pub(super) fn meaning(event: &KeyEvent) -> Option<Key> {
    let Logical::Named(name) = event.key_without_modifiers() else { return None };
    // The location is that of what the key means with the modifiers, which may have no side.
    let side = |left, right| match event.location {
        KeyLocation::Right => right,
        KeyLocation::Left => left,
        _ => key(event.physical_key).filter(|place| *place == right).unwrap_or(left),
    };
    Some(match name {
        NamedKey::Control => side(Key::ControlLeft, Key::ControlRight),
        NamedKey::Alt => side(Key::AltLeft, Key::AltRight),
        NamedKey::Shift => side(Key::ShiftLeft, Key::ShiftRight),
        NamedKey::Super => side(Key::MetaLeft, Key::MetaRight),
        NamedKey::Escape => Key::Escape,
        NamedKey::Backspace => Key::Backspace,
        NamedKey::CapsLock => Key::CapsLock,
        NamedKey::NumLock => Key::NumLock,
        NamedKey::Tab => Key::Tab,
        NamedKey::Enter => Key::Enter,
        NamedKey::ContextMenu => Key::ContextMenu,
        NamedKey::Insert => Key::Insert,
        NamedKey::Delete => Key::Delete,
        NamedKey::Home => Key::Home,
        NamedKey::End => Key::End,
        NamedKey::PageUp => Key::PageUp,
        NamedKey::PageDown => Key::PageDown,
        NamedKey::ArrowUp => Key::ArrowUp,
        NamedKey::ArrowDown => Key::ArrowDown,
        NamedKey::ArrowLeft => Key::ArrowLeft,
        NamedKey::ArrowRight => Key::ArrowRight,
        _ => return None,
    })
}
