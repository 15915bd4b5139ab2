//! What every host shares: starting the loop, deciding how to wait for it, and ending it.

use std::path::PathBuf;
use std::time::Duration;

use tickwell_core::host::{Loop, Waiter, Wake};
use tickwell_core::{Clock, Command, Game, RealInstant, Report};

use super::mailbox::Mailbox;
use super::pool::Pool;
use super::run::Run;
use super::{Gamepads, Setup, warn};
use crate::os::{Interrupts, TimerResolution};
use crate::{Error, Result, Stopped, SystemClock};

/// How long slices run before events are taken again, which bounds the error of their timestamps.
const BETWEEN_POLLS: Duration = Duration::from_micros(250);

/// What a host should do next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Next {
    /// Call [`Runner::approach`] with this deadline, and then run a frame.
    Frame(RealInstant),
    /// Spare-time work is going on: take the events that are there, and ask again.
    Poll,
    /// Wait for events until this moment, and then ask again.
    WaitUntil(RealInstant),
    /// Wait for an event, and then ask again.
    Wait,
    /// The game has ended: call [`Runner::finish`].
    Exit,
}

/// A [`Loop`] on this system: with its clock, exact waiting, workers' threads, senders, signals and
/// the run's files. A host adds events, drawing and the long part of each wait.
///
/// ```
/// use tickwell::host::{Next, Parker, Runner, Setup};
/// # struct Server;
/// # impl tickwell::Game for Server {
/// #     fn tick(&mut self, tick: &mut tickwell::Tick<Self>) { tick.exit() }
/// # }
///
/// let parker = Parker::new()?;
/// let mut runner = Runner::start(Server, Setup::default(), parker.waker())?;
/// let (_server, _report) = loop {
///     match runner.poll() {
///         Next::Frame(deadline) => {
///             runner.approach(deadline);
///             runner.game.frame(|_server, _frame| { /* draw */ });
///         }
///         Next::Poll => {}
///         Next::WaitUntil(moment) => parker.park_timeout(moment - runner.now()),
///         Next::Wait => parker.park(),
///         Next::Exit => break runner.finish()?,
///     }
/// };
/// # Ok::<(), tickwell::Error>(())
/// ```
pub struct Runner<G> {
    /// The loop, to pass events to and to run frames on.
    pub game: Loop<G>,
    clock: SystemClock,
    waiter: Waiter<SystemClock>,
    resolution: TimerResolution,
    /// The end of the wait that the host was last told to make.
    waiting_until: Option<RealInstant>,
    mailbox: Mailbox,
    gamepads: Option<Gamepads>,
    /// These wait here until the gamepads are started.
    mapping_files: Vec<PathBuf>,
    /// How many frames had run when rumbles were last passed on.
    frames_served: u64,
    /// Whether the user has been told that look-ahead does not fit.
    has_warned: bool,
    /// Whether the user has been told that the sound device has stopped.
    has_warned_of_sound: bool,
    run: Run,
    _interrupts: Option<Interrupts>,
}

impl<G: Game> Runner<G> {
    /// Starts the game. `wake` must cut short the host's wait, from any thread.
    pub fn start(game: G, setup: Setup, wake: impl Fn() + Send + 'static) -> Result<Self> {
        Ok(Self::start_returning(game, setup, wake)?)
    }

