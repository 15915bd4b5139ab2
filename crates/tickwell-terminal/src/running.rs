//! A game in the terminal: its frames, its waits, and stepping aside for the shell.

use std::sync::mpsc::Receiver;
use std::time::Duration;

use crossterm::event::Event as Report;
use tickwell::host::{Next, Runner, Setup};
use tickwell::{Command, Draw, Event, Game, RealInstant, Viewport};

use crate::channel::{self, EventSender, HostEvent};
use crate::input::{self, Keyboard};
use crate::overlay::Overlay;
use crate::session::Session;
use crate::{Error, Grid, Style, os, tty};

/// A shell's `fg` sends no signal to a job that is running, so one in the background asks this often.
const ASK_IF_IN_FRONT: Duration = Duration::from_millis(200);
/// For a serial line or a bare pseudo-terminal, which say that they have no size.
const USUAL_SIZE: (u16, u16) = (80, 24);

/// What the builder collects, beyond what all hosts do.
#[derive(Clone, Copy)]
pub struct Plan {
    pub min_size: (u16, u16),
    pub key_hold: Duration,
    pub catches_interrupts: bool,
}

enum Place {
    Front(Session),
    /// Stopped, or just about to be.
    Suspended,
    /// Running, while the shell has the terminal.
    Background,
}

pub struct Running<G> {
    place: Place,
    runner: Runner<G>,
    plan: Plan,
    sender: EventSender,
    events: Receiver<HostEvent>,
    signals: os::Signals,
    keyboard: Keyboard,
    grid: Grid,
    overlay: Overlay,
}

impl<G: Game + Draw<Grid>> Running<G> {
    pub fn start(game: G, setup: Setup, plan: Plan) -> Result<Self, Error> {
        let (sender, events) = channel::new();
        let waker = sender.clone();
        // With no room for this, the loop is about to wake anyway.
        let mut runner = Runner::start(game, setup, move || _ = waker.try_send(HostEvent::Wake))?;
        runner.use_gamepads();
        // After the runner's, which notes what these signals did before anyone listened.
        let signals = os::Signals::catch(sender.clone(), plan.catches_interrupts, tty::restore)?;
        Ok(Self {
            place: Place::Suspended,
            runner,
            plan,
            sender,
            events,
            signals,
            keyboard: Keyboard::new(plan.key_hold),
            grid: Grid::new(0, 0),
            overlay: Overlay::default(),
        })
    }

    pub fn run(mut self) -> Result<(), Error> {
        let ran = self.take_terminal().and_then(|()| self.run_frames());
        // The exit hook comes first, so that a terminal which has stalled cannot hold up a save.
        let finished = self.runner.finish();
        drop((self.place, self.signals));
        ran.and(finished.map(drop).map_err(Error::Loop))
    }

