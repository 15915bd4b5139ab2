//! winit's physical keys as ours.

use tickwell_core::Key;
use winit::keyboard::{KeyCode, NativeKeyCode, PhysicalKey};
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
