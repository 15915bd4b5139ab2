//! Text entry in a window: its cursor, and copying and pasting.

use std::sync::Arc;

use tickwell_core::{Event, Vec2};
use winit::window::Window;

use super::input_method::InputMethod;
use crate::host::desktop::clipboard::Clipboard;
use crate::host::desktop::paste;
use crate::os::desktop::Services;

pub(super) struct TextEntry {
    pub input_method: InputMethod,
    /// The text cursor that the input method has been told of, while text entry is on.
    cursor: Option<Vec2>,
    clipboard: Clipboard,
    /// Whether a paste that comes late still belongs where the player is typing.
    wants_late_paste: bool,
    /// How many frames had run when the game's text was last copied.
    copied_after: Option<u64>,
}

impl TextEntry {
    pub fn new(window: Arc<Window>) -> Self {
        Self {
            clipboard: Clipboard::new(&window),
            input_method: InputMethod::new(window),
            cursor: None,
            wants_late_paste: false,
            copied_after: None,
        }
    }

    pub fn is_on(&self) -> bool {
        self.cursor.is_some()
    }

    /// Turns text entry on with its cursor at a place in the game's units, or off with `None`.
    /// `locate` turns the units of a window of this `size` into the game's.
    pub fn set_cursor(
        &mut self,
        place: Option<Vec2>,
        size: Vec2,
        locate: impl Fn(Vec2) -> Vec2,
        services: &mut dyn Services,
    ) {
        let cursor = place.map(|place| {
            // The mapping is a scale and a shift, so two points are enough to undo it.
            let origin = locate(Vec2::ZERO);
            let (offset, extent) = (place - origin, locate(size) - origin);
            let along =
                |offset: f32, extent: f32, side: f32| ((offset / extent * side) as i32) as f32;
            Vec2::new(along(offset.x, extent.x, size.x), along(offset.y, extent.y, size.y))
        });
        let before = std::mem::replace(&mut self.cursor, cursor);
        match (before, cursor) {
            (None, Some(_)) => self.input_method.turn_on(services),
            (Some(_), None) => {
                self.input_method.turn_off(services);
                self.cancel_late_paste();
            }
            _ => {}
        }
        if let Some(place) = cursor.filter(|_| before != cursor) {
            self.input_method.set_cursor(place);
        }
    }

    /// Puts text on the clipboard, once for each count of `frames`.
    pub fn copy(&mut self, text: &str, frames: u64) {
        if self.copied_after.replace(frames) != Some(frames) {
            self.clipboard.write(text.to_owned());
        }
    }

    /// Types the clipboard's text.
    pub fn paste(&mut self, is_repeat: bool, emit: &mut impl FnMut(Event)) {
        self.wants_late_paste = true;
        let text = self.clipboard.read(is_repeat).unwrap_or_default();
        paste::as_typed(&text).for_each(emit);
    }

    /// Drops a paste that is still on its way.
    pub fn cancel_late_paste(&mut self) {
        self.wants_late_paste = false;
    }

    /// Types text that the clipboard gave too late for [`paste`](Self::paste).
    pub fn finish_late_paste(&mut self, emit: &mut impl FnMut(Event)) {
        if let Some(text) = self.clipboard.take_late().filter(|_| self.wants_late_paste) {
            paste::as_typed(&text).for_each(emit);
        }
    }
}
