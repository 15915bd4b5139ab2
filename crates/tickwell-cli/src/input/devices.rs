//! Draws a keyboard, a mouse and gamepads, lit where they are pressed.

use tickwell::prelude::*;
use tickwell::{Label, Pad, PadAxis, PadButton, Stick};

use crate::colors::{BACKGROUND, LIT, TEXT, UNLIT};

/// The distance from one key to the next, in canvas units.
const PITCH: f32 = 26.5;

/// Runs of keys that are side by side and equally wide: row, column, width and keys.
#[rustfmt::skip]
const KEYBOARD: &[(u8, f32, f32, &[Key])] = {
    use Key::*;
    &[
        (0, 0.0, 1.0, &[Escape]), (0, 2.0, 1.0, &[F1, F2, F3, F4]), (0, 6.5, 1.0, &[F5, F6, F7, F8]),
        (0, 11.0, 1.0, &[F9, F10, F11, F12]), (0, 15.5, 1.0, &[PrintScreen, ScrollLock, Pause]),
        (1, 0.0, 1.0, &[Backquote, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8]),
        (1, 9.0, 1.0, &[Digit9, Digit0, Minus, Equal]), (1, 13.0, 2.0, &[Backspace]),
        (1, 15.5, 1.0, &[Insert, Home, PageUp]),
        (1, 19.0, 1.0, &[NumLock, NumpadDivide, NumpadMultiply, NumpadSubtract]),
        (2, 0.0, 1.5, &[Tab]),
        (2, 1.5, 1.0, &[KeyQ, KeyW, KeyE, KeyR, KeyT, KeyY, KeyU, KeyI, KeyO, KeyP]),
        (2, 11.5, 1.0, &[BracketLeft, BracketRight]), (2, 13.5, 1.5, &[Backslash]),
        (2, 15.5, 1.0, &[Delete, End, PageDown]),
        (2, 19.0, 1.0, &[Numpad7, Numpad8, Numpad9, NumpadAdd]),
        (3, 0.0, 1.75, &[CapsLock]),
        (3, 1.75, 1.0, &[KeyA, KeyS, KeyD, KeyF, KeyG, KeyH, KeyJ, KeyK, KeyL, Semicolon, Quote]),
        (3, 12.75, 2.25, &[Enter]), (3, 19.0, 1.0, &[Numpad4, Numpad5, Numpad6]),
        (4, 0.0, 1.25, &[ShiftLeft]),
        (4, 1.25, 1.0, &[IntlBackslash, KeyZ, KeyX, KeyC, KeyV, KeyB, KeyN, KeyM, Comma, Period]),
        (4, 11.25, 1.0, &[Slash]), (4, 12.25, 2.75, &[ShiftRight]), (4, 16.5, 1.0, &[ArrowUp]),
        (4, 19.0, 1.0, &[Numpad1, Numpad2, Numpad3]),
        (5, 0.0, 1.25, &[ControlLeft, MetaLeft, AltLeft]), (5, 3.75, 6.25, &[Space]),
        (5, 10.0, 1.25, &[AltRight, MetaRight, ContextMenu, ControlRight]),
        (5, 15.5, 1.0, &[ArrowLeft, ArrowDown, ArrowRight]), (5, 19.0, 2.0, &[Numpad0]),
        (5, 21.0, 1.0, &[NumpadDecimal, NumpadEnter]),
    ]
};

pub fn keyboard(canvas: &mut Canvas, input: &Input, corner: Vec2) {
    for &(row, column, width, keys) in KEYBOARD {
        for (place, &key) in keys.iter().enumerate() {
            let at = corner + Vec2::new(column + width * place as f32, f32::from(row)) * PITCH;
            let size = [width * PITCH - 2.0, PITCH - 2.0];
            keycap(canvas, at, size, &legend(input.label(key)), input.active(key));
        }
    }
}

/// A label, shortened to fit on its key.
fn legend(label: Label) -> String {
    let Label::Named(key) = label else { return label.to_string() };
    let short = match key {
        Key::Escape => "Esc",
        Key::PrintScreen => "Prt",
        Key::ScrollLock => "Scr",
        Key::Insert => "Ins",
        Key::Delete => "Del",
        Key::PageUp => "PgUp",
        Key::PageDown => "PgDn",
        Key::NumLock => "Num",
        Key::ShiftLeft | Key::ShiftRight => "Shift",
        Key::ControlLeft | Key::ControlRight => "Ctrl",
        Key::MetaLeft | Key::MetaRight => "Meta",
        Key::AltLeft | Key::AltRight => "Alt",
        Key::ContextMenu => "Menu",
        Key::Backquote => "`",
        Key::Minus | Key::NumpadSubtract => "-",
        Key::Equal => "=",
        Key::BracketLeft => "[",
        Key::BracketRight => "]",
        Key::Backslash | Key::IntlBackslash => "\\",
        Key::Semicolon => ";",
        Key::Quote => "'",
        Key::Comma => ",",
        Key::Period | Key::NumpadDecimal => ".",
        Key::Slash | Key::NumpadDivide => "/",
        Key::NumpadMultiply => "*",
        Key::NumpadAdd => "+",
        _ => return label.to_string().replace("Numpad", ""),
    };
    short.to_owned()
}

