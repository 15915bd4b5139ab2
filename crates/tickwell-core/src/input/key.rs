//! The keys of a keyboard, by where they lie.

use core::fmt;

macro_rules! keys {
    ($($name:ident)*) => {
        /// A physical key, named as in the W3C's `code` values.
        ///
        /// The name says where the key lies, not what is printed on it: [`Key::KeyW`] is the key
        /// that is W on a US keyboard and Z on a French one. So WASD keeps its shape everywhere.
        ///
        /// Alt and F10 are ordinary keys, Alt+F4 still closes the window, and AltGr is not a
        /// modifier.
        ///
        /// A key that the desktop has remapped to a modifier, Escape, Backspace or the like arrives
        /// as that key. So with `ctrl:nocaps`, Caps Lock is `ControlLeft`. That needs a remapping
        /// which changes the key's symbol, as `caps:ctrl_modifier` does not. On Wayland it does not
        /// apply to a key that is down when focus comes. Letters, digits and the keypad always keep
        /// their places.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        #[non_exhaustive]
        pub enum Key {
            /// A key with no name here, by the system's own code for it.
            Other(u32),
            $(#[doc = concat!("`", stringify!($name), "`")] $name,)*
        }

        impl Key {
            /// Every key that has a name.
            pub const ALL: &[Self] = &[$(Self::$name),*];
        }

        impl fmt::Display for Key {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    Self::Other(code) => write!(f, "Other{code}"),
                    $(Self::$name => f.pad(stringify!($name)),)*
                }
            }
        }
    };
}

// Keys are serialised by their index in this list: add new ones at the end.
keys! {
    KeyA KeyB KeyC KeyD KeyE KeyF KeyG KeyH KeyI KeyJ KeyK KeyL KeyM KeyN KeyO KeyP KeyQ KeyR
    KeyS KeyT KeyU KeyV KeyW KeyX KeyY KeyZ Digit0 Digit1 Digit2 Digit3 Digit4 Digit5 Digit6
    Digit7 Digit8 Digit9 Space Enter Escape Tab Backspace ArrowUp ArrowDown ArrowLeft ArrowRight
    ShiftLeft ShiftRight ControlLeft ControlRight AltLeft AltRight MetaLeft MetaRight Backquote
    Backslash BracketLeft BracketRight Comma Equal Minus Period Quote Semicolon Slash
    IntlBackslash IntlRo IntlYen CapsLock ContextMenu Insert Delete Home End PageUp PageDown
    PrintScreen ScrollLock Pause Help NumLock Numpad0 Numpad1 Numpad2 Numpad3 Numpad4 Numpad5
    Numpad6 Numpad7 Numpad8 Numpad9 NumpadAdd NumpadSubtract NumpadMultiply NumpadDivide
    NumpadDecimal NumpadComma NumpadEqual NumpadEnter F1 F2 F3 F4 F5 F6 F7 F8 F9 F10 F11 F12 F13
    F14 F15 F16 F17 F18 F19 F20 F21 F22 F23 F24 Convert NonConvert KanaMode Lang1 Lang2 Lang3
    Lang4 Lang5 AudioVolumeDown AudioVolumeMute AudioVolumeUp MediaPlayPause MediaStop
    MediaTrackNext MediaTrackPrevious BrowserBack BrowserForward
}
