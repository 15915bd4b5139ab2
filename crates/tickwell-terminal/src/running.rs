//! A game in the terminal: its frames, its waits, and giving the terminal back to the shell.

use std::time::Duration;

use crossterm::event::Event as Report;
use tickwell::host::{Next, Presenter, Runner, Setup, WindowPolicy};
use tickwell::{Command, Draw, Event, Game, RealInstant, Viewport};

use crate::channel::{self, EventReceiver, EventSender, HostEvent};
use crate::display::{Display, JobState};
use crate::input::{self, Keyboard};
use crate::session::Session;
use crate::{Error, Grid, os, tty};

/// A shell's `fg` sends no signal to a job that is running, so one in the background asks this often.
const FOREGROUND_CHECK_PERIOD: Duration = Duration::from_millis(200);
/// For a serial line or a bare pseudo-terminal, which say that they have no size.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// What the builder collects, beyond what all hosts do.
#[derive(Clone, Copy)]
pub struct Config {
    pub min_size: (u16, u16),
    pub key_hold: Duration,
    pub catches_interrupts: bool,
}

pub struct Running<G> {
    presenter: Presenter<Display>,
    window: WindowPolicy,
    runner: Runner<G>,
    config: Config,
    sender: EventSender,
    events: EventReceiver,
    _signals: os::Signals,
    keyboard: Keyboard,
}

impl<G: Game + Draw<Grid>> Running<G> {
    pub fn start(game: G, setup: Setup, config: Config) -> Result<Self, Error> {
        let (sender, events) = channel::new()?;
        let waker = sender.clone();
        os::Signals::claim_hang_up();
        // With no room for this, the loop is about to wake anyway.
        let mut runner = Runner::start(game, setup, move || waker.try_send(HostEvent::Wake))?;
        runner.use_gamepads();
        // After the runner's, which notes what these signals did before anyone listened.
        let signals = os::Signals::catch(sender.clone(), config.catches_interrupts, tty::restore)?;
        Ok(Self {
            presenter: Presenter::new(Display::new()),
            window: WindowPolicy::new(),
            runner,
            config,
            sender,
            events,
            _signals: signals,
            keyboard: Keyboard::new(config.key_hold),
        })
    }

    pub fn run(mut self) -> Result<(), Error> {
        let ran = self.take_terminal().and_then(|()| self.run_frames());
        // The exit hook comes first, so that a terminal which has stalled cannot hold up a save.
        let finished = self.runner.finish();
        // The terminal is restored while the signals are still caught.
        drop(self.presenter);
        ran.and(finished.map(drop).map_err(Error::Loop))
    }

    fn run_frames(&mut self) -> Result<(), Error> {
        loop {
            let next = self.runner.poll();
            let now = self.runner.now();
            let until = match next {
                Next::Frame(deadline) => {
                    self.runner.approach(deadline);
                    self.frame()?;
                    Some(now)
                }
                Next::Poll => Some(now),
                Next::WaitUntil(moment) => Some(moment),
                Next::Wait => None,
                Next::Exit => return Ok(()),
            };
            self.wait(until)?;
        }
    }

    /// Waits for events, though not beyond `until`, and takes all that there is.
    fn wait(&mut self, until: Option<RealInstant>) -> Result<(), Error> {
        let now = self.runner.now();
        let ask_at = self.is_in_background().then(|| now + FOREGROUND_CHECK_PERIOD);
        let mut first = match [until, self.keyboard.next_release(), ask_at].iter().flatten().min() {
            Some(&moment) if moment <= now => None,
            moment => self.events.wait(moment.map(|&moment| moment - now)),
        };
        // Bounded, so that a flood of input cannot hold up the frames.
        for _ in 0..channel::CAPACITY {
            let Some(event) = first.take().or_else(|| self.events.take()) else { break };
            self.handle_event(event)?;
        }
        let game = &mut self.runner.game;
        self.keyboard.expire(game.now(), &mut |at, event| game.event_at(at, event));
        if self.is_in_background() && os::is_foreground() {
            self.take_terminal()?;
        }
        Ok(())
    }

    fn handle_event(&mut self, event: HostEvent) -> Result<(), Error> {
        match event {
            HostEvent::Input(at, report) => self.input(at, report)?,
            HostEvent::Wake => {}
            HostEvent::Resized => self.measure()?,
            HostEvent::Suspend => self.suspend()?,
            HostEvent::Reacquire => self.release_terminal(JobState::Background)?,
            HostEvent::HungUp => self.runner.game.command(Command::Exit),
        }
        Ok(())
    }

