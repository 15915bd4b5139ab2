//! What the event loop needs of the code that it runs.

use winit::application::ApplicationHandler;

use crate::Error;

pub trait Application<T: 'static>: ApplicationHandler<T> {
    /// Ends the game, and neither uses nor closes its windows. It is called from within Xlib, and says
    /// whether it could.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    fn abandon_windows(&mut self, cause: Error) -> bool;

    /// Whether a window or its renderer has failed, as the loss of the display would make it.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    fn has_window_failed(&self) -> bool;
}

/// A user's application ends its game itself, once the event loop has returned, and keeps its own errors.
#[cfg(feature = "winit-0-30")]
impl<T: 'static, A: ApplicationHandler<T>> Application<T> for &mut A {
    fn abandon_windows(&mut self, _: Error) -> bool {
        false
    }

    fn has_window_failed(&self) -> bool {
        false
    }
}
