//! One of a game's windows, with its renderer and its devices.

use std::time::Duration;

use tickwell_core::host::Loop;
use tickwell_core::{Draw, Event, Failure, Game, Viewport, WindowId};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoopProxy};
use winit::window::WindowAttributes;

use super::devices::can_be_taken;
use super::surface::Surface;
use super::winit_window::{WinitWindow, pass_on};
use crate::host::window_policy::WindowGroup;
use crate::host::{Presenter, WindowPolicy};
use crate::os::desktop::{self, RawMotion};
use crate::os::modal::ModalLoops;
use crate::{Error, Renderer, Result};

/// All that is needed to open windows, which winit allows only once its loop is running.
pub(super) struct Opener<R> {
    pub plans: Vec<(WindowId, WindowAttributes)>,
    pub make: Box<dyn FnMut(Surface) -> Result<R, Failure>>,
    pub proxy: EventLoopProxy<()>,
}

impl<R: Renderer> Opener<R> {
    pub fn waker(&self) -> impl Fn() + Send + 'static {
        let proxy = self.proxy.clone();
        move || proxy.send_event(()).unwrap_or(())
    }

    /// Opens the window of one of the plans.
    pub fn open(&mut self, plan: usize, event_loop: &ActiveEventLoop) -> Result<OpenWindow<R>> {
        let (id, attributes) = self.plans[plan].clone();
        let window = event_loop.create_window(attributes).map_err(|e| Error::Window(e.into()))?;
        let surface = Surface::new(id, window, self.waker());
        let renderer = (self.make)(surface.clone()).map_err(Error::Renderer)?;
        let modal = ModalLoops::watch(&surface.window, self.waker()).map_err(Error::System)?;
        let quirks = desktop::quirks(event_loop);
        let policy = WindowPolicy::for_desktop(surface.redraws.clone(), quirks.has_frame_callbacks);
        Ok(OpenWindow {
            presenter: Presenter::new(renderer).told_when_to_draw(quirks.has_frame_callbacks),
            raw_motion: RawMotion::new(&surface.window),
            window: WinitWindow::new(surface.window.clone(), quirks, policy),
            surface,
            modal,
        })
    }
}

/// Where the events of one window go: through the group, to the loop.
pub(super) fn outlet<'a, G: Game>(
    window: WindowId,
    game: &'a mut Loop<G>,
    group: &'a mut WindowGroup,
) -> impl FnMut(Event) {
    move |event| group.pass(window, event, game.now(), &mut |event| game.event(event))
}

pub(super) struct OpenWindow<R> {
    pub presenter: Presenter<R>,
    pub surface: Surface,
    pub window: WinitWindow,
    pub raw_motion: RawMotion,
    pub modal: ModalLoops,
}

impl<R: Renderer> OpenWindow<R> {
    pub fn id(&self) -> WindowId {
        self.surface.window_id()
    }

    /// Says whether the window turns out to have a new size.
    pub fn set_suspended(&mut self, suspended: bool, mut emit: impl FnMut(Event)) -> Result<bool> {
        let is_change = self.window.policy.set_suspended(suspended, &mut emit);
        match (is_change, suspended) {
            (true, true) => self.presenter.renderer_mut().suspend(),
            (true, false) => self.presenter.renderer_mut().resume().map_err(Error::Renderer)?,
            (false, _) => {}
        }
        let resized = if suspended { None } else { self.window.measure(&mut emit) };
        self.resize(resized)
    }

    /// Passes an event on, and says whether it has given the window a new size.
    pub fn event<G: Game>(
        &mut self,
        event: &WindowEvent,
        game: &mut Loop<G>,
        group: &mut WindowGroup,
    ) -> Result<bool> {
        let (id, now) = (self.id(), game.now());
        let made_at = self.window.devices.made_at(event, now);
        #[cfg(feature = "winit-0-30")]
        let is_taken = self.presenter.renderer_mut().winit_0_30_event(event);
        #[cfg(not(feature = "winit-0-30"))]
        let is_taken = false;
        // The devices also get the events that the renderer takes, or they would lose track of what
        // is down.
        let locate = |place| self.presenter.renderer().locate(place);
        let mut taken = None;
        let resized = self.window.event(event, now, &locate, &mut |event| {
            if is_taken && can_be_taken(&event) {
                taken = Some(event);
            } else {
                group.pass(id, event, now, &mut |event| pass_on(game, made_at, event));
            }
        });
        taken.iter().for_each(|event| self.window.devices.note_taken(event));
        match *event {
            // X11 tells of a new DPI again at the window's next move, and would grow it twice.
            WindowEvent::ScaleFactorChanged { scale_factor, ref inner_size_writer }
                if !self.surface.set_scale(scale_factor as f32) =>
            {
                let size = self.surface.window.inner_size();
                inner_size_writer.clone().request_inner_size(size).unwrap_or(());
            }
            WindowEvent::Focused(focused) => self.raw_motion.set_focused(focused),
            _ => {}
        }
        self.resize(resized)
    }

    /// Ends a batch of events, and does what is due. `refresh` is the display's period.
    pub fn flush<G: Game>(
        &mut self,
        refresh: Duration,
        game: &mut Loop<G>,
        group: &mut WindowGroup,
    ) {
        let id = self.id();
        let WinitWindow { policy, system, devices, .. } = &mut self.window;
        devices
            .flush(|place| self.presenter.renderer().locate(place), &mut outlet(id, game, group));
        let (next_frame, now) = (game.next_frame(), game.now());
        policy.handle_deadlines(next_frame, refresh, now, system, outlet(id, game, group));
    }

    /// Shows the latest frame, outside the frame itself.
    pub fn redraw<G: Game + Draw<R::Target>>(
        &mut self,
        game: &mut Loop<G>,
        before_present: &mut dyn FnMut(),
    ) -> Result<()> {
        let id = self.id();
        let WinitWindow { policy, system, .. } = &mut self.window;
        policy.begin_picture(game.now());
        if self.presenter.redraw_with(game, id, before_present).map_err(Error::Renderer)? {
            policy.presented(game.now(), system);
        }
        Ok(())
    }

    /// Does what the game has asked for, after a frame. The mouse mode, the clipboard and fullscreen
    /// are the main window's.
    pub fn grant_wishes<G: Game>(&mut self, game: &mut Loop<G>, group: &mut WindowGroup) {
        let id = self.id();
        let WinitWindow { policy, system, devices, .. } = &mut self.window;
        let locate = |place| self.presenter.renderer().locate(place);
        if self.surface.is_lent() {
            devices.share_input_method();
        }
        // Raw motion is turned on before the grab. During a grab X11 sends each motion twice, and the
        // filter for duplicates relies on getting both.
        self.raw_motion.want(id == WindowId::MAIN && devices.needs_raw_motion(game.wishes().mouse));
        if id == WindowId::MAIN {
            devices.grant(game, locate, |game, event| outlet(id, game, group)(event));
            policy.wish_fullscreen(game.wishes().fullscreen, game.now(), system);
        } else {
            devices.grant_text_entry(game.wishes(), locate);
        }
        policy.check_minimised(game.now(), system, outlet(id, game, group));
    }

    fn resize(&mut self, viewport: Option<Viewport>) -> Result<bool> {
        let Some(viewport) = viewport else { return Ok(false) };
        self.presenter.renderer_mut().resize(viewport).map_err(Error::Renderer)?;
        self.surface.window.request_redraw();
        Ok(true)
    }
}
