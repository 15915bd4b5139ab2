//! Follows winit's life cycle: opens the window, hands it its events, and ends the game.

use std::panic::{self, AssertUnwindSafe};

use tickwell_core::{Draw, Game};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::game_window::{GameWindow, Unopened};
use crate::{Error, Renderer, Result};

pub(super) struct App<G, R> {
    unopened: Option<Unopened<G, R>>,
    open: Option<GameWindow<G, R>>,
    error: Option<Error>,
}

impl<G: Game + Draw<R::Target>, R: Renderer> App<G, R> {
    pub fn new(unopened: Unopened<G, R>) -> Self {
        Self { unopened: Some(unopened), open: None, error: None }
    }

    pub fn outcome(self) -> Result<()> {
        self.error.map_or(Ok(()), Err)
    }

    /// Acts on the open window, and ends the loop, and any modal one, if that fails or panics.
    fn with_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        act: impl FnOnce(&mut GameWindow<G, R>) -> Result<()>,
    ) {
        if let (None, Some(open)) = (&self.error, &mut self.open) {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| act(open)));
            if !matches!(outcome, Ok(Ok(()))) {
                open.modal.cancel();
            }
            self.error = outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)).err();
        }
        if self.error.is_some() {
            // On Windows, winit waits once more before it looks whether to exit.
            event_loop.set_control_flow(ControlFlow::Poll);
            event_loop.exit();
        }
    }
}

impl<G: Game + Draw<R::Target>, R: Renderer> ApplicationHandler for App<G, R> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.unopened.take().map(|unopened| GameWindow::open(unopened, event_loop)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(error)) => self.error = Some(error),
            None => {}
        }
        self.with_window(event_loop, |open| open.set_suspended(false));
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |open| open.set_suspended(true));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.with_window(event_loop, |open| open.window_event(&event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(open) = &mut self.open {
            open.device_event(&event);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        self.with_window(event_loop, |open| open.run_if_modal(event_loop));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |open| open.run_and_wait(event_loop));
    }

    /// On macOS, quitting from the menu never returns from the event loop, so the game ends here.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let finished = self.open.take().map(GameWindow::finish);
        self.error = self.error.take().or(finished.and_then(Result::err));
    }
}
