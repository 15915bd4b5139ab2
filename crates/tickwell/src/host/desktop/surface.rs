//! The window, as a renderer sees it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use raw_window_handle::{
    DisplayHandle, HandleError, HasDisplayHandle, HasWindowHandle, WindowHandle,
};
use tickwell_core::{Clock, Viewport, WindowId};
use winit::window::Window;

use crate::host::window_policy::Redraws;

/// The window, for a renderer to be built on. wgpu, softbuffer, glutin and others take it as it is,
/// through `raw-window-handle` 0.6. The window stays open while a clone of this lives.
#[derive(Clone, Debug)]
pub struct Surface {
    id: WindowId,
    pub(super) window: Arc<Window>,
    pub(super) redraws: Arc<Redraws>,
    /// The bits of the latest event's scale. On X11, winit's own figure lags behind a new DPI.
    scale: Arc<AtomicU32>,
    /// Whether a renderer has asked for winit's own window.
    is_lent: Arc<AtomicBool>,
}

impl Surface {
    pub(super) fn new(id: WindowId, window: Window, wake: impl Fn() + Send + 'static) -> Self {
        let scale = Arc::new(AtomicU32::new((window.scale_factor() as f32).to_bits()));
        Self {
            id,
            window: Arc::new(window),
            redraws: Arc::new(Redraws::new(wake)),
            scale,
            is_lent: Arc::default(),
        }
    }

    /// Which of the game's [windows](crate::Window::also) this is. Let only the main one wait for the
    /// display, or each frame waits several times.
    pub fn window_id(&self) -> WindowId {
        self.id
    }

    /// The window's size now.
    pub fn viewport(&self) -> Viewport {
        let size = self.window.inner_size();
        Viewport { width: size.width, height: size.height, scale: self.scale() }
    }

    /// winit's own window, for a library that needs it. The mouse mode and fullscreen are the
    /// game's to ask for, and should not be set here.
    #[cfg(feature = "winit-0-30")]
    pub fn winit_0_30(&self) -> &Arc<Window> {
        self.is_lent.store(true, Ordering::Relaxed);
        &self.window
    }

    /// Asks for the next picture within `delay`, also if the loop rests. Any thread may ask.
    ///
    /// A frame that is due at most 50 ms later serves. Otherwise the last frame is drawn again, at
    /// most once a refresh, and the game notices nothing. Each picture answers all that was asked
    /// before it began, so an animation asks anew in each.
    pub fn redraw_within(&self, delay: std::time::Duration) {
        // egui says "never" with `Duration::MAX`, which no system's wait can take.
        let delay = delay.min(std::time::Duration::from_secs(24 * 60 * 60));
        self.redraws.request(crate::SystemClock::new().now() + delay);
    }

    pub(super) fn is_lent(&self) -> bool {
        self.is_lent.load(Ordering::Relaxed)
    }

    fn scale(&self) -> f32 {
        f32::from_bits(self.scale.load(Ordering::Relaxed))
    }

    /// Says whether that is a change.
    pub(super) fn set_scale(&self, scale: f32) -> bool {
        self.scale.swap(scale.to_bits(), Ordering::Relaxed) != scale.to_bits()
    }
}

impl HasWindowHandle for Surface {
    fn window_handle(&self) -> Result<WindowHandle<'_>, HandleError> {
        self.window.window_handle()
    }
}

impl HasDisplayHandle for Surface {
    fn display_handle(&self) -> Result<DisplayHandle<'_>, HandleError> {
        self.window.display_handle()
    }
}
