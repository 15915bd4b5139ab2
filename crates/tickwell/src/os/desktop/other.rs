//! Opening a desktop on systems where it is always there.

use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};

use crate::Result;

/// Nothing needs checking here.
pub fn prepare(_: &mut EventLoopBuilder<()>) -> Result<()> {
    Ok(())
}

/// Only X11 sends a wheel as buttons.
pub fn wheel_may_be_buttons(_: &ActiveEventLoop) -> bool {
    false
}
