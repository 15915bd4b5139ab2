//! The clipboard of X11, Windows and macOS, through arboard.

use std::sync::Arc;

use winit::window::Window;

/// It is opened on first use. On X11 the copied text lasts only as long as it stays open, unless the
/// desktop has a clipboard manager.
pub struct SharedClipboard(Option<arboard::Clipboard>);

impl SharedClipboard {
    pub fn new(_: &Arc<Window>) -> Self {
        Self(None)
    }

    pub fn read(&mut self) -> Option<String> {
        self.open()?.get_text().ok()
    }

    pub fn write(&mut self, text: String) {
        if let Some(clipboard) = self.open() {
            let _ = clipboard.set_text(text);
        }
    }

    fn open(&mut self) -> Option<&mut arboard::Clipboard> {
        self.0 = self.0.take().or_else(|| arboard::Clipboard::new().ok());
        self.0.as_mut()
    }
}
