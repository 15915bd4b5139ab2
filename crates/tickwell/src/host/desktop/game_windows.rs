//! A game in its windows: passes their events on, runs its frames, and plans its waits.

use std::time::{Duration, Instant};

use tickwell_core::{Command, Draw, Event, Game, Report};
use winit::event::{DeviceEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};

use super::monitor::Monitor;
use super::open_window::{OpenWindow, Opener, outlet};
use super::winit_window::WinitWindow;
use crate::host::window_policy::WindowGroup;
use crate::host::{Next, Runner, Setup};
use crate::{Error, Renderer, Result, Stopped};

/// The place of the main window, among the plans and among the open windows.
const MAIN: usize = 0;

pub(super) struct Unopened<G, R> {
    pub opener: Opener<R>,
    pub setup: Setup,
    pub game: G,
}

/// Whether winit has had a turn to pass events on since the last picture.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Events {
    Taken,
    /// A picture has been drawn outside a frame. A frame that came straight after it would pass the
    /// moments of the events that were made meanwhile, and those would be late and lose their times.
    Stale,
    /// A frame has waited for that turn, and waits for no other.
    Awaited,
}

pub(super) struct GameWindows<G, R> {
    runner: Runner<G>,
    /// The main window's monitor, which sets the pace.
    monitor: Monitor,
    windows: Vec<OpenWindow<R>>,
    group: WindowGroup,
    opener: Opener<R>,
    is_frame_held: bool,
    events: Events,
}

impl<G: Game + Draw<R::Target>, R: Renderer> GameWindows<G, R> {
    pub fn open(
        unopened: Unopened<G, R>,
        event_loop: &ActiveEventLoop,
    ) -> Result<Self, Stopped<G>> {
        let Unopened { mut opener, setup, game } = unopened;
        let mut main = match opener.open(MAIN, event_loop) {
            Ok(main) => main,
            Err(error) => return Err(error.with(game)),
        };
        let mut runner = Runner::start_returning(game, setup, opener.waker())?;
        runner.use_gamepads();
        main.window.devices.read_layout(&mut |event| runner.game.event(event));
        Ok(Self {
            runner,
            monitor: Monitor::new(main.surface.window.clone()),
            windows: vec![main],
            group: WindowGroup::new(),
            opener,
            is_frame_held: false,
            events: Events::Taken,
        })
    }

    pub fn set_suspended(&mut self, suspended: bool) -> Result<()> {
        let game = &mut self.runner.game;
        for open in &mut self.windows {
            if open.set_suspended(suspended, outlet(open.id(), game, &mut self.group))? {
                self.monitor.find(game);
            }
        }
        Ok(())
    }

    pub fn window_event(&mut self, id: winit::window::WindowId, event: &WindowEvent) -> Result<()> {
        // Events still come for a window that has been closed.
        let Some(index) = self.windows.iter().position(|it| it.surface.window.id() == id) else {
            return Ok(());
        };
        let game = &mut self.runner.game;
        let is_resized = self.windows[index].event(event, game, &mut self.group)?;
        if index == MAIN && (is_resized || matches!(event, WindowEvent::Moved(_))) {
            self.monitor.find(game);
        }
        match event {
            WindowEvent::RedrawRequested => self.redraw_requested(index)?,
            WindowEvent::Destroyed if index == MAIN => game.command(Command::Exit),
            WindowEvent::Destroyed => {
                game.event(Event::WindowCloseRequested(self.windows[index].id()))
            }
            _ => {}
        }
        // A modal loop does not plan a wait after an event, so a resting game must be woken to get
        // the event.
        self.wake_modal_within(Duration::ZERO);
        Ok(())
    }

    pub fn device_event(&mut self, event: &DeviceEvent) {
        for open in &mut self.windows {
            let mut emit = outlet(open.id(), &mut self.runner.game, &mut self.group);
            open.window.devices.device_event(event, &mut emit);
        }
    }

