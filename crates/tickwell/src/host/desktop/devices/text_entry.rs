//! Text entry in a window: the input method, and copying and pasting.

use std::sync::Arc;

use tickwell_core::{Event, Preedit, Vec2};
use winit::dpi::{PhysicalPosition, PhysicalSize};
use winit::event::Ime;
use winit::window::Window;

use crate::host::desktop::clipboard::Clipboard;
use crate::host::desktop::paste;

pub(super) struct TextEntry {
    window: Arc<Window>,
    /// The text cursor that the input method has been told of, while text entry is on.
    cursor: Option<Vec2>,
    clipboard: Clipboard,
    /// How many frames had run when the game's text was last copied.
    copied_after: Option<u64>,
}

impl TextEntry {
    pub fn new(window: Arc<Window>) -> Self {
        Self { clipboard: Clipboard::new(&window), window, cursor: None, copied_after: None }
    }

    pub fn is_on(&self) -> bool {
        self.cursor.is_some()
    }

    /// Turns text entry on with its cursor at a place in the game's units, or off with `None`.
    /// `locate` turns the units of a window of this `size` into the game's.
    pub fn set_cursor(&mut self, place: Option<Vec2>, size: Vec2, locate: impl Fn(Vec2) -> Vec2) {
        let cursor = place.map(|place| {
            // The mapping is a scale and a shift, so two points are enough to undo it.
            let origin = locate(Vec2::ZERO);
            let (offset, extent) = (place - origin, locate(size) - origin);
            let along =
                |offset: f32, extent: f32, side: f32| ((offset / extent * side) as i32) as f32;
            Vec2::new(along(offset.x, extent.x, size.x), along(offset.y, extent.y, size.y))
        });
        let before = std::mem::replace(&mut self.cursor, cursor);
        if before.is_some() != cursor.is_some() {
            self.window.set_ime_allowed(cursor.is_some());
        }
        if let Some(place) = cursor.filter(|_| before != cursor) {
            self.window.set_ime_cursor_area(
                PhysicalPosition::new(place.x, place.y),
                PhysicalSize::new(1, 16),
            );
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
        let text = self.clipboard.read(is_repeat).unwrap_or_default();
        paste::as_typed(&text).for_each(emit);
    }

    /// Types text that the clipboard gave too late for [`paste`](Self::paste).
    pub fn finish_late_paste(&mut self, emit: &mut impl FnMut(Event)) {
        if let Some(text) = self.clipboard.take_late().filter(|_| self.is_on()) {
            paste::as_typed(&text).for_each(emit);
        }
    }
}

/// Translates an event of the input method.
pub(super) fn input_method(event: &Ime, emit: &mut impl FnMut(Event)) {
    match event {
        Ime::Commit(text) => text.chars().map(Event::Text).for_each(emit),
        Ime::Preedit(text, cursor) => {
            let cursor =
                cursor.map(|(from, to)| from..to).filter(|range| text.get(range.clone()).is_some());
            emit(Event::Preedit(Preedit { text: text.clone(), cursor }));
        }
        Ime::Disabled => emit(Event::Preedit(Preedit::default())),
        Ime::Enabled => {}
    }
}
