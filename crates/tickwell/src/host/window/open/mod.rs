//! An open window with a game in it: its frames, its size, and whether it can be seen.

mod drawing;
mod fullscreen;
mod turns;

use std::time::{Duration, Instant};

use tickwell_core::{Clock, Command, Draw, Event, Failure, Game, RealInstant, Viewport};
use winit::dpi::PhysicalSize;
use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoopProxy};
use winit::window::WindowAttributes;

use self::fullscreen::Fullscreen;
use self::turns::Turns;
use super::devices::{Devices, can_be_taken};
use super::monitor::Monitor;
use super::{Renderer, Surface};
use crate::host::{Next, Runner, Setup};
use crate::os::desktop;
use crate::os::modal::ModalLoops;
use crate::{Error, Result};

/// winit tells nothing on X11 of being minimised or left on another workspace, so a running window
/// without focus asks this often.
const ASK_IF_MINIMISED: Duration = Duration::from_millis(250);

/// All that is needed to open a window, which winit allows only once its loop is running.
pub(super) struct Plan<G, R> {
    pub attributes: WindowAttributes,
    pub setup: Setup,
    pub game: G,
    pub make: Box<dyn FnOnce(Surface) -> Result<R, Failure>>,
    pub proxy: EventLoopProxy<()>,
}

/// The reasons for which a window may be out of sight.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Hidden {
    covered: bool,
    minimised: bool,
    /// This is how Windows reports a minimised window.
    no_area: bool,
    suspended: bool,
    /// This is how Wayland tells of any of the others.
    withheld: bool,
}

pub(super) struct Open<G, R> {
    runner: Runner<G>,
    renderer: R,
    monitor: Monitor,
    surface: Surface,
    devices: Devices,
    pub modal: ModalLoops,
    viewport: Option<Viewport>,
    hidden: Hidden,
    sight: desktop::WindowQueries,
    fullscreen: Fullscreen,
    takes_turns: bool,
    turns: Turns,
    /// When to ask next whether it is minimised. Never, while it has focus.
    ask_at: Option<RealInstant>,
}

impl<G: Game + Draw<R::Target>, R: Renderer> Open<G, R> {
    pub fn new(plan: Plan<G, R>, event_loop: &ActiveEventLoop) -> Result<Self> {
        let Plan { attributes, setup, game, make, proxy } = plan;
        let window = event_loop.create_window(attributes).map_err(|e| Error::Window(e.into()))?;
        let wake = move || proxy.send_event(()).unwrap_or(());
        let surface = Surface::new(window, wake.clone());
        let renderer = make(surface.clone()).map_err(Error::Renderer)?;
        let modal = ModalLoops::watch(&surface.window, wake.clone()).map_err(Error::System)?;
        let mut runner = Runner::start(game, setup, wake)?;
        runner.use_gamepads();
        let quirks = desktop::quirks(event_loop);
        let mut devices = Devices::new(surface.window.clone(), quirks);
        devices.read_layout(&mut |event| runner.game.event(event));
        Ok(Self {
            renderer,
            runner,
            monitor: Monitor::new(surface.clone()),
            surface,
            devices,
            modal,
            viewport: None,
            hidden: Hidden::default(),
            sight: desktop::WindowQueries::default(),
            fullscreen: Fullscreen::default(),
            takes_turns: quirks.has_frame_callbacks,
            turns: Turns::default(),
            ask_at: None,
        })
    }

    pub fn set_suspended(&mut self, suspended: bool) -> Result<()> {
        match (self.hidden.suspended, suspended) {
            (false, true) => self.renderer.suspend(),
            (true, false) => self.renderer.resume().map_err(Error::Renderer)?,
            _ => {}
        }
        self.hide(Hidden { suspended, ..self.hidden });
        if suspended { Ok(()) } else { self.measure(self.surface.window.inner_size()) }
    }

    pub fn window_event(&mut self, event: &WindowEvent) -> Result<()> {
        let (now, game) = (self.runner.clock.now(), &mut self.runner.game);
        #[cfg(feature = "winit-0-30")]
        let is_taken = self.renderer.winit_0_30_event(event);
        #[cfg(not(feature = "winit-0-30"))]
        let is_taken = false;
        // The devices hear of what is taken too, or they would lose track of what is down.
        self.devices.window_event(event, now, |place| self.renderer.locate(place), &mut |event| {
            if !(is_taken && can_be_taken(&event)) {
                game.event_at(now, event);
            }
        });
        match *event {
            WindowEvent::Resized(size) => {
                self.fullscreen.resized(now);
                self.measure(size)?;
            }
            WindowEvent::ScaleFactorChanged { scale_factor, ref inner_size_writer } => {
                let size = self.surface.window.inner_size();
                // X11 tells of a new DPI again at the window's next move, and would grow it twice.
                if !self.surface.set_scale(scale_factor as f32) {
                    inner_size_writer.clone().request_inner_size(size).unwrap_or(());
                }
                self.measure(size)?;
            }
            WindowEvent::Moved(_) => self.monitor.find(&mut self.runner.game),
            WindowEvent::Occluded(covered) => {
                self.hide(Hidden {
                    covered,
                    minimised: self.hidden.minimised && covered,
                    ..self.hidden
                });
            }
            WindowEvent::Focused(focused) => {
                self.ask_at = (!focused).then_some(now);
                self.hide(Hidden { minimised: self.hidden.minimised && !focused, ..self.hidden });
            }
            WindowEvent::RedrawRequested => self.redraw_requested()?,
            WindowEvent::Destroyed => {
                self.hide(Hidden { no_area: true, ..self.hidden });
                self.runner.game.command(Command::Exit);
            }
            _ => {}
        }
        // No wait follows an event inside a modal loop, and a resting game must still hear of it.
        self.modal.wake_within(Duration::ZERO);
        Ok(())
    }

