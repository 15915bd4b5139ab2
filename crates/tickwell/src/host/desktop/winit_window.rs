//! Turns a winit window's events into the loop's, for Tickwell's own window and for the adapter.

use std::sync::Arc;

use tickwell_core::host::Loop;
use tickwell_core::{Event, Game, RealInstant, Vec2, Viewport};
use winit::dpi::PhysicalSize;
use winit::event::WindowEvent;
use winit::window::Window;

use super::devices::Devices;
use crate::host::window_policy::{WindowPolicy, WindowSystem};
use crate::os::desktop::{Quirks, WindowQueries};

/// Answers the policy's questions.
pub(super) struct System {
    pub window: Arc<Window>,
    queries: WindowQueries,
}

impl WindowSystem for System {
    fn is_minimised(&mut self) -> bool {
        self.queries.is_minimised(&self.window)
    }

    fn is_fullscreen(&mut self) -> bool {
        self.queries.is_fullscreen(&self.window)
    }

    fn set_fullscreen(&mut self, on: bool) {
        self.queries.set_fullscreen(&self.window, on);
    }

    fn request_redraw(&mut self) {
        self.window.request_redraw();
    }
}

pub(super) struct WinitWindow {
    pub system: System,
    pub policy: WindowPolicy,
    pub devices: Devices,
    /// The latest event's scale. On X11, winit's own figure lags behind a new DPI.
    scale: f32,
}

impl WinitWindow {
    pub fn new(window: Arc<Window>, quirks: Quirks, policy: WindowPolicy) -> Self {
        Self {
            policy,
            devices: Devices::new(window.clone(), quirks),
            scale: window.scale_factor() as f32,
            system: System { window, queries: WindowQueries::default() },
        }
    }

    /// Passes an event on, and returns the window's size if that has changed. `locate` turns window
    /// units into the game's.
    pub fn event(
        &mut self,
        event: &WindowEvent,
        now: RealInstant,
        locate: &dyn Fn(Vec2) -> Vec2,
        mut emit: &mut dyn FnMut(Event),
    ) -> Option<Viewport> {
        self.devices.window_event(event, now, locate, &mut emit);
        match *event {
            WindowEvent::Resized(size) => return self.resize(size, emit),
            WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
                self.scale = scale_factor as f32;
                return self.measure(emit);
            }
            WindowEvent::Focused(focused) => self.policy.set_focused(focused, emit),
            WindowEvent::Occluded(occluded) => self.policy.set_occluded(occluded, emit),
            WindowEvent::Destroyed => return self.resize(PhysicalSize::default(), emit),
            _ => {}
        }
        None
    }

    /// Asks for the window's size, and returns it if it has changed.
    pub fn measure(&mut self, emit: &mut dyn FnMut(Event)) -> Option<Viewport> {
        self.resize(self.system.window.inner_size(), emit)
    }

    fn resize(&mut self, size: PhysicalSize<u32>, emit: &mut dyn FnMut(Event)) -> Option<Viewport> {
        let viewport = Viewport { width: size.width, height: size.height, scale: self.scale };
        self.policy.resize(viewport, emit).then_some(viewport)
    }
}

/// Gives the loop an event, with the time at which it was made if that is known.
pub(super) fn pass_on<G: Game>(game: &mut Loop<G>, made_at: Option<RealInstant>, event: Event) {
    match made_at {
        Some(at) => game.event_at(at, event),
        None => game.event(event),
    }
}
