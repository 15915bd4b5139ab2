//! What a game asks of its host: typed text, a captured mouse, the whole screen, rumble.

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use crate::input::{Pad, Vec2, WindowId};

/// The game's requests to its host: text entry, the clipboard, the mouse, the screen and rumble.
///
/// A host reads this after each frame, and grants what it can.
#[doc(alias("Requests", "PlatformOutput"))]
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Wishes {
    /// Whether typed text is wanted.
    pub text_entry: bool,
    /// Where the text cursor is, in the units that the game draws in.
    pub text_cursor: Vec2,
    /// What the mouse is used for.
    pub mouse: MouseMode,
    /// What was asked of gamepads in the latest frame, at most one for each.
    pub rumbles: Vec<(Pad, Rumble)>,
    /// Whether the window should fill the screen. A host acts when this differs from the real
    /// state, and answers with [`Event::Fullscreen`](crate::Event::Fullscreen) whether that worked
    /// or not. The wish then takes the event's value, as it does when the player makes the change.
    pub fullscreen: bool,
    /// Whether the cursor should be hidden over the window, in the pointer mode too.
    pub hides_cursor: bool,
    /// The text that the latest frame asked to put on the clipboard.
    pub copied_text: Option<String>,
    /// Whether the screen saver may come on in play too.
    pub allows_screen_saver: bool,
    /// The windows that are open besides the main one. A replay opens them too.
    pub(crate) windows: Vec<WindowId>,
    /// The host's latest answer.
    pub(super) got_fullscreen: bool,
}

impl Wishes {
    /// Nothing is wanted.
    pub(crate) const NONE: Self = Self {
        text_entry: false,
        text_cursor: Vec2::ZERO,
        mouse: MouseMode::Pointer,
        rumbles: Vec::new(),
        fullscreen: false,
        hides_cursor: false,
        copied_text: None,
        allows_screen_saver: false,
        windows: Vec::new(),
        got_fullscreen: false,
    };

    /// Forgets the requests that count for one frame only.
    #[inline]
    pub(crate) fn begin_frame(&mut self) {
        self.rumbles.clear();
        self.copied_text = None;
    }

    pub(crate) fn follow_fullscreen(&mut self, on: bool) {
        self.fullscreen = on;
        self.got_fullscreen = on;
    }
}

/// What the mouse is used for.
///
/// In the relative modes, the cursor is taken again when focus returns, and the click that takes it
/// is not a press. On Wayland and macOS, `Accelerated` is the same as `Raw`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MouseMode {
    /// It points at things.
    #[default]
    Pointer,
    /// It gives endless motion in the device's own counts, as for looking around.
    Raw,
    /// It gives endless motion in pixels, sped up as the system's pointer is. Where the system
    /// offers no such motion, this is `Raw`.
    Accelerated,
}

/// A gamepad's vibration: how strong it is, and how long it lasts.
///
/// On Windows, unless the feature `xinput` is on, it is played by gilrs, which works in steps of 50 ms.
/// So there a rumble starts up to 50 ms late and lasts up to 150 ms longer, and a strength below 0.05
/// is off. After the first one, a thread of gilrs wakes every 50 ms until the process ends. Identical
/// pads are told apart there by their order, so they may get each other's rumbles after replugging.
/// macOS has no rumble.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rumble {
    /// The heavy, slow motor, from 0 to 1.
    pub strong: f32,
    /// The light, fast motor, from 0 to 1.
    pub weak: f32,
    /// In real time.
    pub length: Duration,
}
