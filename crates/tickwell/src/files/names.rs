//! Every name that a key, a button or a direction goes by.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use tickwell_core::{Binding, Control, Direction, Key, Label, MouseButton, PadButton, Stick};

use super::foreign_names;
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
        "meta cmd command win windows super gui",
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
    (Key::Backquote, "` ~ grave graveaccent backtick tilde"),
    (Key::Backslash, "\\"),
    (Key::BracketLeft, "[ leftbracket lbracket"),
    (Key::BracketRight, "] rightbracket rbracket"),
    (Key::Comma, ","),
    (Key::Equal, "= + equals equalsign plus"),
    (Key::Minus, "- dash hyphen"),
    (Key::Period, ". dot fullstop"),
    (Key::Quote, "' apostrophe singlequote"),
    (Key::Semicolon, ";"),
    (Key::Slash, "/ forwardslash"),
    (Key::IntlBackslash, "nonusbackslash"),
    (Key::CapsLock, "caps capital"),
    (Key::ContextMenu, "menu apps application"),
    (Key::Insert, "ins"),
    (Key::Delete, "del"),
    (Key::PageUp, "pgup prior"),
    (Key::PageDown, "pgdn pgdown"),
    (Key::PrintScreen, "prtsc prtscn prtscr print snapshot sysrq"),
    (Key::ScrollLock, "scrlk"),
    (Key::NumLock, "numlk"),
    (Key::Pause, "break pausebreak"),
    (Key::NumpadAdd, "numpad+ numpadplus add"),
    (Key::NumpadSubtract, "numpad- numpadminus numpadsub subtract"),
    (Key::NumpadMultiply, "numpad* * numpadmul numpadmult numpadasterisk numpadstar multiply"),
    (Key::NumpadDivide, "numpad/ numpaddiv numpadslash divide"),
    (Key::NumpadDecimal, "numpad. numpadperiod numpaddot decimal"),
    (Key::NumpadComma, "numpad,"),
    (Key::NumpadEqual, "numpad= numpadequals"),
    (Key::NumpadEnter, "numpadreturn"),
    (Key::AudioVolumeUp, "volumeup"),
    (Key::AudioVolumeDown, "volumedown"),
    (Key::AudioVolumeMute, "volumemute mute"),
];

/// `Mouse2` and `Mouse3` are left out: games disagree on which is the right button.
const MOUSE: [(MouseButton, &str); 5] = [
    (MouseButton::Left, "lmb lbutton mouse1 leftclick leftmouse leftmousebutton click"),
    (MouseButton::Right, "rmb rbutton rightclick rightmouse rightmousebutton"),
    (MouseButton::Middle, "mmb mbutton middleclick middlemouse middlemousebutton"),
    (MouseButton::Back, "mouse4 xbutton1"),
    (MouseButton::Forward, "mouse5 xbutton2"),
];

/// Other names that may follow `Gamepad`. The letters are those of an Xbox pad.
const PAD: &[(PadButton, &str)] = &[
    (PadButton::South, "a cross"),
    (PadButton::East, "b circle"),
    (PadButton::West, "x square"),
    (PadButton::North, "y triangle"),
    (PadButton::LeftShoulder, "lb l1"),
    (PadButton::RightShoulder, "rb r1"),
    (PadButton::LeftTrigger, "lt l2"),
    (PadButton::RightTrigger, "rt r2"),
    (PadButton::LeftStick, "l3 lstick leftthumb"),
    (PadButton::RightStick, "r3 rstick rightthumb"),
    (PadButton::DpadUp, "up"),
    (PadButton::DpadDown, "down"),
    (PadButton::DpadLeft, "left"),
    (PadButton::DpadRight, "right"),
    (PadButton::Select, "back"),
    (PadButton::Guide, "home"),
];

