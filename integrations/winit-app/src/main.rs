//! Tickwell inside an application that owns its winit loop, its window and its drawing.
//!
//! The arrows move the square, Space and the wheel are counted, P pauses and Esc quits.

mod game;
mod renderer;

use std::sync::Arc;

use tickwell::Failure;
use tickwell::host::{Runner, Setup};
use tickwell::winit_0_30::{Adapter, run_app};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use crate::game::Tally;
use crate::renderer::Renderer;

struct App {
    runner: Runner<Tally>,
    open: Option<(Adapter, Renderer)>,
    failure: Option<Failure>,
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result<(), Failure> {
        let attributes = Window::default_attributes().with_title("A winit application");
        let window = Arc::new(event_loop.create_window(attributes)?);
        let adapter = Adapter::new(event_loop, window.clone(), &mut self.runner.game);
        self.open = Some((adapter, Renderer::new(window).map_err(|error| error.to_string())?));
        Ok(())
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.open.is_none()
            && let Err(failure) = self.open(event_loop)
        {
            self.failure = Some(failure);
            event_loop.exit();
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some((adapter, renderer)) = &mut self.open else { return };
        adapter.window_event(&event, &mut self.runner.game);
        if event == WindowEvent::RedrawRequested {
            self.runner.game.redraw(|tally, frame| renderer.show(tally, frame));
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let Some((adapter, _)) = &mut self.open else { return };
        adapter.device_event(&event, &mut self.runner.game);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some((adapter, renderer)) = &mut self.open else { return };
        adapter.about_to_wait(event_loop, &mut self.runner, |_, _| renderer.request_redraw());
    }
}

fn main() -> Result<(), Failure> {
    let event_loop = EventLoop::new().map_err(|error| format!("cannot open a window: {error}"))?;
    let proxy = event_loop.create_proxy();
    let wake = move || proxy.send_event(()).unwrap_or(());
    let runner = Runner::start(Tally::default(), Setup::default(), wake)?;
    let mut app = App { runner, open: None, failure: None };
    let ran = run_app(event_loop, &mut app);
    let (tally, _report) = app.runner.finish()?;
    println!("taps: {}, notches: {}, held: {}", tally.taps, tally.notches, tally.held);
    ran?;
    app.failure.map_or(Ok(()), Err)
}
