//! An open window with a game in it: passes its events on, runs its frames, and plans its waits.

use std::time::{Duration, Instant};

use tickwell_core::{Command, Draw, Failure, Game, Viewport};
use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::WindowAttributes;

use super::devices::can_be_taken;
use super::monitor::Monitor;
use super::surface::Surface;
use super::winit_window::{WinitWindow, pass_on};
use crate::host::{Next, Presenter, Runner, Setup, WindowPolicy};
use crate::os::desktop::{self, RawMotion};
use crate::os::modal::ModalLoops;
use crate::{Error, Renderer, Result};

/// All that is needed to open a window, which winit allows only once its loop is running.
pub(super) struct Unopened<G, R> {
    pub attributes: WindowAttributes,
    pub setup: Setup,
    pub game: G,
    pub make: Box<dyn FnOnce(Surface) -> Result<R, Failure>>,
    pub proxy: EventLoopProxy<()>,
}

pub(super) struct GameWindow<G, R> {
    runner: Runner<G>,
    presenter: Presenter<R>,
    monitor: Monitor,
    surface: Surface,
    window: WinitWindow,
    raw_motion: RawMotion,
    is_frame_held: bool,
    pub modal: ModalLoops,
}

impl<G: Game + Draw<R::Target>, R: Renderer> GameWindow<G, R> {
    pub fn open(unopened: Unopened<G, R>, event_loop: &ActiveEventLoop) -> Result<Self> {
        let Unopened { attributes, setup, game, make, proxy } = unopened;
        let window = event_loop.create_window(attributes).map_err(|e| Error::Window(e.into()))?;
        let wake = move || proxy.send_event(()).unwrap_or(());
        let surface = Surface::new(window, wake.clone());
        let renderer = make(surface.clone()).map_err(Error::Renderer)?;
        let modal = ModalLoops::watch(&surface.window, wake.clone()).map_err(Error::System)?;
        let mut runner = Runner::start(game, setup, wake)?;
        runner.use_gamepads();
        let quirks = desktop::quirks(event_loop);
        let policy = WindowPolicy::for_desktop(surface.redraws.clone(), quirks.has_frame_callbacks);
        let mut window = WinitWindow::new(surface.window.clone(), quirks, policy);
        window.devices.read_layout(&mut |event| runner.game.event(event));
        Ok(Self {
            runner,
            presenter: Presenter::new(renderer).told_when_to_draw(quirks.has_frame_callbacks),
            monitor: Monitor::new(surface.window.clone()),
            raw_motion: RawMotion::new(&surface.window),
            is_frame_held: false,
            surface,
            window,
            modal,
        })
    }

    pub fn set_suspended(&mut self, suspended: bool) -> Result<()> {
        let mut emit = |event| self.runner.game.event(event);
        let is_change = self.window.policy.set_suspended(suspended, &mut emit);
        match (is_change, suspended) {
            (true, true) => self.presenter.renderer_mut().suspend(),
            (true, false) => self.presenter.renderer_mut().resume().map_err(Error::Renderer)?,
            (false, _) => {}
        }
        let resized = if suspended { None } else { self.window.measure(&mut emit) };
        resized.map_or(Ok(()), |viewport| self.resize(viewport))
    }

    pub fn window_event(&mut self, event: &WindowEvent) -> Result<()> {
        let now = self.runner.now();
        let made_at = self.window.devices.made_at(event, now);
        #[cfg(feature = "winit-0-30")]
        let is_taken = self.presenter.renderer_mut().winit_0_30_event(event);
        #[cfg(not(feature = "winit-0-30"))]
        let is_taken = false;
        // The devices hear of what is taken too, or they would lose track of what is down.
        let locate = |place| self.presenter.renderer().locate(place);
        let mut taken = None;
        let resized = self.window.event(event, now, &locate, &mut |event| {
            if is_taken && can_be_taken(&event) {
                taken = Some(event);
            } else {
                pass_on(&mut self.runner.game, made_at, event);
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
            WindowEvent::Moved(_) => self.monitor.find(&mut self.runner.game),
            WindowEvent::RedrawRequested => self.redraw_requested()?,
            WindowEvent::Destroyed => self.runner.game.command(Command::Exit),
            _ => {}
        }
        // No wait follows an event inside a modal loop, and a resting game must still hear of it.
        self.modal.wake_within(Duration::ZERO);
        resized.map_or(Ok(()), |viewport| self.resize(viewport))
    }

    pub fn device_event(&mut self, event: &DeviceEvent) {
        self.window.devices.device_event(event, &mut |event| self.runner.game.event(event));
    }

    /// Runs a frame if one is about due, and tells winit how long to wait.
    pub fn run_and_wait(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.modal.note_all_ended();
        match self.run()? {
            Next::Frame(_) | Next::Poll => event_loop.set_control_flow(ControlFlow::Poll),
            Next::WaitUntil(moment) => {
                let now = self.runner.now();
                let longest = self.monitor.period().min(self.runner.game.tick_rate().period());
                // A frame that waits for the compositor must hear from that at once.
                if !self.is_frame_held
                    && let Some(delay) =
                        self.window.devices.batching_delay(now, moment - now, longest)
                {
                    std::thread::sleep(delay);
                }
                let left = moment - self.runner.now();
                event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + left));
            }
            Next::Wait => {
                self.monitor.rest();
                event_loop.set_control_flow(ControlFlow::Wait);
            }
            Next::Exit => self.exit(event_loop),
        }
        Ok(())
    }

