//! The window on a desktop, through winit.

mod absolute_motion;
#[cfg(feature = "winit-0-30")]
pub(crate) mod adapter;
mod app;
mod buttons;
#[cfg(feature = "canvas")]
mod canvas_renderer;
mod clipboard;
mod cursor;
mod devices;
mod display_rate;
mod fast_mouse;
mod game_windows;
mod keyboard;
mod keys;
mod labels;
mod monitor;
mod mouse;
mod open_window;
mod paste;
mod relative;
mod surface;
mod winit_window;

use tickwell_core::{Draw, Failure, Game, Report, WindowId};
use winit::dpi::LogicalSize;
use winit::error::EventLoopError;
use winit::event_loop::EventLoop;

#[cfg(feature = "canvas")]
pub(super) use self::canvas_renderer::CanvasRenderer;
pub use self::surface::Surface;
use super::Setup;
use super::window_attributes::WindowAttributes;
use crate::os::desktop;
use crate::os::desktop::connection::Application;
use crate::{Error, Renderer, Result, Stopped};

/// Runs the game until it ends. The main window comes first.
pub(super) fn run<G: Game + Draw<R::Target>, R: Renderer>(
    windows: Vec<(WindowId, WindowAttributes)>,
    setup: Setup,
    game: G,
    make: Box<dyn FnMut(Surface) -> Result<R, Failure>>,
) -> Result<(G, Report), Stopped<G>> {
    let plans = windows.into_iter().map(|(id, wanted)| Ok((id, for_winit(wanted)?)));
    let plans: Result<Vec<_>> = plans.collect();
    let (plans, event_loop) = match plans.and_then(|plans| Ok((plans, new_event_loop()?))) {
        Ok(both) => both,
        Err(error) => return Err(error.with(game)),
    };
    let opener = open_window::Opener { plans, make, proxy: event_loop.create_proxy() };
    let mut app = app::App::new(game_windows::Unopened { opener, setup, game });
    let ran = run_event_loop(event_loop, &mut app);
    app.outcome(ran)
}

fn for_winit(wanted: WindowAttributes) -> Result<winit::window::WindowAttributes> {
    let [width, height] = wanted.size();
    let mut attributes = winit::window::Window::default_attributes()
        .with_title(wanted.title)
        .with_inner_size(LogicalSize::new(width, height))
        .with_resizable(wanted.resizable);
    if let Some(id) = &wanted.app_id {
        attributes = desktop::with_app_id(attributes, id);
    }
    if let Some(icon) = wanted.icon {
        let icon = winit::window::Icon::from_rgba(icon.rgba, icon.width, icon.height);
        attributes = desktop::with_icon(attributes, icon.map_err(|e| Error::Window(e.into()))?);
    }
    Ok(attributes)
}

/// These two are not generic, so that winit's loop is compiled once here, and not with each game.
#[inline(never)]
fn new_event_loop() -> Result<EventLoop<()>> {
    let mut builder = EventLoop::builder();
    desktop::prepare(&mut builder)?;
    builder.build().map_err(|error| match error {
        EventLoopError::RecreationAttempt => Error::Window(error.into()),
        _ => Error::NoDisplay(error.to_string()),
    })
}

#[inline(never)]
fn run_event_loop(event_loop: EventLoop<()>, app: &mut dyn Application<()>) -> Result<()> {
    let proxy = event_loop.create_proxy();
    desktop::connection::run(event_loop, app, move || _ = proxy.send_event(()))
}