    /// Runs a frame if one is about due, and tells winit how long to wait.
    pub fn run_and_wait(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.windows.iter().for_each(|open| open.modal.note_all_ended());
        match self.run(event_loop)? {
            Next::Frame(_) | Next::Poll => event_loop.set_control_flow(ControlFlow::Poll),
            Next::WaitUntil(moment) => {
                let now = self.runner.now();
                let longest = self.monitor.period().min(self.runner.game.tick_rate().period());
                let devices = &mut self.windows[MAIN].window.devices;
                // A frame that waits for the compositor must hear from that at once.
                if !self.is_frame_held {
                    devices.await_batch(now, moment - now, longest);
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
        if self.windows.iter().any(|open| open.modal.is_inside()) {
            match self.run(event_loop)? {
                Next::Frame(_) | Next::Poll => self.wake_modal_within(Duration::ZERO),
                Next::WaitUntil(moment) => self.wake_modal_within(moment - self.runner.now()),
                Next::Wait => {}
                Next::Exit => self.exit(event_loop),
            }
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(G, Report), Stopped<G>> {
        self.runner.finish_returning()
    }

    /// As [`finish`](Self::finish), but it leaks the windows, because the system may be using them.
    pub fn finish_without_closing(self) -> Result<(G, Report), Stopped<G>> {
        std::mem::forget((self.monitor, self.windows, self.opener));
        self.runner.finish_returning()
    }

    /// Whether the user is logging off, or the system is shutting down.
    pub fn is_session_ending(&self) -> bool {
        self.windows.iter().any(|open| open.modal.is_session_ending())
    }

    pub fn cancel_modal_loops(&self) {
        self.windows.iter().for_each(|open| open.modal.cancel());
    }

    fn wake_modal_within(&self, span: Duration) {
        self.windows.iter().for_each(|open| open.modal.wake_within(span));
    }

    fn exit(&self, event_loop: &ActiveEventLoop) {
        self.cancel_modal_loops();
        event_loop.exit();
    }

    fn run(&mut self, event_loop: &ActiveEventLoop) -> Result<Next> {
        let game = &mut self.runner.game;
        let refresh = self.monitor.period();
        self.windows.iter_mut().for_each(|open| open.flush(refresh, game, &mut self.group));
        self.group.settle(game.now(), &mut |event| game.event(event));
        let mut next = self.runner.poll();
        self.is_frame_held = false;
        if std::mem::replace(&mut self.events, Events::Taken) == Events::Stale
            && matches!(next, Next::Frame(_))
        {
            self.events = Events::Awaited;
            return Ok(Next::Poll);
        }
        if let Next::Frame(deadline) = next {
            self.runner.approach(deadline);
            let policy = &mut self.windows[MAIN].window.policy;
            if let Some(until) = policy.hold_frame(deadline, refresh, self.runner.now()) {
                self.is_frame_held = true;
                return Ok(Next::WaitUntil(until));
            }
            self.frame()?;
            self.follow_frame(event_loop)?;
            next = self.runner.poll();
        }
        let game = &self.runner.game;
        let is_visible = self.windows.iter().any(|open| open.window.policy.is_visible());
        self.windows[MAIN]
            .window
            .devices
            .keep_screen_on(game, is_visible && self.group.has_focus());
        let (next_frame, now) = (game.next_frame(), game.now());
        let deadlines =
            self.windows.iter().map(|it| it.window.policy.next_deadline(next_frame, refresh, now));
        Ok(match (next, deadlines.chain([self.group.next_deadline()]).flatten().min()) {
            (Next::Wait, Some(moment)) => Next::WaitUntil(moment),
            (Next::WaitUntil(wake), Some(moment)) => Next::WaitUntil(wake.min(moment)),
            _ => next,
        })
    }

    fn frame(&mut self) -> Result<()> {
        let OpenWindow { presenter, window, .. } = &mut self.windows[MAIN];
        let WinitWindow { policy, system, .. } = window;
        let game = &mut self.runner.game;
        if !policy.may_draw() {
            game.frame(|_, _| {});
            policy.invalidate_picture();
            if policy.is_visible() {
                self.monitor.pass_on_vblank(game, presenter.gives_vblanks());
            }
            return Ok(());
        }
        policy.begin_picture(game.now());
        let drawn = presenter.frame_with(game, &mut || self.monitor.before_present()).1;
        self.monitor.pass_on_vblank(game, presenter.gives_vblanks());
        if drawn.map_err(Error::Renderer)? {
            policy.presented(game.now(), system);
        }
        Ok(())
    }

    /// Brings the windows up to date with the frame that has just run.
    fn follow_frame(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        self.close_windows();
        for index in MAIN + 1..self.windows.len() {
            match &mut self.windows[index].window.policy {
                policy if policy.may_draw() => self.redraw(index)?,
                policy => policy.invalidate_picture(),
            }
        }
        self.open_windows(event_loop)?;
        let game = &mut self.runner.game;
        self.windows.iter_mut().for_each(|open| open.grant_wishes(game, &mut self.group));
        Ok(())
    }

    /// A window that is being dragged stays until that is over.
    fn close_windows(&mut self) {
        let game = &mut self.runner.game;
        while let Some(index) = self
            .windows
            .iter()
            .position(|it| !game.is_window_open(it.id()) && !it.modal.is_inside())
        {
            let closed = self.windows.remove(index);
            self.group.close(closed.id(), game.now(), &mut |event| game.event(event));
        }
    }

    fn open_windows(&mut self, event_loop: &ActiveEventLoop) -> Result<()> {
        let game = &mut self.runner.game;
        for plan in MAIN + 1..self.opener.plans.len() {
            let id = self.opener.plans[plan].0;
            if game.is_window_open(id) && self.windows.iter().all(|open| open.id() != id) {
                let mut open = self.opener.open(plan, event_loop)?;
                self.group.open(id, &mut |event| game.event(event));
                open.set_suspended(false, outlet(id, game, &mut self.group))?;
                self.windows.push(open);
            }
        }
        Ok(())
    }

    fn redraw_requested(&mut self, index: usize) -> Result<()> {
        let (open, game) = (&mut self.windows[index], &mut self.runner.game);
        let (next_frame, now) = (game.next_frame(), game.now());
        let emit = outlet(open.id(), game, &mut self.group);
        let is_wanted =
            open.window.policy.redraw_requested(next_frame, self.monitor.period(), now, emit);
        if !is_wanted {
            return Ok(());
        }
        if self.events == Events::Taken {
            self.events = Events::Stale;
        }
        self.redraw(index)
    }

    fn redraw(&mut self, index: usize) -> Result<()> {
        let open = &mut self.windows[index];
        let window = open.surface.window.clone();
        open.redraw(&mut self.runner.game, &mut || match index {
            MAIN => self.monitor.before_present(),
            _ => window.pre_present_notify(),
        })
    }
}
