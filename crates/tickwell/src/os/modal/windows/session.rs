//! Lets the game end properly when the user logs off, or the system shuts down.
//!
//! Windows may end the process as soon as `WM_ENDSESSION` has been answered, and winit ignores that
//! message. So the game must end before the answer is given.

use std::cell::Cell;

use windows_sys::Win32::UI::WindowsAndMessaging as win;

/// The most messages that a thread's queue holds.
const QUEUE_LENGTH: usize = 10_000;

#[derive(Default)]
pub struct Session {
    is_ending: Cell<bool>,
    has_game_ended: Cell<bool>,
}

impl Session {
    pub fn is_ending(&self) -> bool {
        self.is_ending.get()
    }

    pub fn note_end_of_game(&self) {
        self.has_game_ended.set(true);
    }

    /// Calls `wake`, which posts a message to winit, and delivers posted messages until the game has
    /// ended or none is left.
    pub fn end(&self, wake: &dyn Fn()) {
        self.is_ending.set(true);
        wake();
        let mut message = win::MSG::default();
        let posted = win::PM_REMOVE | win::PM_QS_POSTMESSAGE;
        for _ in (0..QUEUE_LENGTH).take_while(|_| !self.has_game_ended.get()) {
            // SAFETY: the first call writes one message, and the second reads it.
            unsafe {
                if win::PeekMessageW(&mut message, std::ptr::null_mut(), 0, 0, posted) == 0 {
                    return;
                }
                win::DispatchMessageW(&message);
            }
        }
    }
}