    fn input(&mut self, at: RealInstant, report: Report) -> Result<(), Error> {
        let game = &mut self.runner.game;
        let emit = &mut |at, event| game.event_at(at, event);
        self.keyboard.expire(at, emit);
        match report {
            Report::Key(key) if input::is_control(&key, 'z') && os::can_suspend() => {
                self.suspend()?
            }
            Report::Key(key) if input::is_control(&key, 'c') && self.config.catches_interrupts => {
                game.command(Command::Exit);
            }
            Report::Key(key) => self.keyboard.handle_key(at, key, emit),
            Report::Mouse(mouse) => {
                input::mouse(mouse, &self.presenter.renderer().grid, &mut |event| emit(at, event));
            }
            Report::Paste(text) => text.chars().for_each(|it| emit(at, Event::Text(it))),
            Report::FocusGained => self.window.set_focused(true, |event| emit(at, event)),
            Report::FocusLost => {
                self.keyboard.release_all(at, emit);
                self.window.set_focused(false, |event| emit(at, event));
            }
            Report::Resize(..) => self.measure()?,
        }
        Ok(())
    }

    fn frame(&mut self) -> Result<(), Error> {
        if self.window.may_draw() {
            self.presenter.frame(&mut self.runner.game).map_err(tickwell::Error::Renderer)?;
        } else {
            self.runner.game.frame(|_, _| {});
        }
        self.grant_wishes();
        Ok(())
    }

    fn grant_wishes(&mut self) {
        let game = &mut self.runner.game;
        let is_typing = game.wishes().text_entry;
        if let JobState::Foreground(session) = &mut self.presenter.renderer_mut().state
            && session.set_typing(is_typing)
        {
            self.keyboard.release_all(game.now(), &mut |at, event| game.event_at(at, event));
            self.keyboard.set_typing(is_typing);
        }
    }

    fn take_terminal(&mut self) -> Result<(), Error> {
        match Session::begin(&self.sender, self.config.catches_interrupts) {
            Ok(session) => {
                self.keyboard = Keyboard::new(self.config.key_hold);
                self.keyboard.expect_releases(session.reports_releases());
                self.presenter.renderer_mut().state = JobState::Foreground(session);
                self.grant_wishes();
                self.measure()?;
                let game = &mut self.runner.game;
                self.window.set_focused(true, |event| game.event(event));
            }
            Err(_) if os::has_hung_up() => {
                self.presenter.renderer_mut().state = JobState::Suspended;
                self.window.set_suspended(true, |event| self.runner.game.event(event));
                self.runner.game.command(Command::Exit);
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Gives the terminal back. Until it is taken again, the game is hidden and has no focus.
    fn release_terminal(&mut self, state: JobState) -> Result<(), Error> {
        let game = &mut self.runner.game;
        self.window.set_focused(false, |event| game.event(event));
        self.window.set_suspended(true, |event| game.event(event));
        self.presenter.renderer_mut().state = state;
        // This frame makes a pause take effect, so that the time away does not count as a stall.
        self.frame()
    }

    fn suspend(&mut self) -> Result<(), Error> {
        if os::can_suspend() {
            self.release_terminal(JobState::Suspended)?;
            os::suspend()?;
        }
        Ok(())
    }

    /// Asks for the terminal's size, and draws all of it again.
    fn measure(&mut self) -> Result<(), Error> {
        let display = self.presenter.renderer_mut();
        if !matches!(display.state, JobState::Foreground(_)) {
            return Ok(());
        }
        let (columns, rows) =
            os::size().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or(USUAL_SIZE);
        display.reset(columns, rows);
        let width = display.grid.width() as u32;
        let height = display.grid.height() as u32;
        let (least_columns, least_rows) = self.config.min_size;
        let is_too_small = width < least_columns.into() || height < least_rows.into();

        let game = &mut self.runner.game;
        self.window.resize(Viewport { width, height, scale: 1.0 }, |it| game.event(it));
        self.window.set_occluded(is_too_small, |event| game.event(event));
        self.window.set_suspended(false, |event| game.event(event));
        if is_too_small {
            display.ask_for_room(self.config.min_size);
        } else if game.report().frames > 0 {
            self.presenter.redraw(game).map_err(tickwell::Error::Renderer)?;
        }
        self.presenter.renderer_mut().show();
        Ok(())
    }

    fn is_in_background(&self) -> bool {
        matches!(self.presenter.renderer().state, JobState::Background)
    }
}