    pub fn device_event(&mut self, event: &DeviceEvent) {
        self.devices.device_event(event, &mut |event| self.runner.game.event(event));
    }

    /// Runs a frame if one is about due, and tells winit how long to wait.
    pub fn run_and_wait(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.modal.all_ended();
        match self.run()? {
            Next::Frame(_) | Next::Poll => event_loop.set_control_flow(ControlFlow::Poll),
            Next::WaitUntil(moment) => {
                let now = self.runner.clock.now();
                if let Some(nap) = self.devices.flood.nap(now) {
                    std::thread::sleep(nap.min(moment - now));
                }
                let left = moment - self.runner.clock.now();
                event_loop.set_control_flow(ControlFlow::WaitUntil(Instant::now() + left));
            }
            Next::Wait => event_loop.set_control_flow(ControlFlow::Wait),
            Next::Exit => self.exit(event_loop),
        }
        Ok(())
    }

    /// Does the same inside a loop of the system's, where winit does not get to wait.
    pub fn run_if_modal(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        if self.modal.is_inside() {
            match self.run()? {
                Next::Frame(_) | Next::Poll => self.modal.wake_within(Duration::ZERO),
                Next::WaitUntil(moment) => self.modal.wake_within(moment - self.runner.clock.now()),
                Next::Wait => {}
                Next::Exit => self.exit(event_loop),
            }
        }
        Ok(())
    }

    fn exit(&self, event_loop: &ActiveEventLoop) {
        self.modal.cancel();
        event_loop.exit();
    }

    pub fn finish(self) -> Result<()> {
        self.runner.finish().map(drop)
    }

    fn run(&mut self) -> Result<Next> {
        self.devices.flush(&mut |event| self.runner.game.event(event));
        self.look_at_window();
        let mut next = self.runner.poll();
        if let Next::Frame(deadline) = next {
            self.runner.approach(deadline);
            let (refresh, now) = (self.monitor.period(), self.runner.clock.now());
            if let Some(until) = self.turns.hold(deadline, refresh, now) {
                return Ok(Next::WaitUntil(until));
            }
            self.frame()?;
            self.grant_wishes();
            self.ask_if_minimised();
            next = self.runner.poll();
        }
        let moments = [self.redraw_if_asked(), self.fullscreen.look_at(), self.turns.overdue_at()];
        let look_at = moments.into_iter().flatten().min();
        Ok(match (next, look_at) {
            (Next::Wait, Some(moment)) => Next::WaitUntil(moment),
            (Next::WaitUntil(wake), Some(moment)) => Next::WaitUntil(wake.min(moment)),
            _ => next,
        })
    }

    /// Finds out what no event tells.
    fn look_at_window(&mut self) {
        let now = self.runner.clock.now();
        if self.turns.overdue_at().is_some_and(|due| now >= due) {
            self.turns.give_up();
            self.note_withholding();
        }
        if self.fullscreen.look_at().is_some_and(|due| now >= due) {
            let real = self.sight.is_fullscreen(&self.surface.window);
            if self.fullscreen.saw(real, now) {
                self.runner.game.event(Event::Fullscreen(real));
            }
        }
    }

    fn grant_wishes(&mut self) {
        self.devices.grant(&mut self.runner.game, |place| self.renderer.locate(place));
        let wish = self.runner.game.wishes().fullscreen;
        if self.fullscreen.must_ask(wish, self.runner.clock.now()) {
            self.sight.set_fullscreen(&self.surface.window, wish);
        }
    }

    fn measure(&mut self, size: PhysicalSize<u32>) -> Result<()> {
        let viewport =
            Viewport { width: size.width, height: size.height, scale: self.surface.scale() };
        let no_area = viewport.width == 0 || viewport.height == 0;
        self.hide(Hidden { no_area, ..self.hidden });
        if !no_area && self.viewport.replace(viewport) != Some(viewport) {
            self.renderer.resize(viewport).map_err(Error::Renderer)?;
            self.runner.game.event(Event::Resized(viewport));
            self.turns.outdate();
            self.surface.window.request_redraw();
            self.monitor.find(&mut self.runner.game);
        }
        Ok(())
    }

    fn ask_if_minimised(&mut self) {
        let now = self.runner.clock.now();
        if self.ask_at.is_some_and(|due| now >= due) {
            self.ask_at = Some(now + ASK_IF_MINIMISED);
            let minimised = self.sight.is_put_away(&self.surface.window);
            self.hide(Hidden { minimised, ..self.hidden });
        }
    }

    fn is_seen(&self) -> bool {
        self.hidden == Hidden::default()
    }

    fn hide(&mut self, hidden: Hidden) {
        self.hidden = hidden;
        self.runner.game.event(Event::Visible(self.is_seen()));
    }
}
