//! Picks the clipboard that suits the window: Wayland's or X11's.

use std::sync::Arc;

use raw_window_handle::{HasDisplayHandle, RawDisplayHandle};
use winit::window::Window;

use super::shared::SharedClipboard;

pub enum LinuxClipboard {
    /// The window keeps the display alive. Being last, it is dropped last.
    Wayland {
        clipboard: smithay_clipboard::Clipboard,
        _window: Arc<Window>,
    },
    X11(SharedClipboard),
}

impl LinuxClipboard {
    /// Wayland's is opened at once, since it can be used only after it has seen the player's input.
    pub fn new(window: &Arc<Window>) -> Self {
        match window.display_handle().map(|it| it.as_raw()) {
            Ok(RawDisplayHandle::Wayland(handle)) => {
                // SAFETY: this is winit's live `wl_display`, and the window outlives the clipboard.
                let clipboard =
                    unsafe { smithay_clipboard::Clipboard::new(handle.display.as_ptr()) };
                Self::Wayland { clipboard, _window: Arc::clone(window) }
            }
            _ => Self::X11(SharedClipboard::new(window)),
        }
    }

    pub fn read(&mut self) -> Option<String> {
        match self {
            Self::Wayland { clipboard, .. } => clipboard.load().ok(),
            Self::X11(clipboard) => clipboard.read(),
        }
    }

    pub fn write(&mut self, text: String) {
        match self {
            Self::Wayland { clipboard, .. } => clipboard.store(text),
            Self::X11(clipboard) => clipboard.write(text),
        }
    }
}
