//! The numbers that C uses for keys, buttons, axes and actions.

use tickwell::{Button, Key, MouseButton, Pad, PadAxis, PadButton};

const FIRST_MOUSE_BUTTON: i32 = 512;
const FIRST_PAD_BUTTON: i32 = 768;
const CODES_PER_PAD: i32 = 32;
pub const FIRST_ACTION: i32 = 1024;
pub const PADS: u8 = 8;

/// An action, by its number after `TW_ACTION`.
pub type Action = u8;

/// What a `tw_button` names.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub enum Source {
    Button(Button),
    /// A trigger is an axis, and is read as a button too.
    Axis(Pad, PadAxis),
    Action(Action),
}

/// Runs of keys, each with the USB usage of its first. Those from 257 on have SDL's numbers.
#[rustfmt::skip]
const KEYS: &[(i32, &[Key])] = {
    use Key::*;
    &[
        (4, &[
            KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
            KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, Digit1, Digit2, Digit3,
            Digit4, Digit5, Digit6, Digit7, Digit8, Digit9, Digit0, Enter, Escape, Backspace, Tab, Space,
            Minus, Equal, BracketLeft, BracketRight, Backslash,
        ]),
        (51, &[
            Semicolon, Quote, Backquote, Comma, Period, Slash, CapsLock, F1, F2, F3, F4, F5, F6, F7, F8,
            F9, F10, F11, F12, PrintScreen, ScrollLock, Pause, Insert, Home, PageUp, Delete, End,
            PageDown, ArrowRight, ArrowLeft, ArrowDown, ArrowUp, NumLock, NumpadDivide, NumpadMultiply,
            NumpadSubtract, NumpadAdd, NumpadEnter, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6,
            Numpad7, Numpad8, Numpad9, Numpad0, NumpadDecimal, IntlBackslash, ContextMenu,
        ]),
        (103, &[NumpadEqual, F13, F14, F15, F16, F17, F18, F19, F20, F21, F22, F23, F24]),
        (117, &[Help]),
        (127, &[AudioVolumeMute, AudioVolumeUp, AudioVolumeDown]),
        (133, &[NumpadComma]),
        (135, &[IntlRo, KanaMode, IntlYen, Convert, NonConvert]),
        (144, &[Lang1, Lang2, Lang3, Lang4, Lang5]),
        (224, &[ControlLeft, ShiftLeft, AltLeft, MetaLeft, ControlRight, ShiftRight, AltRight, MetaRight]),
        (267, &[MediaTrackNext, MediaTrackPrevious, MediaStop]),
        (271, &[MediaPlayPause]),
        (282, &[BrowserBack, BrowserForward]),
    ]
};

/// The same, with the key codes of GLFW.
#[rustfmt::skip]
const GLFW_KEYS: &[(i32, &[Key])] = {
    use Key::*;
    &[
        (32, &[Space]),
        (39, &[Quote]),
        (44, &[
            Comma, Minus, Period, Slash, Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7,
            Digit8, Digit9,
        ]),
        (59, &[Semicolon]),
        (61, &[Equal]),
        (65, &[
            KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM, KeyN, KeyO,
            KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ, BracketLeft, Backslash,
            BracketRight,
        ]),
        (96, &[Backquote]),
        (161, &[IntlBackslash]),
        (256, &[
            Escape, Enter, Tab, Backspace, Insert, Delete, ArrowRight, ArrowLeft, ArrowDown, ArrowUp,
            PageUp, PageDown, Home, End,
        ]),
        (280, &[CapsLock, ScrollLock, NumLock, PrintScreen, Pause]),
        (290, &[
            F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12, F13, F14, F15, F16, F17, F18, F19, F20,
            F21, F22, F23, F24,
        ]),
        (320, &[
            Numpad0, Numpad1, Numpad2, Numpad3, Numpad4, Numpad5, Numpad6, Numpad7, Numpad8, Numpad9,
            NumpadDecimal, NumpadDivide, NumpadMultiply, NumpadSubtract, NumpadAdd, NumpadEnter,
            NumpadEqual,
        ]),
        (340, &[
            ShiftLeft, ControlLeft, AltLeft, MetaLeft, ShiftRight, ControlRight, AltRight, MetaRight,
            ContextMenu,
        ]),
    ]
};