    pub(super) fn start_returning(
        game: G,
        mut setup: Setup,
        wake: impl Fn() + Send + 'static,
    ) -> Result<Self, Stopped<G>> {
        let plan = setup.take_plan();
        let mailbox = setup.mailbox;
        mailbox.wake_with(wake);
        let sender = mailbox.sender();
        let catch = || Interrupts::catch(move || sender.command(Command::Exit).unwrap_or(()));
        let (mut game, run, interrupts) = plan.start(game, mailbox.sender(), || {
            (!setup.leave_signals).then(catch).transpose().map_err(Error::System)
        })?;
        // This comes after the start hook, which may set a handler of its own.
        #[cfg(unix)]
        if let Err(error) = interrupts.iter().try_for_each(Interrupts::catch_hang_up) {
            return Err(Error::System(error).with(game.finish().game));
        }
        let clock = SystemClock::new();
        let waker = mailbox.sender();
        game.lend_threads(Pool::new(move || waker.wake()));
        if let Some(outside) = setup.outside_clock {
            game.follow(outside);
        }
        if let Some((queue, sync)) = setup.audio {
            game.audio(queue, sync);
        }
        let resolution = TimerResolution::new();
        let waiter = Waiter::new(clock).precision(setup.precision);
        let mut runner = Self {
            game,
            clock,
            waiter: setup.max_spin.into_iter().fold(waiter, Waiter::max_spin),
            resolution,
            waiting_until: None,
            mailbox,
            gamepads: None,
            mapping_files: setup.mapping_files,
            frames_served: 0,
            has_warned: false,
            has_warned_of_sound: false,
            run,
            _interrupts: interrupts,
        };
        if setup.gamepads {
            runner.use_gamepads();
        }
        Ok(runner)
    }

    /// Starts listening to gamepads, if the `gamepad` feature is on.
    pub fn use_gamepads(&mut self) {
        let files = std::mem::take(&mut self.mapping_files);
        self.gamepads.get_or_insert_with(|| Gamepads::start(self.mailbox.sender(), files));
    }

    /// Passes on the latest frame's rumbles, once.
    fn pass_on_rumbles(&mut self) {
        let frames = self.game.report().frames;
        if let Some(gamepads) = &mut self.gamepads
            && std::mem::replace(&mut self.frames_served, frames) != frames
        {
            for &(pad, rumble) in &self.game.wishes().rumbles {
                gamepads.rumble(pad, rumble);
            }
        }
    }

    /// The time on the loop's clock.
    pub fn now(&self) -> RealInstant {
        self.clock.now()
    }

    /// Passes on what senders have left, does some spare-time work, and says what to do next.
    pub fn poll(&mut self) -> Next {
        self.pass_on_rumbles();
        self.run.poll(&mut self.game);
        if self.game.report().look_ahead_too_costly
            && !std::mem::replace(&mut self.has_warned, true)
        {
            warn(format_args!(
                "look-ahead makes frames late, so it is off until there is room for it"
            ));
        }
        if self.game.report().audio_stopped
            && !std::mem::replace(&mut self.has_warned_of_sound, true)
        {
            warn("the sound device has stopped taking samples, so the game goes on without it");
        }
        self.mailbox.deliver(&mut self.game);
        if self.game.run_slice() {
            self.waiting_until = None;
            let pause_at = self.clock.now() + BETWEEN_POLLS;
            while self.game.run_slice() {
                if self.clock.now() >= pause_at {
                    return Next::Poll;
                }
            }
        }
        match self.run.next_frame(&self.game) {
            Wake::Never => Next::Exit,
            Wake::OnArrival => {
                self.resolution.restore();
                Next::Wait
            }
            Wake::At(deadline) => {
                let wake = self.waiter.wake_time(deadline);
                let now = self.clock.now();
                if now >= wake {
                    return Next::Frame(deadline);
                }
                self.waiting_until = Some(wake);
                let span = self.waiter.sleep_span(wake - now);
                Next::WaitUntil(now + self.resolution.before_wait(span))
            }
        }
    }

    /// Waits out the last moments before a frame, which no event loop is exact enough for.
    pub fn approach(&mut self, deadline: RealInstant) {
        let slept = self.waiting_until.take() == Some(self.waiter.wake_time(deadline));
        if slept || self.clock.now() < deadline {
            self.waiter.finish(deadline, slept);
        }
    }

    /// A function that writes what a panic would: the crash recording, and the rest of the recording
    /// and the trace. It is for a host that notices other crashes, such as those by a signal.
    pub fn on_crash(&self) -> impl Fn() + use<G> {
        self.run.on_crash()
    }

    /// Runs the exit hook and writes the report, also if the game has failed.
    pub fn finish(self) -> Result<(G, Report)> {
        Ok(self.finish_returning()?)
    }

    pub(super) fn finish_returning(self) -> Result<(G, Report), Stopped<G>> {
        self.run.finish(self.game)
    }
}
