//! Hears when keys and buttons went down, beside a window library that drops those times.

#[cfg(target_os = "linux")]
mod stamps;
#[cfg(target_os = "linux")]
mod wayland;
#[cfg(target_os = "linux")]
mod x11;

use raw_window_handle::{HasDisplayHandle, HasWindowHandle};
use tickwell_core::RealInstant;

/// A stamp that is older than this is taken to be from another clock, as a remote server's is.
#[cfg(any(target_os = "linux", all(feature = "window", any(target_os = "macos", windows))))]
pub(crate) const MAX_AGE_MS: u32 = 10_000;

/// A key or a mouse's button going down or up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ButtonChange {
    /// Of a key. A repeat is no change.
    Key {
        /// The kernel's number for it, which winit calls its scancode.
        code: u32,
        /// Whether it went down.
        is_down: bool,
    },
    /// Of any button of the mouse. X11 tells of one before the desktop has mapped it.
    Mouse {
        /// Whether it went down.
        is_down: bool,
    },
}

/// Finds the system's times for the presses and releases of a window that someone else owns.
///
/// It listens to the X server or the Wayland compositor itself, and matches what it hears with the
/// changes that you name, in their order. On other systems it finds none.
pub struct Timestamps(Option<Box<dyn Listener>>);

trait Listener: Send + Sync {
    fn made_at(&mut self, change: ButtonChange, now: RealInstant) -> Option<RealInstant>;

    fn end_batch(&mut self);

    fn set_focused(&mut self, _is_focused: bool) {}
}

impl Timestamps {
    /// Listens to a window. `display` is kept, so that the connection stays open.
    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn new(
        display: impl HasDisplayHandle + Send + Sync + 'static,
        window: &impl HasWindowHandle,
    ) -> Self {
        #[cfg(target_os = "linux")]
        return Self(x11::open(window).or_else(|| wayland::open(display)));
        #[cfg(not(target_os = "linux"))]
        Self(None)
    }

    /// When a change was made that the window tells of `now`, on the [`SystemClock`](crate::SystemClock).
    pub fn made_at(&mut self, change: ButtonChange, now: RealInstant) -> Option<RealInstant> {
        self.0.as_mut()?.made_at(change, now)
    }

    /// Call this after each batch of the window's events, so that what it has left out is forgotten.
    pub fn end_batch(&mut self) {
        self.0.iter_mut().for_each(|listener| listener.end_batch());
    }

    /// Call this when the window gains or loses the focus. Clicks are heard only while it has that.
    pub fn set_focused(&mut self, is_focused: bool) {
        self.0.iter_mut().for_each(|listener| listener.set_focused(is_focused));
    }
}
