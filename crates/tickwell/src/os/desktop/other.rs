//! The desktop of macOS and the BSDs.

use tickwell_core::Label;
use winit::event_loop::{ActiveEventLoop, EventLoopBuilder};
use winit::keyboard::PhysicalKey;
use winit::window::Window;

use super::Quirks;
use crate::Result;

/// Nothing needs checking here.
pub fn prepare(_: &mut EventLoopBuilder<()>) -> Result<()> {
    Ok(())
}

pub fn quirks(_: &ActiveEventLoop) -> Quirks {
    Quirks { locks_cursor_in_place: cfg!(target_os = "macos"), ..Quirks::NONE }
}

/// Returns no labels: here they are learnt as keys are pressed.
pub fn layout(_: &Window) -> Vec<(PhysicalKey, Option<Label>)> {
    Vec::new()
}