    fn run_frames(&mut self) -> Result<(), Error> {
        loop {
            let next = self.runner.poll();
            let now = self.runner.now();
            let until = match next {
                Next::Frame(deadline) => {
                    self.runner.approach(deadline);
                    self.frame();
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
        let ask_at = matches!(self.place, Place::Background).then(|| now + ASK_IF_IN_FRONT);
        let mut first = match [until, self.keyboard.next_release(), ask_at].iter().flatten().min() {
            Some(&moment) if moment <= now => None,
            Some(&moment) => self.events.recv_timeout(moment - now).ok(),
            None => self.events.recv().ok(),
        };
        // Bounded, so that a flood of input cannot hold up the frames.
        for _ in 0..channel::CAPACITY {
            let Some(event) = first.take().or_else(|| self.events.try_recv().ok()) else { break };
            self.handle_event(event)?;
        }
        let (now, game) = (self.runner.now(), &mut self.runner.game);
        self.keyboard.expire(now, &mut |at, event| game.event_at(at, event));
        if matches!(self.place, Place::Background) && os::is_foreground() {
            self.take_terminal()?;
        }
        Ok(())
    }

    fn handle_event(&mut self, event: HostEvent) -> Result<(), Error> {
        match event {
            HostEvent::Input(at, report) => self.input(at, report)?,
            HostEvent::Wake => {}
            HostEvent::Resized => self.measure(),
            HostEvent::Suspend => self.suspend()?,
            HostEvent::Reacquire => self.step_aside(Place::Background),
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
            Report::Key(key) if input::is_control(&key, 'c') && self.plan.catches_interrupts => {
                game.command(Command::Exit);
            }
            Report::Key(key) => self.keyboard.handle_key(at, key, emit),
            Report::Mouse(mouse) => input::mouse(mouse, &self.grid, &mut |event| emit(at, event)),
            Report::Paste(text) => text.chars().for_each(|it| emit(at, Event::Text(it))),
            Report::FocusGained => emit(at, Event::Focused(true)),
            Report::FocusLost => {
                self.keyboard.release_all(at, emit);
                emit(at, Event::Focused(false));
            }
            Report::Resize(..) => self.measure(),
        }
        Ok(())
    }

    fn frame(&mut self) {
        let is_seen = self.is_seen();
        self.runner.game.frame(|game, frame| {
            if is_seen {
                self.grid.reset();
                game.draw(&mut self.grid, frame);
                self.overlay.draw(&mut self.grid, frame);
            }
        });
        self.grant_wishes();
        if let (Place::Front(session), true) = (&self.place, is_seen) {
            session.show(&self.grid);
        }
    }

    fn grant_wishes(&mut self) {
        let is_typing = self.runner.game.wishes().text_entry;
        if let Place::Front(session) = &mut self.place
            && session.set_typing(is_typing)
        {
            let (now, game) = (self.runner.now(), &mut self.runner.game);
            self.keyboard.release_all(now, &mut |at, event| game.event_at(at, event));
            self.keyboard.set_typing(is_typing);
        }
    }

    fn take_terminal(&mut self) -> Result<(), Error> {
        match Session::begin(&self.sender, self.plan.catches_interrupts) {
            Ok(session) => {
                self.keyboard = Keyboard::new(self.plan.key_hold);
                self.keyboard.expect_releases(session.reports_releases());
                self.place = Place::Front(session);
                self.grant_wishes();
                self.measure();
                self.runner.game.event(Event::Focused(true));
            }
            Err(_) if os::has_hung_up() => {
                self.place = Place::Suspended;
                self.runner.game.command(Command::Exit);
            }
            Err(error) => return Err(error.into()),
        }
        Ok(())
    }

    /// Gives the terminal back. Until it is taken again, the game is hidden and has no focus.
    fn step_aside(&mut self, place: Place) {
        self.runner.game.event(Event::Focused(false));
        self.runner.game.event(Event::Visible(false));
        self.place = place;
        // This frame makes a pause take effect, so that the time away does not count as a stall.
        self.frame();
    }

    fn suspend(&mut self) -> Result<(), Error> {
        if os::can_suspend() {
            self.step_aside(Place::Suspended);
            os::suspend()?;
        }
        Ok(())
    }

    fn measure(&mut self) {
        let Place::Front(session) = &self.place else { return };
        let (columns, rows) =
            os::size().filter(|size| size.0 > 0 && size.1 > 0).unwrap_or(USUAL_SIZE);
        self.grid = Grid::new(columns, rows);
        let (width, height) = (self.grid.width() as u32, self.grid.height() as u32);
        self.runner.game.event(Event::Resized(Viewport { width, height, scale: 1.0 }));
        self.runner.game.event(Event::Visible(self.is_seen()));
        if !self.is_seen() {
            ask_for_room(&mut self.grid, self.plan.min_size);
        } else if self.runner.game.report().frames > 0 {
            self.runner.game.redraw(|game, frame| {
                game.draw(&mut self.grid, frame);
                self.overlay.draw(&mut self.grid, frame);
            });
        }
        // Even at the same size: it may have been smaller in between, and lost some cells.
        session.repaint(&self.grid);
    }

    fn is_seen(&self) -> bool {
        let (columns, rows) = self.plan.min_size;
        matches!(self.place, Place::Front(_))
            && self.grid.width() >= columns.into()
            && self.grid.height() >= rows.into()
    }
}

fn ask_for_room(grid: &mut Grid, (columns, rows): (u16, u16)) {
    let lines = [
        "Terminal too small".to_owned(),
        format!("It is {}x{}.", grid.width(), grid.height()),
        format!("Make it {columns}x{rows}."),
    ];
    for (line, y) in lines.iter().zip(((grid.height() - 3) / 2).max(0)..) {
        grid.text(line, ((grid.width() - Grid::text_width(line)) / 2).max(0), y, Style::new());
    }
}