#[rustfmt::skip]
const PAD_BUTTONS: [PadButton; 15] = {
    use PadButton::*;
    [
        South, East, West, North, Select, Guide, Start, LeftStick, RightStick, LeftShoulder,
        RightShoulder, DpadUp, DpadDown, DpadLeft, DpadRight,
    ]
};

/// These follow a pad's buttons.
pub const PAD_AXES: [PadAxis; 6] = {
    use PadAxis::*;
    [LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger]
};

impl Source {
    pub fn of_code(code: i32) -> Option<Self> {
        match code {
            ..=0 => None,
            1..FIRST_MOUSE_BUTTON => {
                Some(Self::Button(key_in(KEYS, code).unwrap_or(Key::Other(code as u32)).into()))
            }
            FIRST_MOUSE_BUTTON..FIRST_PAD_BUTTON => {
                let button = MouseButton::ALL.get((code - FIRST_MOUSE_BUTTON) as usize)?;
                Some(Self::Button((*button).into()))
            }
            FIRST_PAD_BUTTON..FIRST_ACTION => {
                let pad = Pad(((code - FIRST_PAD_BUTTON) / CODES_PER_PAD) as u8);
                let place = (code % CODES_PER_PAD) as usize;
                match PAD_BUTTONS.get(place) {
                    Some(button) => Some(Self::Button(pad.button(*button))),
                    None => Some(Self::Axis(pad, *PAD_AXES.get(place - PAD_BUTTONS.len())?)),
                }
            }
            _ => Action::try_from(code - FIRST_ACTION).ok().map(Self::Action),
        }
    }

    pub fn of_button(button: Button) -> Self {
        match button {
            Button::Pad(pad, PadButton::LeftTrigger) => Self::Axis(pad, PadAxis::LeftTrigger),
            Button::Pad(pad, PadButton::RightTrigger) => Self::Axis(pad, PadAxis::RightTrigger),
            button => Self::Button(button),
        }
    }

    /// The button that it is, unless it is an action or a stick's axis.
    pub fn button(self) -> Option<Button> {
        match self {
            Self::Button(button) => Some(button),
            Self::Axis(pad, PadAxis::LeftTrigger) => Some(pad.button(PadButton::LeftTrigger)),
            Self::Axis(pad, PadAxis::RightTrigger) => Some(pad.button(PadButton::RightTrigger)),
            _ => None,
        }
    }

    pub fn code(self) -> Option<i32> {
        let of_pad = |Pad(pad), place: usize| {
            (pad < PADS).then(|| FIRST_PAD_BUTTON + i32::from(pad) * CODES_PER_PAD + place as i32)
        };
        match self {
            Self::Button(Button::Key(Key::Other(code))) => code.try_into().ok(),
            Self::Button(Button::Key(key)) => {
                KEYS.iter().find_map(|(first, keys)| Some(first + place_of(&key, keys)? as i32))
            }
            Self::Button(Button::Mouse(button)) => {
                Some(FIRST_MOUSE_BUTTON + place_of(&button, MouseButton::ALL)? as i32)
            }
            Self::Button(Button::Pad(pad, button)) => of_pad(pad, place_of(&button, &PAD_BUTTONS)?),
            Self::Button(_) => None,
            Self::Axis(pad, axis) => of_pad(pad, PAD_BUTTONS.len() + place_of(&axis, &PAD_AXES)?),
            Self::Action(action) => Some(FIRST_ACTION + i32::from(action)),
        }
    }
}

pub fn code_of_glfw_key(code: i32) -> Option<i32> {
    Source::Button(key_in(GLFW_KEYS, code)?.into()).code()
}

fn key_in(runs: &[(i32, &[Key])], code: i32) -> Option<Key> {
    let (first, keys) = runs.iter().rfind(|(first, _)| *first <= code)?;
    keys.get((code - first) as usize).copied()
}

fn place_of<T: PartialEq>(item: &T, list: &[T]) -> Option<usize> {
    list.iter().position(|it| it == item)
}
