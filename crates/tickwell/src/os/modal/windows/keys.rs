//! Synthesises the key releases that a modal loop has swallowed.

use std::cell::RefCell;

use windows_sys::Win32::Foundation::{LPARAM, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse as keyboard;
use windows_sys::Win32::UI::WindowsAndMessaging as win;

use super::Handle;

/// The bits of a key message that name the physical key: its scan code, and whether it is extended.
const CODE: LPARAM = 0x01FF_0000;
const EXTENDED: LPARAM = 0x0100_0000;
/// The flags of a key release: previously down, now up, and a repeat count of 1.
const RELEASE: LPARAM = 0xC000_0001_u32 as LPARAM;

#[derive(Clone, Copy)]
struct Key {
    virtual_key: u16,
    code: LPARAM,
}

/// The keys whose presses the window has seen, but not their releases.
#[derive(Default)]
pub struct HeldKeys(RefCell<Vec<Key>>);

impl HeldKeys {
    pub fn note(&self, message: u32, wparam: WPARAM, lparam: LPARAM) {
        let key = Key { virtual_key: wparam as u16, code: lparam & CODE };
        let mut held = self.0.borrow_mut();
        match message {
            win::WM_KEYDOWN | win::WM_SYSKEYDOWN => {
                held.retain(|held| held.code != key.code);
                held.push(key);
            }
            win::WM_KEYUP | win::WM_SYSKEYUP => held.retain(|held| held.code != key.code),
            win::WM_KILLFOCUS => held.clear(),
            _ => {}
        }
    }

    /// Sends the window a release for each held key that is physically up.
    pub fn release_lost(&self, window: Handle) {
        // Sending a message re-enters `note`, so the borrow must end first.
        let lost: Vec<_> = self.0.borrow().iter().copied().filter(|key| key.is_up()).collect();
        for key in lost {
            window.send(win::WM_KEYUP, key.virtual_key.into(), key.code | RELEASE);
        }
    }
}

impl Key {
    fn is_up(self) -> bool {
        const RIGHT_SHIFT: LPARAM = 0x36 << 16;
        // Messages use one virtual key for both the left and the right modifier.
        let is_right = self.code & EXTENDED != 0 || self.code == RIGHT_SHIFT;
        let side = |left, right| if is_right { right } else { left };
        let key = match self.virtual_key {
            keyboard::VK_SHIFT => side(keyboard::VK_LSHIFT, keyboard::VK_RSHIFT),
            keyboard::VK_CONTROL => side(keyboard::VK_LCONTROL, keyboard::VK_RCONTROL),
            keyboard::VK_MENU => side(keyboard::VK_LMENU, keyboard::VK_RMENU),
            // An input method took the press, so the real virtual key is unknown.
            keyboard::VK_PROCESSKEY => return true,
            other => other,
        };
        // SAFETY: the call takes an integer.
        unsafe { keyboard::GetAsyncKeyState(key.into()) >= 0 }
    }
}
