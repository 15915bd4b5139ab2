//! Tracks presses on the title bar's buttons, and right-button presses on the bar, without a loop.
//!
//! Windows would track these in a modal loop that takes only mouse messages, so the game would
//! freeze. As in Windows, a press acts on release, and only if the pointer is still on the button.

use std::cell::Cell;

use windows_sys::Win32::Foundation::{LPARAM, WPARAM};
use windows_sys::Win32::UI::Input::KeyboardAndMouse::{ReleaseCapture, SetCapture};
use windows_sys::Win32::UI::WindowsAndMessaging as win;

use super::Handle;

#[derive(Clone, Copy)]
enum Press {
    /// The left button, on the part with this hit-test code.
    Button(u32),
    /// The right button.
    Menu,
}

#[derive(Default)]
pub struct Caption(Cell<Option<Press>>);

impl Caption {
    /// Says whether the message was part of such a press.
    pub fn handle(&self, window: Handle, message: u32, wparam: WPARAM) -> bool {
        let part = wparam as u32;
        match (message, self.0.get()) {
            (win::WM_NCLBUTTONDOWN | win::WM_NCLBUTTONDBLCLK, None) if is_button(part) => {
                self.begin(window, Press::Button(part));
            }
            (win::WM_NCRBUTTONDOWN, None) if has_menu(part) => self.begin(window, Press::Menu),
            (win::WM_LBUTTONUP, Some(Press::Button(pressed))) => {
                let (part, position) = self.end(window);
                if let Some(command) = command(window, part).filter(|_| part == pressed) {
                    window.send(win::WM_SYSCOMMAND, command as WPARAM, position);
                }
            }
            (win::WM_RBUTTONUP, Some(Press::Menu)) => {
                let (part, position) = self.end(window);
                if has_menu(part) {
                    window.send(win::WM_CONTEXTMENU, window.0 as WPARAM, position);
                }
            }
            // Mouse capture sends these to the client area, but the game should not see them.
            (win::WM_MOUSEFIRST..=win::WM_MOUSELAST, Some(_)) => {}
            (win::WM_CAPTURECHANGED, _) => {
                self.0.set(None);
                return false;
            }
            _ => return false,
        }
        true
    }

    fn begin(&self, window: Handle, press: Press) {
        // SAFETY: the call takes only the handle of this thread's window.
        unsafe { SetCapture(window.raw()) };
        self.0.set(Some(press));
    }

    /// Returns the hit-test code and the screen position at which the button was released.
    fn end(&self, window: Handle) -> (u32, LPARAM) {
        self.0.set(None);
        // SAFETY: neither call takes anything.
        let position = unsafe {
            let position = win::GetMessagePos();
            ReleaseCapture();
            position as LPARAM
        };
        (window.send(win::WM_NCHITTEST, 0, position) as u32, position)
    }
}

fn is_button(part: u32) -> bool {
    matches!(part, win::HTMINBUTTON | win::HTMAXBUTTON | win::HTCLOSE)
}

fn has_menu(part: u32) -> bool {
    matches!(part, win::HTCAPTION | win::HTSYSMENU) || is_button(part)
}

/// Returns the system command for a title bar button, or `None` if it is greyed out.
fn command(window: Handle, part: u32) -> Option<u32> {
    // SAFETY: the call only reads a number from the window.
    let style = unsafe { win::GetWindowLongW(window.raw(), win::GWL_STYLE) } as u32;
    let (enabled_by, already_applied, command) = match part {
        win::HTMINBUTTON => (win::WS_MINIMIZEBOX, win::WS_MINIMIZE, win::SC_MINIMIZE),
        win::HTMAXBUTTON => (win::WS_MAXIMIZEBOX, win::WS_MAXIMIZE, win::SC_MAXIMIZE),
        win::HTCLOSE => (win::WS_SYSMENU, 0, win::SC_CLOSE),
        _ => return None,
    };
    (style & enabled_by != 0).then_some(if style & already_applied != 0 {
        win::SC_RESTORE
    } else {
        command
    })
}