/// Other names of a pad's buttons that no key or mouse has, so that `Gamepad` may be left out.
const PAD_ONLY: [(PadButton, &str); 4] = [
    (PadButton::LeftShoulder, "lshoulder lbumper leftbumper"),
    (PadButton::RightShoulder, "rshoulder rbumper rightbumper"),
    (PadButton::LeftTrigger, "ltrigger"),
    (PadButton::RightTrigger, "rtrigger"),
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
    KEYS.iter().chain(foreign_names::KEYS).for_each(|&(key, names)| add(key.into(), names));
    for (letter, names) in foreign_names::LETTERS {
        add(Control::Letter(letter), &format!("{letter} {names}"));
    }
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
    for (button, names) in PAD_ONLY {
        names.split(' ').for_each(|name| add(button.into(), &format!("{name} gamepad{name}")));
    }
    for direction in Direction::ALL {
        add(
            Control::Wheel(direction),
            &format!("mousewheel{direction:?} mwheel{direction:?} scroll{direction:?}"),
        );
        for (stick, side) in [(Stick::Left, 'l'), (Stick::Right, 'r')] {
            let names = format!("gamepad{stick:?}stick{direction:?} {side}stick{direction:?}");
            add(Control::Stick(stick, direction), &names);
        }
    }
    all
}

pub(super) fn look_up(typed: &str) -> Option<NamedInput> {
    look_up_bare(typed).or_else(|| look_up_constant(typed))
}

/// Reads a key's name with another library's prefix, such as `SDLK_RETURN` or `XK_Shift_L`.
fn look_up_constant(typed: &str) -> Option<NamedInput> {
    let is_key = |meaning: &NamedInput| {
        use NamedInput::{Control as Plain, Modifier};
        matches!(meaning, Plain(Control::Key(_) | Control::Letter(_)) | Modifier(..))
    };
    // No prefix is nearly this long, even with its underscores.
    let splits = typed.char_indices().take(20).map(|(index, _)| typed.split_at(index));
    let prefixed = splits.filter(|it| foreign_names::PREFIXES.contains(&normalise(it.0).as_str()));
    prefixed.filter_map(|(_, name)| look_up_constant_name(name)).find(is_key)
}

/// `XKB_KEY_XF86Back` has a second prefix.
fn look_up_constant_name(name: &str) -> Option<NamedInput> {
    look_up_bare(name.strip_prefix("XF86").unwrap_or(name))
}

fn look_up_bare(typed: &str) -> Option<NamedInput> {
    let name = normalise(typed);
    let by_code = || Some(Key::Other(name.strip_prefix("other")?.parse().ok()?).into());
    let by_letter = || {
        let letter = name.strip_prefix("letter")?.parse::<char>().ok()?;
        letter.is_alphabetic().then_some(Control::Letter(letter))
    };
    let by_number = || {
        let number = name.strip_prefix("mouse")?.parse().ok().filter(|it: &usize| *it >= 6)?;
        MouseButton::ALL.get(number - 1).copied().map(Control::Mouse)
    };
    let other = || by_code().or_else(by_letter).or_else(by_number).or_else(|| one_side(typed));
    NAMES.get(&name).copied().or_else(|| other().map(NamedInput::Control))
}

/// Reads X11's `Shift_L` and its like. The underscore matters here, since `Ctrl-L` means a chord.
fn one_side(typed: &str) -> Option<Control> {
    let (name, side) = typed.rsplit_once('_')?;
    match (NAMES.get(&normalise(name))?, side) {
        (NamedInput::Modifier(_, [left, _], _), "L" | "l") => Some((*left).into()),
        (NamedInput::Modifier(_, [_, right], _), "R" | "r") => Some((*right).into()),
        _ => None,
    }
}

/// What `name` was most likely meant to be: a standard name in quotes, or a choice of two.
pub(super) fn suggest(name: &str) -> Option<String> {
    if matches!(normalise(name).as_str(), "mouse2" | "mouse3") {
        return Some(r#""MouseRight" or "MouseMiddle""#.into());
    }
    let standard = |meaning: &NamedInput| match meaning {
        NamedInput::Control(control) => format!("\"{control}\""),
        NamedInput::Modifier(name, ..) => format!("\"{name}\""),
    };
    // Many foreign names are ordinary words, and `loss` is no attempt at X11's `less`.
    let foreign = || foreign_names::KEYS.iter().flat_map(|(_, names)| names.split(' '));
    let own = NAMES.iter().filter(|(name, _)| foreign().all(|it| it != *name));
    nearest(name, own.map(|(name, meaning)| (name.as_str(), standard(meaning))))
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
