//! The calls with which a relative mouse mode holds the cursor.

use tickwell_core::Vec2;
use winit::dpi::PhysicalPosition;
use winit::window::{CursorGrabMode, Window};

use crate::os::desktop::cursor;

/// The methods that return a `bool` say whether the system agreed.
pub(super) trait Cursor {
    fn set_hidden(&self, hidden: bool);
    fn grab(&self, mode: CursorGrabMode) -> bool;
    fn warp(&self, to: Vec2) -> bool;
    fn window_size(&self) -> Vec2;
    /// Whether a button is down anywhere, also on the window's frame.
    fn is_button_down(&self) -> bool;
}

impl Cursor for Window {
    fn set_hidden(&self, hidden: bool) {
        cursor::set_held_cursor_hidden(self, hidden);
    }

    fn grab(&self, mode: CursorGrabMode) -> bool {
        if mode == CursorGrabMode::None {
            cursor::release_clip();
        }
        self.set_cursor_grab(mode).is_ok()
    }

    fn warp(&self, to: Vec2) -> bool {
        self.set_cursor_position(PhysicalPosition::new(to.x, to.y)).is_ok()
    }

    fn window_size(&self) -> Vec2 {
        let size = self.inner_size();
        Vec2::new(size.width as f32, size.height as f32)
    }

    fn is_button_down(&self) -> bool {
        cursor::is_button_down()
    }
}
