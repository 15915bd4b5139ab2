//! A page's keyboard, mouse and touch screen: hands each event to the part that knows it.

use tickwell_core::{Event, Position, Vec2};
use wasm_bindgen::JsCast;
use web_sys::PointerEvent;

use super::capture::{self, Capture};
use super::clipboard::Clipboard;
use super::keyboard::{Keyboard, Use};
use super::page::Page;
use super::pointer::{self, Phase, Pointer};
use super::signals::Input;
use super::typing::{self, Typing};

#[derive(Default)]
pub(super) struct Devices {
    pub keyboard: Keyboard,
    pub typing: Typing,
    pub capture: Capture,
    pub clipboard: Clipboard,
    pointer: Pointer,
}

impl Devices {
    /// `locate` turns window units into the game's.
    pub fn input(
        &mut self,
        kind: Input,
        event: &web_sys::Event,
        page: &Page,
        locate: impl FnOnce(Vec2) -> Vec2,
        emit: &mut impl FnMut(Event),
    ) {
        let is_locked = capture::is_locked(page);
        let usage = match (self.typing.is_on(), is_locked) {
            (true, _) => Use::Typing,
            (false, true) => Use::Captured,
            (false, false) => Use::Playing,
        };
        if matches!(kind, Input::KeyUp | Input::Pointer(Phase::Up)) {
            self.capture.gesture_ends(page);
        }
        if matches!(kind, Input::KeyDown | Input::KeyUp | Input::Pointer(Phase::Down | Phase::Up)) {
            self.clipboard.write(page);
        }
        if matches!(kind, Input::KeyDown | Input::KeyUp | Input::Pointer(_) | Input::Wheel) {
            self.keyboard.release_lost_modifiers(event, emit);
        }
        match kind {
            // Autofill sends plain events under the names of key events.
            Input::KeyDown => {
                event.dyn_ref().into_iter().for_each(|event| self.keyboard.down(event, usage, emit))
            }
            Input::KeyUp => {
                event.dyn_ref().into_iter().for_each(|event| self.keyboard.up(event, emit))
            }
            Input::Typed => typing::typed(event.unchecked_ref(), page, emit),
            Input::Composing => typing::composing(event.unchecked_ref(), emit),
            Input::Composed => typing::composed(page, emit),
            Input::Pointer(phase) => {
                let event: &PointerEvent = event.unchecked_ref();
                let is_click = phase == Phase::Down && !is_locked;
                let takes_lock = is_click && self.capture.expects_lock();
                if is_click {
                    self.handle_click(event, page, emit);
                }
                let window = page.surface.place_of(event);
                let position = Position { window, canvas: locate(window) };
                self.pointer.event(phase, event, position, is_locked, takes_lock, emit);
            }
            Input::Wheel => pointer::wheel(event.unchecked_ref(), is_locked, emit),
            Input::Unwanted => event.prevent_default(),
        }
    }

    /// Where a still pointer is, after the canvas has changed under it.
    pub fn relocate(&self, page: &Page, locate: impl FnOnce(Vec2) -> Vec2) -> Option<Event> {
        let window = page.surface.place_of(self.pointer.last_event()?);
        Some(Event::MouseWarped(Position { window, canvas: locate(window) }))
    }

    /// A click brings the focus, the lock if that is wanted, and the rest of a drag that leaves.
    fn handle_click(&self, event: &PointerEvent, page: &Page, emit: &mut impl FnMut(Event)) {
        page.focus(self.typing.is_on());
        emit(Event::Focused(page.has_focus()));
        let _ = page.surface.canvas().set_pointer_capture(event.pointer_id());
        self.capture.lock(page);
    }
}
