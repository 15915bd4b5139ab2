//! The questions and requests, with the answers of a system that offers none.

use tickwell_core::{Key, Label, RealInstant, Vec2};
use winit::event::WindowEvent;
use winit::keyboard::PhysicalKey;

/// What a desktop offers beyond winit.
pub trait Services: Send + Sync {
    /// Each key's label in the present layout. Where this is empty, labels are learnt from presses.
    fn layout(&mut self) -> Vec<(PhysicalKey, Option<Label>)> {
        Vec::new()
    }

    /// Whether the layout has changed since it was last read.
    fn layout_has_changed(&mut self) -> bool {
        false
    }

    /// Takes the news that has come for us. Call it once for each batch of winit's events.
    fn dispatch(&mut self) {}

    /// Drops waiting moves of the cursor that a later one replaces, and says how many. Call it between
    /// two batches.
    fn drop_superseded_moves(&mut self) -> u32 {
        0
    }

    /// When an event that winit delivers `now` was made, if the system says. Call it for each event,
    /// from winit's handler.
    fn made_at(&mut self, _event: &WindowEvent, _now: RealInstant) -> Option<RealInstant> {
        None
    }

    /// The keys that were down when focus came, where winit does not tell of them. Each is given once.
    fn take_keys_found_down(&mut self) -> Vec<PhysicalKey> {
        Vec::new()
    }

    /// Whether a key is known to have been up when focus came, although winit has found it down since.
    fn was_up_at_focus(&self, _key: PhysicalKey) -> bool {
        false
    }

    /// Whether a modifier is known to be up. Only a system that omits releases needs to answer.
    fn is_modifier_up(&mut self, _key: Key) -> bool {
        false
    }

    /// Lets keys go to the input method, as text entry begins.
    fn resume_input_method(&mut self) {}

    /// Keeps keys from the input method without ending its session, and says whether that worked.
    /// Only a system on which winit's way makes the input method forget its mode needs to try.
    fn suspend_input_method(&mut self) -> bool {
        false
    }

    /// Where the pointer is in the window's pixels, and whether it is over the window. Only a system
    /// that sends no motion when the window changes under the pointer needs to answer.
    fn pointer(&mut self) -> Option<(Vec2, bool)> {
        None
    }

    /// Keeps the screen on, or stops doing so. While it is to stay on, call this twice a second.
    fn keep_screen_on(&mut self, _on: bool) {}
}

/// For a system that offers none of them, or that could not be reached.
pub struct NoServices;

impl Services for NoServices {}

/// Whether an event comes straight from a device, so that the system's present message is its own.
#[cfg(any(windows, target_os = "macos"))]
pub fn is_from_device(event: &WindowEvent) -> bool {
    use WindowEvent::{CursorMoved, KeyboardInput, MouseInput, MouseWheel};
    matches!(
        event,
        KeyboardInput { is_synthetic: false, .. }
            | MouseInput { .. }
            | MouseWheel { .. }
            | CursorMoved { .. }
    )
}
