//! The event loop of X11 and Wayland, whose servers can go away.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};

use winit::error::EventLoopError;
use winit::event_loop::EventLoop;
use winit::platform::run_on_demand::EventLoopExtRunOnDemand;

use super::application::Application;
use super::shared_application::SharedApplication;
use super::xlib_errors::{self, lost_display};
use crate::os::wayland::is_compositor_lost;
use crate::{Error, Result};

pub fn run<T>(
    mut event_loop: EventLoop<T>,
    app: &mut dyn Application<T>,
    wake: impl Fn() + Send + Sync + 'static,
) -> Result<()> {
    let app = RefCell::new(app);
    // If the application is busy, it learns of the loss when the call that met it returns.
    let end_game = || app.try_borrow_mut().is_ok_and(|mut app| app.abandon_windows(lost_display()));
    xlib_errors::watch(&event_loop, wake);
    let ran = xlib_errors::with_game_ender(&end_game, || {
        let mut shared = SharedApplication { app: &app };
        // winit unwraps many of the server's replies, so the loss often makes it panic.
        panic::catch_unwind(AssertUnwindSafe(|| event_loop.run_app_on_demand(&mut shared)))
    });
    if xlib_errors::check_if_lost() {
        // Dropping it would close the input method, and wait for an answer that cannot come.
        std::mem::forget(event_loop);
        return Err(lost_display());
    }
    // A renderer can meet the loss of a compositor before winit does, and then fails or panics.
    // As on X11, any panic that comes together with the loss is put down to it.
    if (ran.is_err() || app.borrow().has_window_failed()) && is_compositor_lost(&event_loop) {
        return Err(lost_display());
    }
    ran.unwrap_or_else(|panic| panic::resume_unwind(panic)).map_err(|error| match error {
        // This is how winit ends when it cannot reach the Wayland compositor.
        EventLoopError::ExitFailure(_) => lost_display(),
        error => Error::Window(error.into()),
    })
}
