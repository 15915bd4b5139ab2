//! Access to winit 0.30, on a desktop.
//!
//! | you have | use |
//! |---|---|
//! | an interface such as egui, in a [`Window`](crate::Window) | [`Surface::winit_0_30`], [`Renderer::winit_0_30_event`] and [`Surface::redraw_within`] |
//! | an application with its own event loop | [`Adapter`] and [`run_app`] |
//!
//! Each name that brings a winit type with it carries winit's version, so that a later winit can
//! come beside this one.
//!
//! [`Surface::winit_0_30`]: crate::Surface::winit_0_30
//! [`Surface::redraw_within`]: crate::Surface::redraw_within
//! [`Renderer::winit_0_30_event`]: crate::Renderer::winit_0_30_event

pub use winit;
use winit::application::ApplicationHandler;
use winit::event_loop::EventLoop;

pub use crate::host::desktop::adapter::Adapter;
use crate::os::desktop::connection;

/// Runs an application as winit's own `run_app` does, but returns an error if the X server goes away.
///
/// Xlib would end the process at once. With this, [`Runner::finish`](crate::host::Runner::finish) can
/// still run the game's exit hook and complete its recording.
pub fn run_app<T>(
    event_loop: EventLoop<T>,
    mut app: &mut impl ApplicationHandler<T>,
) -> crate::Result<()> {
    connection::run(event_loop, &mut app, || {})
}
