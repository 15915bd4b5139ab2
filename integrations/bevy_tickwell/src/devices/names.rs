//! Bevy's names for keys, buttons and the like, and Tickwell's.

use bevy_input::gamepad::{GamepadAxis, GamepadButton};
use bevy_input::keyboard::{Key as LogicalKey, KeyCode};
use bevy_input::mouse::{MouseButton, MouseScrollUnit, MouseWheel};
use bevy_input::touch::TouchPhase;
use bevy_math::Vec2;
use tickwell::{Key, Label, PadAxis, PadButton, Scroll};

macro_rules! keys {
    (typing { $($typing:ident)* } named { $($named:ident)* } other { $($other:ident)* }) => {
        const KEYS: &[(KeyCode, Key)] = &[
            $((KeyCode::$typing, Key::$typing),)*
            $((KeyCode::$named, Key::$named),)*
            (KeyCode::SuperLeft, Key::MetaLeft),
            (KeyCode::SuperRight, Key::MetaRight),
        ];
        /// The keys whose meaning has the same name as their place.
        const NAMED: &[(Key, LogicalKey)] = &[$((Key::$named, LogicalKey::$named),)*];
        /// Tickwell has no names for these. Recordings hold their places in this list: add only at its end.
        const OTHER_KEYS: &[KeyCode] = &[$(KeyCode::$other,)*];
    };
}

keys! {
    typing {
        KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ
        KeyR KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ Digit0 Digit1 Digit2 Digit3 Digit4 Digit5
        Digit6 Digit7 Digit8 Digit9 ShiftLeft ShiftRight ControlLeft ControlRight AltLeft
        AltRight Backquote Backslash BracketLeft BracketRight Comma Equal Minus Period Quote
        Semicolon Slash IntlBackslash IntlRo IntlYen Numpad0 Numpad1 Numpad2 Numpad3 Numpad4
        Numpad5 Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply
        NumpadDivide NumpadDecimal NumpadComma NumpadEqual NumpadEnter Lang1 Lang2 Lang3 Lang4
        Lang5
    }
    named {
        Space Enter Escape Tab Backspace ArrowUp ArrowDown ArrowLeft ArrowRight CapsLock
        ContextMenu Insert Delete Home End PageUp PageDown PrintScreen ScrollLock Pause Help
        NumLock F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13 F14 F15 F16 F17 F18 F19 F20 F21 F22
        F23 F24 Convert NonConvert KanaMode AudioVolumeDown AudioVolumeMute AudioVolumeUp
        MediaPlayPause MediaStop MediaTrackNext MediaTrackPrevious BrowserBack BrowserForward
    }
    other {
        NumpadBackspace NumpadClear NumpadClearEntry NumpadHash NumpadMemoryAdd
        NumpadMemoryClear NumpadMemoryRecall NumpadMemoryStore NumpadMemorySubtract
        NumpadParenLeft NumpadParenRight NumpadStar Fn FnLock BrowserFavorites BrowserHome
        BrowserRefresh BrowserSearch BrowserStop Eject LaunchApp1 LaunchApp2 LaunchMail
        MediaSelect Power Sleep WakeUp Meta Hyper Turbo Abort Resume Suspend Again Copy Cut Find
        Open Paste Props Select Undo Hiragana Katakana F25 F26 F27 F28 F29 F30 F31 F32 F33 F34
        F35
    }
}

const MOUSE_BUTTONS: [MouseButton; 5] = [
    MouseButton::Left,
    MouseButton::Right,
    MouseButton::Middle,
    MouseButton::Back,
    MouseButton::Forward,
];

const PAD_BUTTONS: [(GamepadButton, PadButton); 17] = [
    (GamepadButton::South, PadButton::South),
    (GamepadButton::East, PadButton::East),
    (GamepadButton::North, PadButton::North),
    (GamepadButton::West, PadButton::West),
    (GamepadButton::LeftTrigger, PadButton::LeftShoulder),
    (GamepadButton::RightTrigger, PadButton::RightShoulder),
    (GamepadButton::LeftTrigger2, PadButton::LeftTrigger),
    (GamepadButton::RightTrigger2, PadButton::RightTrigger),
    (GamepadButton::Select, PadButton::Select),
    (GamepadButton::Start, PadButton::Start),
    (GamepadButton::Mode, PadButton::Guide),
    (GamepadButton::LeftThumb, PadButton::LeftStick),
    (GamepadButton::RightThumb, PadButton::RightStick),
    (GamepadButton::DPadUp, PadButton::DpadUp),
    (GamepadButton::DPadDown, PadButton::DpadDown),
    (GamepadButton::DPadLeft, PadButton::DpadLeft),
    (GamepadButton::DPadRight, PadButton::DpadRight),
];

/// With the factor between the two, since up is positive in Bevy and negative in Tickwell.
pub const STICKS: [(GamepadAxis, PadAxis, f32); 4] = [
    (GamepadAxis::LeftStickX, PadAxis::LeftX, 1.0),
    (GamepadAxis::LeftStickY, PadAxis::LeftY, -1.0),
    (GamepadAxis::RightStickX, PadAxis::RightX, 1.0),
    (GamepadAxis::RightStickY, PadAxis::RightY, -1.0),
];

pub const TRIGGERS: [(GamepadButton, PadAxis); 2] = [
    (GamepadButton::LeftTrigger2, PadAxis::LeftTrigger),
    (GamepadButton::RightTrigger2, PadAxis::RightTrigger),
];

