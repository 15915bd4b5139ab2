//! Follows winit's life cycle: opens the window, hands it its events, and ends the game.

use std::panic::{self, AssertUnwindSafe};

use tickwell_core::{Draw, Game, Report};
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::game_windows::{GameWindows, Unopened};
use crate::host::warn;
use crate::os::desktop::connection::{self, Application};
use crate::{Error, Renderer, Result, Stopped};

pub(super) struct App<G, R> {
    /// At any moment the game is in only one of the next three fields.
    unopened: Option<Unopened<G, R>>,
    open: Option<GameWindows<G, R>>,
    ended: Option<Result<(G, Report), Stopped<G>>>,
    error: Option<Error>,
}

impl<G: Game + Draw<R::Target>, R: Renderer> App<G, R> {
    pub fn new(unopened: Unopened<G, R>) -> Self {
        Self { unopened: Some(unopened), open: None, ended: None, error: None }
    }

    /// The result of the run, given what the event loop returned in `ran`. An error of the event
    /// loop is given before any other, because a lost display also makes the renderer fail.
    pub fn outcome(self, ran: Result<()>) -> Result<(G, Report), Stopped<G>> {
        let never_opened =
            |it: Unopened<G, R>| Err(Error::Window("it never opened".into()).with(it.game));
        let ended = self.ended.or(self.open.map(GameWindows::finish));
        let error = ran.err().or(self.error);
        let ended = ended.or(self.unopened.map(never_opened)).expect("the game is somewhere");
        match error {
            Some(error) => Err(stopped_by(error, ended)),
            None => ended,
        }
    }

    /// Acts on the open window, and ends the loop, and any modal one, if that fails or panics.
    fn with_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        act: impl FnOnce(&mut GameWindows<G, R>) -> Result<()>,
    ) {
        let is_lost = connection::is_lost();
        if let (None, Some(open), false) = (&self.error, &mut self.open, is_lost) {
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| act(open)));
            if !matches!(outcome, Ok(Ok(()))) {
                open.cancel_modal_loops();
            }
            self.error = outcome.unwrap_or_else(|panic| panic::resume_unwind(panic)).err();
        }
        if self.error.is_some() || self.ended.is_some() || is_lost {
            // On Windows, winit waits once more before it looks whether to exit.
            event_loop.set_control_flow(ControlFlow::Poll);
            event_loop.exit();
        }
    }
}

/// Gives `error` as the reason why the game has `ended`, and prints the error that this displaces.
fn stopped_by<G>(error: Error, ended: Result<(G, Report), Stopped<G>>) -> Stopped<G> {
    let game = match ended {
        Ok((game, _)) => game,
        Err(Stopped { error: displaced, game }) => {
            // A second error of the window's is an echo. But a save or a recording may have failed.
            if !is_of_window(&displaced) {
                warn(displaced);
            }
            game
        }
    };
    error.with(game)
}

fn is_of_window(error: &Error) -> bool {
    matches!(error, Error::Window(_) | Error::Renderer(_))
}

impl<G: Game + Draw<R::Target>, R: Renderer> Application<()> for App<G, R> {
    fn abandon_windows(&mut self, cause: Error) -> bool {
        if let Some(open) = self.open.take() {
            // Xlib may never return, so what must be printed is printed now.
            self.ended = Some(Err(stopped_by(cause, open.finish_without_closing())));
        }
        true
    }

    fn has_window_failed(&self) -> bool {
        let at_end = self.ended.as_ref().and_then(|it| it.as_ref().err()).map(|it| &it.error);
        self.error.as_ref().or(at_end).is_some_and(is_of_window)
    }
}

impl<G: Game + Draw<R::Target>, R: Renderer> ApplicationHandler for App<G, R> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        match self.unopened.take().map(|unopened| GameWindows::open(unopened, event_loop)) {
            Some(Ok(open)) => self.open = Some(open),
            Some(Err(stopped)) => self.ended = Some(Err(stopped)),
            None => {}
        }
        self.with_window(event_loop, |open| open.set_suspended(false));
    }

    fn suspended(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |open| open.set_suspended(true));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, id: WindowId, event: WindowEvent) {
        self.with_window(event_loop, |open| open.window_event(id, &event));
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        if let Some(open) = &mut self.open {
            open.device_event(&event);
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, (): ()) {
        // Windows ends the process without letting the event loop return.
        if self.open.as_ref().is_some_and(GameWindows::is_session_ending) {
            self.exiting(event_loop);
        }
        self.with_window(event_loop, |open| open.run_if_modal(event_loop));
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |open| open.run_and_wait(event_loop));
    }

    /// On macOS, quitting from the menu never returns from the event loop, so the game ends here.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        if let Some(open) = self.open.take() {
            self.ended = Some(open.finish());
        }
    }
}
