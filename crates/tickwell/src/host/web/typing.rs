//! Text entry, through the page's unseen text field.

use tickwell_core::host::Wishes;
use tickwell_core::{Event, Preedit, Vec2, Viewport};
use web_sys::{CompositionEvent, InputEvent};

use super::page::Page;

#[derive(Default)]
pub(super) struct Typing {
    /// Where the field has been put, while text entry is on.
    cursor: Option<Vec2>,
}

impl Typing {
    pub fn is_on(&self) -> bool {
        self.cursor.is_some()
    }

    /// Does what the game has asked for. `locate` turns window units into the game's.
    pub fn grant(
        &mut self,
        wishes: &Wishes,
        page: &Page,
        viewport: Viewport,
        locate: impl Fn(Vec2) -> Vec2,
    ) {
        let share = wishes.text_entry.then(|| {
            // The mapping is a scale and a shift, so two points are enough to undo it.
            let size = Vec2::new(viewport.width as f32, viewport.height as f32);
            let origin = locate(Vec2::ZERO);
            let offset = wishes.text_cursor - origin;
            let extent = locate(size) - origin;
            // A field that stuck out of the stage would scroll it.
            let along = |offset: f32, extent: f32| (offset / extent).clamp(0.0, 0.95);
            Vec2::new(along(offset.x, extent.x), along(offset.y, extent.y))
        });
        let before = std::mem::replace(&mut self.cursor, share);
        if let Some(share) = share.filter(|_| before != share) {
            for (side, share) in [("left", share.x), ("top", share.y)] {
                let _ = page.field.style().set_property(side, &format!("{}%", share * 100.0));
            }
        }
        if before.is_some() != share.is_some() {
            page.field.set_value("");
            page.field.set_tab_index(if self.is_on() { 0 } else { -1 });
            page.surface.canvas().set_tab_index(if self.is_on() { -1 } else { 0 });
            if page.is_active() {
                page.focus(self.is_on());
            }
        }
    }
}

/// Something was typed or pasted.
pub(super) fn typed(event: &InputEvent, page: &Page, emit: &mut impl FnMut(Event)) {
    if !event.is_composing() {
        empty_field(page, emit);
    }
}

pub(super) fn composing(event: &CompositionEvent, emit: &mut impl FnMut(Event)) {
    let text = event.data().unwrap_or_default();
    emit(Event::Preedit(Preedit { cursor: Some(text.len()..text.len()), text }));
}

pub(super) fn composed(page: &Page, emit: &mut impl FnMut(Event)) {
    emit(Event::Preedit(Preedit::default()));
    empty_field(page, emit);
}

/// Browsers differ on whether an `input` event follows a composition. This way its text counts once.
fn empty_field(page: &Page, emit: &mut impl FnMut(Event)) {
    page.field.value().chars().map(Event::Text).for_each(emit);
    page.field.set_value("");
}
