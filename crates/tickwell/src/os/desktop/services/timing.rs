//! Asks the listener for timestamps about one of winit's events.

use tickwell_core::RealInstant;
use winit::event::WindowEvent;
use winit::platform::scancode::PhysicalKeyExtScancode;

use crate::os::timestamps::{ButtonChange, Timestamps};

pub fn made_at(
    timestamps: &mut Timestamps,
    event: &WindowEvent,
    now: RealInstant,
) -> Option<RealInstant> {
    let change = match event {
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
            let code = event.physical_key.to_scancode()?;
            ButtonChange::Key { code, is_down: event.state.is_pressed() }
        }
        WindowEvent::MouseInput { state, .. } => {
            ButtonChange::Mouse { is_down: state.is_pressed() }
        }
        WindowEvent::Focused(is_focused) => {
            timestamps.set_focused(*is_focused);
            return None;
        }
        _ => return None,
    };
    timestamps.made_at(change, now)
}
