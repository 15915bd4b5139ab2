//! Asks Windows. The layout and the wish for the screen both belong to the window's thread.

use std::sync::Arc;
use std::time::Duration;

use tickwell_core::{Key, Label, RealInstant};
use windows_sys::Win32::System::Power::{
    ES_CONTINUOUS, ES_DISPLAY_REQUIRED, SetThreadExecutionState,
};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{
    GetAsyncKeyState, GetKeyState, GetKeyboardLayout, MAPVK_VSC_TO_VK, MapVirtualKeyW, ToUnicode,
    VK_LSHIFT, VK_LWIN, VK_RSHIFT, VK_RWIN,
};
use winit::event::WindowEvent;
use winit::keyboard::PhysicalKey;
use winit::platform::scancode::PhysicalKeyExtScancode;
use winit::window::Window;

use super::interface::{Services, is_from_device};
use super::windows_messages;
use crate::os::timestamps::MAX_AGE_MS;

/// Tells `ToUnicode` to leave a pending dead key alone.
const KEEP_STATE: u32 = 1 << 2;
/// Messages are stamped by a clock with steps of 15.6 ms. One step can pass in no time at all.
const CLOCK_STEP_MS: u32 = 16;

struct Windows {
    /// The handle of the layout that was read last.
    layout: usize,
}

pub fn open(window: &Arc<Window>) -> Option<Box<dyn Services>> {
    windows_messages::watch(window);
    Some(Box::new(Windows { layout: 0 }))
}

fn present_layout() -> usize {
    // SAFETY: the call takes no pointer, and 0 stands for this thread.
    unsafe { GetKeyboardLayout(0) }.addr()
}

impl Services for Windows {
    /// What each key of the main block types.
    fn layout(&mut self) -> Vec<(PhysicalKey, Option<Label>)> {
        self.layout = present_layout();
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

    fn layout_has_changed(&mut self) -> bool {
        self.layout != present_layout()
    }

    /// The time of receipt is the better one, unless the message has waited for more than a step.
    fn made_at(&mut self, event: &WindowEvent, now: RealInstant) -> Option<RealInstant> {
        let age = windows_messages::age_of_latest()?;
        let has_waited = is_from_device(event) && (CLOCK_STEP_MS + 1..=MAX_AGE_MS).contains(&age);
        has_waited.then(|| now - Duration::from_millis(age.into()))
    }

    /// Windows sends no release for the first of two Shifts, nor for the Windows key after Win+V.
    fn is_modifier_up(&mut self, key: Key) -> bool {
        let key = match key {
            Key::ShiftLeft => VK_LSHIFT,
            Key::ShiftRight => VK_RSHIFT,
            Key::MetaLeft => VK_LWIN,
            Key::MetaRight => VK_RWIN,
            _ => return false,
        };
        // The first state keeps step with our messages, so a release that is on its way is waited
        // for. The second also knows of a key that went down before the window had focus.
        // SAFETY: both calls take an integer.
        unsafe { GetKeyState(key.into()) >= 0 && GetAsyncKeyState(key.into()) >= 0 }
    }

    fn keep_screen_on(&mut self, on: bool) {
        let state = if on { ES_CONTINUOUS | ES_DISPLAY_REQUIRED } else { ES_CONTINUOUS };
        // SAFETY: the call takes only flags.
        unsafe { SetThreadExecutionState(state) };
    }
}

impl Drop for Windows {
    fn drop(&mut self) {
        self.keep_screen_on(false);
    }
}
