//! Turns the key codes and symbols of X11 and Wayland into keys and labels.

use tickwell_core::Label;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use xkeysym::Keysym;

/// A keymap's codes are the kernel's plus 8.
pub fn labelled(code: u32, symbol: Option<u32>) -> (PhysicalKey, Option<Label>) {
    let label = symbol.and_then(|symbol| match Keysym::new(symbol) {
        Keysym::ISO_Level3_Shift => Some(Label::AltGraph),
        symbol => symbol.key_char().map(Label::Character),
    });
    (PhysicalKey::from_scancode(code.saturating_sub(8)), label)
}
