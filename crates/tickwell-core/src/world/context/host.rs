//! The methods with which a game makes requests to its host.

use alloc::string::String;

use super::{Context, MouseMode, Rumble};
use crate::input::{Pad, Vec2, WindowId};

/// Requests to the host.
impl<G> Context<G> {
    /// Turns text entry on or off. While it is on, input has text, key repeat and the input
    /// method's work, and keys trigger no [`Actions`](crate::Actions). When it ends, the keys that are
    /// still down hold their actions again, but for Enter, Escape and Tab, which may have ended it.
    ///
    /// Key repeat arrives as `Event::Repeated`, and is never a press. Ctrl+V, Shift+Insert and, on
    /// macOS, Command+V paste. Pasted text arrives as typed text, with a space for each line break
    /// or tab. A replay does not read the clipboard.
    ///
    /// What the player types after the press that opens a text field is kept, even if the hook that
    /// turns text entry on runs late. Of several presses in one tick or frame, the first counts as
    /// that press. Such early text comes after the keys of its frame, and a browser gives none.
    pub fn set_text_entry(&mut self, on: bool) {
        let was_on = core::mem::replace(&mut self.state.wishes.text_entry, on);
        match &self.crash_journal {
            Some(journal) if self.effects.is_guess && on && !was_on => {
                journal.guess_typing(self.fresh_presses.clone());
            }
            _ if self.effects.is_guess => {}
            Some(journal) if on && !was_on => journal.begin_typing(self.fresh_presses.clone()),
            Some(journal) if was_on && !on => journal.end_typing(),
            _ => {}
        }
    }

    /// Says where text is being typed, so that an input method can show its choices there.
    pub fn set_text_cursor(&mut self, place: Vec2) {
        self.state.wishes.text_cursor = place;
    }

    /// Puts text on the system's clipboard, after this frame. A replay leaves the clipboard alone.
    ///
    /// Pasting needs no call: during text entry it arrives as [`text`](crate::Input::text).
    ///
    /// On Linux the text goes when the game ends, unless the desktop has a clipboard manager. On
    /// Wayland, a program that owns the clipboard and hangs stops both copying and pasting.
    #[doc(alias = "clipboard")]
    pub fn copy_text(&mut self, text: impl Into<String>) {
        if !self.is_replaying() {
            self.state.wishes.copied_text = Some(text.into());
        }
    }

    /// Shows or hides the cursor while it is over the window, as for a game that draws its own. It
    /// still points, and is free to leave. A relative [mouse mode](Self::set_mouse_mode) hides it too.
    pub fn set_cursor_visible(&mut self, visible: bool) {
        self.state.wishes.hides_cursor = !visible;
    }

    /// Lets the screen saver come on while the game runs, as on a title screen. Otherwise a window
    /// keeps the screen on for as long as it has focus and the game neither pauses nor rests.
    ///
    /// On X11 the screen is kept on by restarting the server's idle time, so a saver that counts
    /// input by itself still comes on.
    pub fn allow_screen_saver(&mut self, allowed: bool) {
        self.state.wishes.allows_screen_saver = allowed;
    }

    /// In a relative mode the cursor is hidden and held, and only [`motion`](crate::Input::motion)
    /// changes. The cursor is let go while the window has no focus, and is put back where it was.
    pub fn set_mouse_mode(&mut self, mode: MouseMode) {
        self.state.wishes.mouse = mode;
    }

    /// Asks for the window to fill the screen, without a border and in the desktop's own video mode,
    /// or to be a window again. To open that way, call it in [`start`](crate::Game::start).
    ///
    /// The system takes a moment, and may refuse. [`Event::Fullscreen`](crate::Event::Fullscreen)
    /// tells the outcome. A host that has no window does nothing.
    ///
    /// A request that has had no effect for two seconds is answered with the unchanged state. A
    /// change that the player makes through the desktop stands until the game asks again.
    pub fn set_fullscreen(&mut self, on: bool) {
        self.state.wishes.fullscreen = on;
    }

    /// Whether the window really fills the screen. The player can change that too.
    pub fn is_fullscreen(&self) -> bool {
        self.state.wishes.got_fullscreen
    }

    /// Opens or closes one of the windows that the host has besides the main one, after this frame.
    /// The player can [close](crate::Event::WindowCloseRequested) it too. If the host has no window
    /// of this id, as when it is headless, none is shown.
    ///
    /// Moving between the game's windows is no loss of focus, and keys count in all of them.
    pub fn set_window_open(&mut self, window: WindowId, open: bool) {
        if open != self.is_window_open(window) && window != WindowId::MAIN {
            let windows = &mut self.state.wishes.windows;
            if open { windows.push(window) } else { windows.retain(|it| *it != window) }
        }
    }

    /// Whether the game has a window open. The main one always is.
    pub fn is_window_open(&self, window: WindowId) -> bool {
        window == WindowId::MAIN || self.state.wishes.windows.contains(&window)
    }

    /// Makes a gamepad vibrate, in place of what it was doing. One that cannot does nothing.
    pub fn rumble(&mut self, pad: Pad, rumble: Rumble) {
        if self.is_muted() {
            return;
        }
        self.state.wishes.rumbles.retain(|(it, _)| *it != pad);
        self.state.wishes.rumbles.push((pad, rumble));
    }
}