    /// Does the same inside a loop of the system's, where winit does not get to wait.
    pub fn run_if_modal(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.modal.is_inside() {
            match self.run()? {
                Next::Frame(_) | Next::Poll => self.modal.wake_within(Duration::ZERO),
                Next::WaitUntil(moment) => self.modal.wake_within(moment - self.runner.now()),
                Next::Wait => {}
                Next::Exit => self.exit(event_loop),
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<()> {
        self.runner.finish().map(drop)
    }

    fn exit(&self, event_loop: &ActiveEventLoop) {
        self.modal.cancel();
        event_loop.exit();
    }

    fn run(&mut self) -> Result<Next> {
        let WinitWindow { policy, system, devices, .. } = &mut self.window;
        let game = &mut self.runner.game;
        let refresh = self.monitor.period();
        devices
            .flush(|place| self.presenter.renderer().locate(place), &mut |event| game.event(event));
        policy
            .handle_deadlines(game.next_frame(), refresh, game.now(), system, |it| game.event(it));
        let mut next = self.runner.poll();
        self.is_frame_held = false;
        if let Next::Frame(deadline) = next {
            self.runner.approach(deadline);
            if let Some(until) = policy.hold_frame(deadline, refresh, self.runner.now()) {
                self.is_frame_held = true;
                return Ok(Next::WaitUntil(until));
            }
            self.frame()?;
            self.grant_wishes();
            next = self.runner.poll();
        }
        let game = &self.runner.game;
        self.window.devices.keep_screen_on(game, self.window.policy.is_visible());
        Ok(match (next, self.window.policy.next_deadline(game.next_frame(), refresh, game.now())) {
            (Next::Wait, Some(moment)) => Next::WaitUntil(moment),
            (Next::WaitUntil(wake), Some(moment)) => Next::WaitUntil(wake.min(moment)),
            _ => next,
        })
    }

    fn frame(&mut self) -> Result<()> {
        let WinitWindow { policy, system, .. } = &mut self.window;
        let game = &mut self.runner.game;
        if !policy.may_draw() {
            game.frame(|_, _| {});
            policy.invalidate_picture();
            if policy.is_visible() {
                self.monitor.pass_on_vblank(game);
            }
            return Ok(());
        }
        policy.begin_picture(game.now());
        let drawn = self.presenter.frame_with(game, &mut || self.monitor.before_present()).1;
        self.monitor.pass_on_vblank(game);
        if drawn.map_err(Error::Renderer)? {
            policy.presented(game.now(), system);
        }
        Ok(())
    }

    fn redraw_requested(&mut self) -> Result<()> {
        let WinitWindow { policy, system, .. } = &mut self.window;
        let game = &mut self.runner.game;
        let now = game.now();
        if policy
            .redraw_requested(game.next_frame(), self.monitor.period(), now, |it| game.event(it))
        {
            policy.begin_picture(now);
            let drawn = self.presenter.redraw_with(game, &mut || self.monitor.before_present());
            if drawn.map_err(Error::Renderer)? {
                policy.presented(game.now(), system);
            }
        }
        Ok(())
    }

    fn grant_wishes(&mut self) {
        let WinitWindow { policy, system, devices, .. } = &mut self.window;
        let game = &mut self.runner.game;
        devices.grant(game, |place| self.presenter.renderer().locate(place));
        self.raw_motion.want(devices.wants_raw_motion());
        policy.wish_fullscreen(game.wishes().fullscreen, game.now(), system);
        policy.check_minimised(game.now(), system, |event| game.event(event));
    }

    fn resize(&mut self, viewport: Viewport) -> Result<()> {
        self.presenter.renderer_mut().resize(viewport).map_err(Error::Renderer)?;
        self.surface.window.request_redraw();
        self.monitor.find(&mut self.runner.game);
        Ok(())
    }
}
