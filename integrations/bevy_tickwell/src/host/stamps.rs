//! Finds the system's times for the presses and releases that Bevy tells of.

use bevy_ecs::message::MessageCursor;
use bevy_ecs::prelude::*;
use bevy_winit::converters::{convert_mouse_button, convert_physical_key_code};
use bevy_winit::{DisplayHandleWrapper, RawWinitWindowEvent, WINIT_WINDOWS};
use tickwell::RealInstant;
use tickwell::host::{ButtonChange, Timestamps};
use winit::event::WindowEvent;
use winit::platform::scancode::PhysicalKeyExtScancode;

use crate::messages::unread;
use crate::steps::AnyButton;

#[derive(Default)]
pub struct Stamps {
    /// With the window that it listens to.
    listener: Option<(Entity, Timestamps)>,
    cursor: MessageCursor<RawWinitWindowEvent>,
    /// The frame's changes, each with whether it is a press.
    found: Vec<(AnyButton, bool, RealInstant)>,
}

impl Stamps {
    /// Finds the times of all that has come since the last call.
    pub fn read(&mut self, world: &World, primary: Option<Entity>, now: RealInstant) {
        self.found.clear();
        if self.listener.as_ref().map(|it| it.0) != primary {
            self.listener = primary.and_then(|entity| Some((entity, open(world, entity)?)));
        }
        let Some((_, listener)) = &mut self.listener else { return };
        for RawWinitWindowEvent { event, .. } in unread(&mut self.cursor, world) {
            let (button, is_down, change) = match event {
                WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
                    let (key, is_down) = (event.physical_key, event.state.is_pressed());
                    let Some(code) = key.to_scancode() else { continue };
                    let button = convert_physical_key_code(key).into();
                    (button, is_down, ButtonChange::Key { code, is_down })
                }
                WindowEvent::MouseInput { state, button, .. } => {
                    let is_down = state.is_pressed();
                    (convert_mouse_button(*button).into(), is_down, ButtonChange::Mouse { is_down })
                }
                WindowEvent::Focused(is_focused) => {
                    listener.set_focused(*is_focused);
                    continue;
                }
                _ => continue,
            };
            self.found.extend(listener.made_at(change, now).map(|at| (button, is_down, at)));
        }
        listener.end_batch();
    }

    pub fn take(&mut self, button: impl Into<AnyButton>, is_down: bool) -> Option<RealInstant> {
        let change = (button.into(), is_down);
        let place = self.found.iter().position(|it| (it.0, it.1) == change)?;
        Some(self.found.remove(place).2)
    }
}

fn open(world: &World, window: Entity) -> Option<Timestamps> {
    let display = world.get_resource::<DisplayHandleWrapper>()?.0.clone();
    WINIT_WINDOWS.with_borrow(|windows| {
        let window = &**windows.get_window(window)?;
        let mut listener = Timestamps::new(display, window);
        listener.set_focused(window.has_focus());
        Some(listener)
    })
}
