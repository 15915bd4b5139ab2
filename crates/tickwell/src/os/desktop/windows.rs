//! The desktop of Windows.

use tickwell_core::Label;
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VSC_TO_VK, MapVirtualKeyW, ToUnicode};
use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::platform::windows::EventLoopBuilderExtWindows;
use winit::window::Window;

use super::Quirks;
use crate::Result;

/// Tells `ToUnicode` to leave a pending dead key alone.
const KEEP_STATE: u32 = 1 << 2;

pub fn prepare(builder: &mut EventLoopBuilder<()>) -> Result<()> {
    builder.with_any_thread(true);
    Ok(())
}

pub fn quirks(_: &ActiveEventLoop) -> Quirks {
    Quirks {
        can_warp: true,
        keypad_lifts_shift: true,
        passes_on_alt_shortcuts: true,
        raw_motion_may_be_absolute: true,
        locks_cursor_in_place: true,
        ..Quirks::NONE
    }
}

/// What each key of the main block types in this thread's layout.
pub fn layout(_: &Window) -> Vec<(PhysicalKey, Option<Label>)> {
    let label = |code: u32| {
        let nothing_held = [0; 256];
        let mut text = [0; 4];
        // SAFETY: the key state has the 256 bytes that the call reads, and `text` the length given.
        let length = unsafe {
            let key = MapVirtualKeyW(code, MAPVK_VSC_TO_VK);
            ToUnicode(key, code, nothing_held.as_ptr(), text.as_mut_ptr(), 4, KEEP_STATE)
        };
        // A dead key gives a negative length, and its accent.
        char::from_u32(text[0].into()).filter(|_| length != 0).map(Label::Character)
    };
    (1..0x80).map(|code| (PhysicalKey::from_scancode(code), label(code))).collect()
}
