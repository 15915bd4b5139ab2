//! The event loop of systems where a program cannot lose its connection to the display.

use winit::event_loop::EventLoop;

use super::application::Application;
use crate::{Error, Result};

pub fn run<T>(
    event_loop: EventLoop<T>,
    mut app: &mut dyn Application<T>,
    _wake: impl Fn() + Send + Sync + 'static,
) -> Result<()> {
    event_loop.run_app(&mut app).map_err(|error| Error::Window(error.into()))
}

pub fn is_lost() -> bool {
    false
}
