//! What the event loop needs of the code that it runs.

use winit::application::ApplicationHandler;

pub trait Application: ApplicationHandler {
    /// Ends the game, and neither uses nor closes its windows. It is called from within Xlib.
    #[cfg_attr(not(target_os = "linux"), expect(dead_code))]
    fn abandon_windows(&mut self);
}