pub fn key(code: KeyCode) -> Option<Key> {
    let other = || OTHER_KEYS.iter().position(|it| *it == code).map(|it| Key::Other(it as u32));
    KEYS.iter().find(|it| it.0 == code).map(|it| it.1).or_else(other)
}

pub fn key_code(key: Key) -> Option<KeyCode> {
    match key {
        Key::Other(place) => OTHER_KEYS.get(place as usize).copied(),
        _ => KEYS.iter().find(|it| it.1 == key).map(|it| it.0),
    }
}

/// What a recording keeps of a key's meaning: its character, or the key that it stands for.
pub fn label(key: Key, meaning: &LogicalKey) -> Label {
    match meaning {
        LogicalKey::Character(text) => {
            text.chars().next().map_or(Label::Named(key), Label::Character)
        }
        LogicalKey::AltGraph => Label::AltGraph,
        _ => Label::Named(NAMED.iter().find(|it| it.1 == *meaning).map_or(key, |it| it.0)),
    }
}

pub fn logical_key(label: Label) -> Option<LogicalKey> {
    Some(match label {
        Label::Character(it) => LogicalKey::Character(it.encode_utf8(&mut [0; 4]).into()),
        Label::AltGraph => LogicalKey::AltGraph,
        Label::Named(Key::ShiftLeft | Key::ShiftRight) => LogicalKey::Shift,
        Label::Named(Key::ControlLeft | Key::ControlRight) => LogicalKey::Control,
        Label::Named(Key::AltLeft | Key::AltRight) => LogicalKey::Alt,
        Label::Named(Key::MetaLeft | Key::MetaRight) => LogicalKey::Super,
        Label::Named(key) => NAMED.iter().find(|it| it.0 == key)?.1.clone(),
        _ => return None,
    })
}

/// Further buttons keep the system's number, where that is within 5 to 15.
pub fn mouse_button(button: MouseButton) -> Option<tickwell::MouseButton> {
    let place = match button {
        MouseButton::Other(number) => Some(number.into()).filter(|it| *it >= MOUSE_BUTTONS.len()),
        _ => MOUSE_BUTTONS.iter().position(|it| *it == button),
    };
    tickwell::MouseButton::ALL.get(place?).copied()
}

pub fn bevy_mouse_button(button: tickwell::MouseButton) -> Option<MouseButton> {
    let place = tickwell::MouseButton::ALL.iter().position(|it| *it == button)?;
    Some(MOUSE_BUTTONS.get(place).copied().unwrap_or(MouseButton::Other(place as u16)))
}

pub fn gamepad_button(button: PadButton) -> Option<GamepadButton> {
    PAD_BUTTONS.iter().find(|it| it.1 == button).map(|it| it.0)
}

/// What winit gives as the text of a key that types no character of its own.
pub fn control_text(meaning: &LogicalKey) -> Option<&'static str> {
    match meaning {
        LogicalKey::Enter => Some("\r"),
        LogicalKey::Tab => Some("\t"),
        LogicalKey::Backspace => Some("\x08"),
        LogicalKey::Escape => Some("\x1b"),
        _ => None,
    }
}

/// Bevy's `x` says which way the content moves, which is the opposite of Tickwell's.
pub fn scroll(wheel: &MouseWheel) -> Scroll {
    let by = tickwell::Vec2::new(0.0 - wheel.x, wheel.y);
    match wheel.unit {
        MouseScrollUnit::Line => Scroll::Notches(by),
        MouseScrollUnit::Pixel => Scroll::Pixels(by),
    }
}

pub fn bevy_scroll(scroll: Scroll) -> (MouseScrollUnit, Vec2) {
    match scroll {
        Scroll::Pixels(by) => (MouseScrollUnit::Pixel, Vec2::new(0.0 - by.x, by.y)),
        Scroll::Notches(by) => (MouseScrollUnit::Line, Vec2::new(0.0 - by.x, by.y)),
    }
}

pub fn touch_phase(phase: TouchPhase) -> tickwell::TouchPhase {
    match phase {
        TouchPhase::Started => tickwell::TouchPhase::Started,
        TouchPhase::Moved => tickwell::TouchPhase::Moved,
        TouchPhase::Ended => tickwell::TouchPhase::Ended,
        TouchPhase::Canceled => tickwell::TouchPhase::Cancelled,
    }
}

pub fn bevy_touch_phase(phase: tickwell::TouchPhase) -> TouchPhase {
    match phase {
        tickwell::TouchPhase::Started => TouchPhase::Started,
        tickwell::TouchPhase::Moved => TouchPhase::Moved,
        tickwell::TouchPhase::Ended => TouchPhase::Ended,
        tickwell::TouchPhase::Cancelled => TouchPhase::Canceled,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_and_button_comes_back_as_itself() {
        for &code in KEYS.iter().map(|it| &it.0).chain(OTHER_KEYS) {
            assert_eq!(key(code).and_then(key_code), Some(code));
        }
        for &button in tickwell::MouseButton::ALL {
            assert_eq!(bevy_mouse_button(button).and_then(mouse_button), Some(button));
        }
        for &button in PadButton::ALL {
            assert!(gamepad_button(button).is_some());
        }
        assert_eq!(mouse_button(MouseButton::Right), Some(tickwell::MouseButton::Right));
        assert_eq!(mouse_button(MouseButton::Back), Some(tickwell::MouseButton::Back));
    }
}