/// `wheel` is the sum of all notches so far. It places a mark that moves as the wheel turns.
pub fn mouse(canvas: &mut Canvas, input: &Input, corner: Vec2, wheel: Vec2) {
    for (button, name, x, y, size) in [
        (MouseButton::Left, "L", 0.0, 0.0, [24.0, 50.0]),
        (MouseButton::Middle, "M", 26.0, 32.0, [20.0, 18.0]),
        (MouseButton::Right, "R", 48.0, 0.0, [24.0, 50.0]),
        (MouseButton::Back, "Back", 0.0, 52.0, [35.0, 18.0]),
        (MouseButton::Forward, "Fwd", 37.0, 52.0, [35.0, 18.0]),
    ] {
        keycap(canvas, corner + Vec2::new(x, y), size, name, input.active(button));
    }
    keycap(canvas, corner + Vec2::new(26.0, 0.0), [20.0, 30.0], "", false);
    let rolled =
        Vec2::new((8.0 + 2.0 * wheel.x).rem_euclid(16.0), (13.0 - 3.0 * wheel.y).rem_euclid(26.0));
    canvas.fill_rect(corner.x + 26.0 + rolled.x, corner.y + rolled.y, 4.0, 4.0, LIT);
}

pub fn gamepad(canvas: &mut Canvas, input: &Input, corner: Vec2, pad: Pad) {
    let at = |x: f32, y: f32| corner + Vec2::new(x, y);
    let is_lit = |button: PadButton| input.active(pad.button(button));
    let name = TextStyle::new(10.0, TEXT).align(Align::Center);
    canvas.text(&format!("pad {}", pad.0), corner.x + 60.0, corner.y, name);
    for (x, axis, trigger, shoulder) in [
        (0.0, PadAxis::LeftTrigger, PadButton::LeftTrigger, PadButton::LeftShoulder),
        (86.0, PadAxis::RightTrigger, PadButton::RightTrigger, PadButton::RightShoulder),
    ] {
        keycap(canvas, at(x, 0.0), [34.0, 7.0], "", is_lit(trigger));
        let pulled = 34.0 * input.pad_axis(pad, axis);
        canvas.fill_rect(corner.x + x, corner.y + 2.0, pulled, 3.0, Color::WHITE);
        keycap(canvas, at(x, 9.0), [34.0, 6.0], "", is_lit(shoulder));
    }
    for (button, x, y) in [
        (PadButton::DpadUp, 12.0, 19.0),
        (PadButton::DpadLeft, 2.0, 29.0),
        (PadButton::DpadRight, 22.0, 29.0),
        (PadButton::DpadDown, 12.0, 39.0),
        (PadButton::Select, 41.0, 22.0),
        (PadButton::Guide, 55.0, 22.0),
        (PadButton::Start, 69.0, 22.0),
        (PadButton::North, 98.0, 19.0),
        (PadButton::West, 88.0, 29.0),
        (PadButton::East, 108.0, 29.0),
        (PadButton::South, 98.0, 39.0),
    ] {
        keycap(canvas, at(x, y), [10.0, 10.0], "", is_lit(button));
    }
    for (x, stick, button) in
        [(42.0, Stick::Left, PadButton::LeftStick), (78.0, Stick::Right, PadButton::RightStick)]
    {
        let centre = at(x, 56.0);
        canvas.fill_circle(centre.x, centre.y, 15.0, if is_lit(button) { LIT } else { UNLIT });
        // The raw position shows a worn stick's drift; it turns white outside the dead zone.
        let tip = centre + input.raw_stick(pad, stick) * 12.0;
        let is_resting = input.stick(pad, stick) == Vec2::ZERO;
        canvas.fill_circle(tip.x, tip.y, 4.0, if is_resting { BACKGROUND } else { Color::WHITE });
    }
}

fn keycap(canvas: &mut Canvas, at: Vec2, [width, height]: [f32; 2], legend: &str, is_lit: bool) {
    let (face, ink) = if is_lit { (LIT, BACKGROUND) } else { (UNLIT, TEXT) };
    canvas.fill_rect(at.x, at.y, width, height, face);
    let natural = TextStyle::new(12.0, ink).width(legend);
    let size = 12.0 * ((width - 3.0) / natural).min(1.0);
    let style = TextStyle::new(size, ink).align(Align::Center);
    canvas.text(legend, at.x + width / 2.0, at.y + (height - size) / 2.0, style);
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::time::Duration;

    use super::*;

    #[test]
    fn each_button_and_axis_of_a_pad_changes_the_picture_in_its_own_way() {
        use PadAxis::{LeftTrigger, LeftX, LeftY, RightTrigger, RightX, RightY};
        let pad = Pad(0);
        let presses = PadButton::ALL.iter().map(|&button| Event::press(pad.button(button)));
        let axes = [LeftX, LeftY, RightX, RightY, LeftTrigger, RightTrigger];
        let moves = axes.map(|axis| Event::PadMoved(pad, axis, 0.3));
        let mut pictures = BTreeSet::new();
        for event in presses.chain(moves).chain([Event::MouseExited]) {
            let mut input = Input::default();
            let mut canvas = Canvas::new(120, 72);
            input.apply(Duration::ZERO, Event::PadConnected(pad));
            input.apply(Duration::ZERO, event.clone());
            gamepad(&mut canvas, &input, Vec2::ZERO, pad);
            assert!(pictures.insert(canvas.pixels().to_vec()), "{event:?}");
        }
    }
}
