//! Every name that a key, a button or a direction goes by.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tickwell_core::{Binding, Control, Direction, Key, Label, MouseButton, PadButton, Stick};

use super::spelling::{nearest, normalise};

/// What one name stands for.
#[derive(Clone, Copy)]
pub(super) enum NamedInput {
    Control(Control),
    /// A modifier on either side: its normal name, its keys, and how a binding asks for it.
    Modifier(&'static str, [Key; 2], fn(Binding) -> Binding),
}

const MODIFIERS: [(NamedInput, &str); 4] = [
    (
        NamedInput::Modifier("Ctrl", [Key::ControlLeft, Key::ControlRight], Binding::ctrl),
        "ctrl control ctl strg",
    ),
    (NamedInput::Modifier("Alt", [Key::AltLeft, Key::AltRight], Binding::alt), "alt option opt"),
    (NamedInput::Modifier("Shift", [Key::ShiftLeft, Key::ShiftRight], Binding::shift), "shift"),
    (
        NamedInput::Modifier("Meta", [Key::MetaLeft, Key::MetaRight], Binding::meta),
        "meta cmd command win windows super",
    ),
];

const KEYS: &[(Key, &str)] = &[
    (Key::Space, "spacebar"),
    (Key::Enter, "return"),
    (Key::Escape, "esc"),
    (Key::Backspace, "bksp"),
    (Key::ArrowUp, "uparrow ↑"),
    (Key::ArrowDown, "downarrow ↓"),
    (Key::ArrowLeft, "leftarrow ←"),
    (Key::ArrowRight, "rightarrow →"),
    (Key::AltRight, "altgr altgraph"),
    (Key::Backquote, "` ~ grave backtick tilde"),
    (Key::Backslash, "\\"),
    (Key::BracketLeft, "[ leftbracket lbracket"),
    (Key::BracketRight, "] rightbracket rbracket"),
    (Key::Comma, ","),
    (Key::Equal, "= + equals plus"),
    (Key::Minus, "- dash hyphen"),
    (Key::Period, ". dot"),
    (Key::Quote, "' apostrophe"),
    (Key::Semicolon, ";"),
    (Key::Slash, "/"),
    (Key::CapsLock, "caps"),
    (Key::ContextMenu, "menu apps"),
    (Key::Insert, "ins"),
    (Key::Delete, "del"),
    (Key::PageUp, "pgup"),
    (Key::PageDown, "pgdn pgdown"),
    (Key::PrintScreen, "prtsc prtscn print"),
    (Key::Pause, "break"),
    (Key::NumpadAdd, "numpad+ numpadplus"),
    (Key::NumpadSubtract, "numpad- numpadminus"),
    (Key::NumpadMultiply, "numpad* *"),
    (Key::NumpadDivide, "numpad/"),
    (Key::NumpadDecimal, "numpad."),
];

/// `Mouse2` and `Mouse3` are left out: games disagree on which is the right button.
const MOUSE: [(MouseButton, &str); 5] = [
    (MouseButton::Left, "lmb mouse1 leftclick leftmouse leftmousebutton click"),
    (MouseButton::Right, "rmb rightclick rightmouse rightmousebutton"),
    (MouseButton::Middle, "mmb middleclick middlemouse middlemousebutton"),
    (MouseButton::Back, "mouse4"),
    (MouseButton::Forward, "mouse5"),
];

/// Other names that may follow `Gamepad`. The letters are those of an Xbox pad.
const PAD: &[(PadButton, &str)] = &[
    (PadButton::South, "a cross"),
    (PadButton::East, "b circle"),
    (PadButton::West, "x square"),
    (PadButton::North, "y triangle"),
    (PadButton::LeftShoulder, "lb l1 leftbumper"),
    (PadButton::RightShoulder, "rb r1 rightbumper"),
    (PadButton::LeftTrigger, "lt l2"),
    (PadButton::RightTrigger, "rt r2"),
    (PadButton::LeftStick, "l3"),
    (PadButton::RightStick, "r3"),
    (PadButton::DpadUp, "up"),
    (PadButton::DpadDown, "down"),
    (PadButton::DpadLeft, "left"),
    (PadButton::DpadRight, "right"),
    (PadButton::Select, "back"),
    (PadButton::Guide, "home"),
];

/// What may stand for `Numpad`.
pub(super) const NUMPAD: [&str; 4] = ["numpad", "num", "keypad", "kp"];

static NAMES: LazyLock<BTreeMap<String, NamedInput>> = LazyLock::new(|| {
    let controls = controls().into_iter().map(|(name, it)| (name, NamedInput::Control(it)));
    let modifiers = MODIFIERS
        .into_iter()
        .flat_map(|(meaning, names)| names.split(' ').map(move |name| (name.to_owned(), meaning)));
    controls.chain(modifiers).collect()
});

/// Lists each control under each of its normalised names.
fn controls() -> Vec<(String, Control)> {
    let mut all = Vec::new();
    // This adds a control under `names`, and always under its own `Display` name too.
    let mut add = |control: Control, names: &str| {
        for name in names.split_whitespace().chain([control.to_string().as_str()]).map(normalise) {
            if let Some(rest) = name.strip_prefix("numpad") {
                all.extend(NUMPAD.map(|start| (format!("{start}{rest}"), control)));
            } else if let Some(rest) = name.strip_prefix("gamepad") {
                let starts = ["gamepad", "pad", "controller"];
                all.extend(starts.map(|start| (format!("{start}{rest}"), control)));
            } else {
                all.push((name, control));
            }
        }
    };
    Key::ALL.iter().for_each(|&key| add(key.into(), &Label::Named(key).to_string()));
    KEYS.iter().for_each(|&(key, names)| add(key.into(), names));
    MOUSE.iter().for_each(|&(button, names)| add(button.into(), names));
    for (meaning, names) in MODIFIERS {
        let NamedInput::Modifier(_, [left, right], _) = meaning else { continue };
        for name in names.split(' ') {
            add(left.into(), &format!("l{name} left{name} {name}left"));
            add(right.into(), &format!("r{name} right{name} {name}right"));
        }
    }
    for &button in PadButton::ALL {
        let name = format!("{button:?}");
        let is_unmistakable = ["Dpad", "Shoulder", "Trigger"].iter().any(|it| name.contains(it));
        add(button.into(), if is_unmistakable { &name } else { "" });
    }
    for &(button, names) in PAD {
        names.split(' ').for_each(|name| add(button.into(), &format!("gamepad{name}")));
    }
    for direction in Direction::ALL {
        add(
            Control::Wheel(direction),
            &format!("mousewheel{direction:?} mwheel{direction:?} scroll{direction:?}"),
        );
        for stick in [Stick::Left, Stick::Right] {
            add(Control::Stick(stick, direction), &format!("gamepad{stick:?}stick{direction:?}"));
        }
    }
    all
}

pub(super) fn look_up(name: &str) -> Option<NamedInput> {
    let name = normalise(name);
    let by_code = || name.strip_prefix("other")?.parse().ok().map(Key::Other);
    NAMES.get(&name).copied().or_else(|| Some(NamedInput::Control(by_code()?.into())))
}

/// Returns the standard name of the control that `name` is most likely a typo for.
pub(super) fn suggest(name: &str) -> Option<String> {
    nearest(name, NAMES.iter().map(|(name, meaning)| (name.as_str(), meaning))).map(|it| match it {
        NamedInput::Control(control) => control.to_string(),
        NamedInput::Modifier(name, ..) => (*name).to_owned(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_stands_for_two_things() {
        for (name, control) in controls() {
            assert!(matches!(NAMES[&name], NamedInput::Control(it) if it == control), "{name}");
        }
    }
}
