//! Turns the input method on and off, and translates its events.

use std::sync::Arc;

use tickwell_core::{Event, Preedit, Vec2};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::Ime;
use winit::window::Window;

use crate::os::desktop::Services;

#[derive(Clone, Copy, PartialEq)]
enum Session {
    Ended,
    Running,
    /// winit still allows the input method, so that it keeps its mode, but no key reaches it.
    Suspended,
}

pub(super) struct InputMethod {
    window: Arc<Window>,
    session: Session,
    /// winit reports no keys during a composition, so none may outlast text entry.
    is_composing: bool,
    /// Whether other code, such as egui, may also turn the input method on.
    is_shared: bool,
}

impl InputMethod {
    pub fn new(window: Arc<Window>) -> Self {
        Self { window, session: Session::Ended, is_composing: false, is_shared: false }
    }

    /// From now on the input method is never suspended, because the other code could not resume it.
    pub fn share(&mut self, services: &mut dyn Services) {
        self.is_shared = true;
        if self.session == Session::Suspended {
            services.resume_input_method();
            self.end();
        }
    }

    pub fn turn_on(&mut self, services: &mut dyn Services) {
        if !self.is_shared {
            services.resume_input_method();
        }
        self.session = Session::Running;
        self.window.set_ime_allowed(true);
    }

    pub fn turn_off(&mut self, services: &mut dyn Services) {
        if !self.is_shared && services.suspend_input_method() && !self.is_composing {
            self.session = Session::Suspended;
        } else {
            self.end();
        }
    }

    /// Says where to show the choices, in the window's pixels.
    pub fn set_cursor(&self, place: Vec2) {
        let (place, size) = (PhysicalPosition::new(place.x, place.y), PhysicalSize::new(1, 16));
        self.window.set_ime_cursor_area(place, size);
    }

    pub fn event(&mut self, event: &Ime, emit: &mut impl FnMut(Event)) {
        self.is_composing = matches!(event, Ime::Preedit(_, Some(_)));
        if self.is_composing && self.session == Session::Suspended {
            return self.end();
        }
        match event {
            Ime::Commit(text) => text.chars().map(Event::Text).for_each(emit),
            Ime::Preedit(text, cursor) => {
                let cursor = cursor
                    .map(|(from, to)| from..to)
                    .filter(|range| text.get(range.clone()).is_some());
                emit(Event::Preedit(Preedit { text: text.clone(), cursor }));
            }
            Ime::Disabled => emit(Event::Preedit(Preedit::default())),
            Ime::Enabled => {}
        }
    }

    fn end(&mut self) {
        self.session = Session::Ended;
        self.window.set_ime_allowed(false);
    }
}
