//! Reads the labels out of the keymap that a Wayland compositor sends.

use std::ffi::CStr;
use std::fs::File;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;

use tickwell_core::Label;
use winit::keyboard::PhysicalKey;
use xkbcommon_dl::xkb_context_flags::XKB_CONTEXT_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_compile_flags::XKB_KEYMAP_COMPILE_NO_FLAGS;
use xkbcommon_dl::xkb_keymap_format::XKB_KEYMAP_FORMAT_TEXT_V1;
use xkbcommon_dl::xkbcommon_option;

use super::keysyms::labelled;

/// A real keymap has under 100 kB.
const MOST_BYTES: u32 = 1 << 22;

/// Reads the keymap's text. The file's offset is shared with others, and so is left alone.
pub fn read(file: OwnedFd, size: u32) -> Vec<u8> {
    let mut text = vec![0; size.min(MOST_BYTES) as usize];
    let _ = File::from(file).read_exact_at(&mut text, 0);
    text
}

/// Each key's label in one of the keymap's layouts.
pub fn labels(text: &[u8], group: u32) -> Option<Vec<(PhysicalKey, Option<Label>)>> {
    let text = CStr::from_bytes_until_nul(text).ok()?;
    let xkb = xkbcommon_option()?;
    // SAFETY: the text ends in a zero. Each object is checked for null, and is used only until it is
    // released here. The keymap keeps its context alive, and owns the symbols that it points to.
    unsafe {
        let context = (xkb.xkb_context_new)(XKB_CONTEXT_NO_FLAGS);
        if context.is_null() {
            return None;
        }
        let keymap = (xkb.xkb_keymap_new_from_string)(
            context,
            text.as_ptr(),
            XKB_KEYMAP_FORMAT_TEXT_V1,
            XKB_KEYMAP_COMPILE_NO_FLAGS,
        );
        (xkb.xkb_context_unref)(context);
        if keymap.is_null() {
            return None;
        }
        let label = |code| {
            let mut symbols = std::ptr::null();
            let count =
                (xkb.xkb_keymap_key_get_syms_by_level)(keymap, code, group, 0, &mut symbols);
            labelled(code, (count > 0).then(|| *symbols))
        };
        let labels = (8..256).map(label).collect();
        (xkb.xkb_keymap_unref)(keymap);
        Some(labels)
    }
}
