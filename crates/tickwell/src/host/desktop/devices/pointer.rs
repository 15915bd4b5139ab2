//! The mouse's pointer in a window: where it is, how it moves, and whether it is grabbed or hidden.

use std::sync::Arc;

use tickwell_core::{Event, MouseMode, Position, Vec2};
use winit::dpi::PhysicalSize;
use winit::window::Window;

use super::raw_motion::RawMotion;
use crate::host::desktop::relative::RelativeMouse;
use crate::os::desktop::{Quirks, Services};

pub(super) struct Pointer {
    window: Arc<Window>,
    window_size: PhysicalSize<u32>,
    /// Whether the window has changed since the system last said where the pointer is.
    is_stale: bool,
    /// Whether the cursor is hidden because the game asked for that.
    has_hidden_cursor: bool,
    relative: RelativeMouse,
    raw: RawMotion,
    lets_go_on_drop: bool,
}

impl Pointer {
    pub fn new(window: Arc<Window>, quirks: Quirks) -> Self {
        Self {
            window_size: window.inner_size(),
            window,
            is_stale: false,
            has_hidden_cursor: false,
            relative: RelativeMouse::new(quirks),
            raw: RawMotion::new(quirks),
            lets_go_on_drop: quirks.locks_cursor_in_place,
        }
    }

    pub fn window_size(&self) -> Vec2 {
        Vec2::new(self.window_size.width as f32, self.window_size.height as f32)
    }

    pub fn is_grabbed(&self) -> bool {
        self.relative.is_grabbed()
    }

    /// Whether every move of the cursor counts, and not only the last of a batch.
    pub fn needs_each_move(&self) -> bool {
        self.relative.needs_each_move()
    }

    pub fn needs_raw_motion(&self, mode: MouseMode) -> bool {
        self.relative.takes_device_motion_in(mode)
    }

    pub fn window_resized(&mut self, size: PhysicalSize<u32>) {
        self.window_size = size;
        self.mark_stale();
    }

    /// Notes that the pointer may no longer be where the game thinks it is.
    pub fn mark_stale(&mut self) {
        self.is_stale = true;
    }

    /// Tells the game where the pointer is, if the window has changed under it.
    pub fn update_if_stale(
        &mut self,
        services: &mut dyn Services,
        locate: &impl Fn(Vec2) -> Vec2,
        emit: &mut impl FnMut(Event),
    ) {
        if std::mem::take(&mut self.is_stale) {
            let found = services.pointer();
            let is_away = found.is_some_and(|(_, is_over)| !is_over) && !self.relative.is_on();
            let event = match is_away {
                true => self.relative.cursor_left(),
                false => self.relative.relocate(found.map(|(place, _)| place), locate),
            };
            event.into_iter().for_each(emit);
        }
    }

    pub fn cursor_moved(&mut self, to: Position, emit: &mut impl FnMut(Event)) {
        // In a relative mode this does not move the pointer that the game knows.
        self.is_stale &= self.relative.is_on();
        self.relative.cursor_moved(to).into_iter().for_each(emit);
    }

    pub fn cursor_left(&mut self, emit: &mut impl FnMut(Event)) {
        self.relative.cursor_left().into_iter().for_each(emit);
    }

    /// Takes a report from the mouse itself. Returns false if it only repeats the one before.
    pub fn device_moved(&mut self, report: Vec2, emit: &mut impl FnMut(Event)) -> bool {
        if self.raw.is_duplicate(report, self.is_grabbed()) {
            return false;
        }
        let event = self.raw.motion(report).and_then(|motion| self.relative.device_moved(motion));
        event.into_iter().for_each(emit);
        true
    }

    /// A relative mode hides the cursor in its own way, and shows it at its end. So a cursor that the
    /// game has hidden is shown before such a mode, and hidden again after it.
    pub fn set_mode(&mut self, mode: MouseMode, hides_cursor: bool, emit: &mut impl FnMut(Event)) {
        if self.has_hidden_cursor && (!hides_cursor || mode != MouseMode::Pointer) {
            self.has_hidden_cursor = false;
            self.window.set_cursor_visible(true);
        }
        let is_raw_grab = |it: &RelativeMouse| it.is_grabbed() && it.wants_device_motion();
        let was_raw_grab = is_raw_grab(&self.relative);
        self.relative.set(mode, &*self.window, emit);
        if is_raw_grab(&self.relative) && !was_raw_grab {
            self.raw.begin_grab();
        }
        if hides_cursor && !self.has_hidden_cursor && !self.relative.is_on() {
            self.has_hidden_cursor = true;
            self.window.set_cursor_visible(false);
        }
    }

    /// Ends a relative mode, as when focus goes.
    pub fn let_go(&mut self, emit: &mut impl FnMut(Event)) {
        self.set_mode(MouseMode::Pointer, self.has_hidden_cursor, emit);
    }

    /// Ends a batch of events.
    pub fn flush(&mut self) {
        self.raw.flush();
        self.relative.flush();
        self.relative.recentre(&*self.window, self.window_size());
    }
}

/// Windows would otherwise keep the cursor hidden for the thread's next window.
impl Drop for Pointer {
    fn drop(&mut self) {
        if self.lets_go_on_drop {
            self.relative.set(MouseMode::Pointer, &*self.window, &mut drop);
        }
    }
}
