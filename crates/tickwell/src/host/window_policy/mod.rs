//! What a window's size, focus and visibility mean for the game, and when it may be drawn.
//!
//! This is plain logic. It is given the time, and reaches the system only through a trait.

#![cfg_attr(any(not(feature = "window"), target_family = "wasm"), allow(dead_code))]

mod frame_callbacks;
mod fullscreen;
mod group;
mod redraws;
#[cfg(test)]
mod tests;
mod timing;

use std::sync::Arc;

use tickwell_core::{Event, RealInstant, Viewport};

use self::frame_callbacks::FrameCallbacks;
use self::fullscreen::Fullscreen;
#[cfg(all(feature = "window", not(target_family = "wasm")))]
pub(super) use self::group::WindowGroup;
pub(super) use self::redraws::Redraws;

/// What the policy asks of a desktop's window, where no event tells it.
pub(super) trait WindowSystem {
    fn is_minimised(&mut self) -> bool;
    fn is_fullscreen(&mut self) -> bool;
    fn set_fullscreen(&mut self, on: bool);
    fn request_redraw(&mut self);
}

/// The reasons for which a window may be out of sight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hidden {
    occluded: bool,
    minimised: bool,
    /// This is how Windows reports a minimised window.
    no_area: bool,
    suspended: bool,
    /// Wayland reports none of the other reasons. It only stops sending frame callbacks.
    no_frame_callbacks: bool,
}

/// Keeps a window's size, focus and visibility, for a host. Tell it what the system says, and pass
/// the events that it emits to the loop. All of Tickwell's hosts use one.
///
/// ```
/// use tickwell::host::WindowPolicy;
/// use tickwell::{Event, Viewport};
///
/// let mut window = WindowPolicy::new();
/// let mut events = Vec::new();
/// // This is how Windows says that a window has been minimised.
/// let no_area = Viewport { width: 0, height: 0, scale: 1.0 };
/// window.resize(no_area, |event| events.push(event));
/// assert_eq!(events, [Event::Visible(false)]);
/// assert!(!window.may_draw());
/// ```
#[derive(Debug, Default)]
pub struct WindowPolicy {
    viewport: Option<Viewport>,
    hidden: Hidden,
    /// When to ask next whether it is minimised. Never, while it has focus.
    minimised_check_at: Option<RealInstant>,
    fullscreen: Fullscreen,
    /// Only Wayland has these.
    frame_callbacks: Option<FrameCallbacks>,
    /// The renderer's own requests for a picture, if it can make any.
    redraws: Option<Arc<Redraws>>,
}

impl WindowPolicy {
    /// A policy for a window that is visible, and whose size is not known yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// The window's latest size that had an area.
    pub fn viewport(&self) -> Option<Viewport> {
        self.viewport
    }

    /// Whether a frame should be drawn. If not, run it without drawing.
    pub fn may_draw(&self) -> bool {
        // A window that gets no frame callbacks learns that it is back only by showing a picture.
        let hidden = Hidden { no_frame_callbacks: false, ..self.hidden };
        hidden == Hidden::default() && self.frame_callbacks.as_ref().is_none_or(|it| it.may_draw())
    }

    /// Takes the window's size, and says whether the renderer must be resized. A window with no area
    /// keeps its last size, and counts as hidden.
    pub fn resize(&mut self, viewport: Viewport, mut emit: impl FnMut(Event)) -> bool {
        self.fullscreen.resized();
        let no_area = viewport.width == 0 || viewport.height == 0;
        let is_new = !no_area && self.viewport.replace(viewport) != Some(viewport);
        if is_new {
            self.invalidate_picture();
            emit(Event::Resized(viewport));
        }
        self.set_hidden(Hidden { no_area, ..self.hidden }, emit);
        is_new
    }

    /// Call this when the window has gained or lost the keyboard's focus.
    pub fn set_focused(&mut self, focused: bool, mut emit: impl FnMut(Event)) {
        emit(Event::Focused(focused));
        self.minimised_check_at = (!focused).then_some(RealInstant::ZERO);
        let minimised = self.hidden.minimised && !focused;
        self.set_hidden(Hidden { minimised, ..self.hidden }, emit);
    }

    /// Call this when the picture can no longer be seen, as under another window, or can be seen
    /// again.
    pub fn set_occluded(&mut self, occluded: bool, emit: impl FnMut(Event)) {
        let minimised = self.hidden.minimised && occluded;
        self.set_hidden(Hidden { occluded, minimised, ..self.hidden }, emit);
    }

    /// Call this when the system has taken away the surface that the game draws on, or has given it
    /// back. It returns whether that is a change.
    pub fn set_suspended(&mut self, suspended: bool, emit: impl FnMut(Event)) -> bool {
        let is_change = self.hidden.suspended != suspended;
        self.set_hidden(Hidden { suspended, ..self.hidden }, emit);
        is_change
    }

    pub(super) fn is_visible(&self) -> bool {
        self.hidden == Hidden::default()
    }

    /// Notes that there is something newer to show than the last picture.
    pub(super) fn invalidate_picture(&mut self) {
        self.frame_callbacks.iter_mut().for_each(FrameCallbacks::invalidate_picture);
    }

    fn set_hidden(&mut self, hidden: Hidden, mut emit: impl FnMut(Event)) {
        let was_visible = self.is_visible();
        self.hidden = hidden;
        if self.is_visible() != was_visible {
            emit(Event::Visible(!was_visible));
        }
    }
}
