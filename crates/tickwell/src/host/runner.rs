//! What every host shares: starting the loop, deciding how to wait for it, and ending it.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

use tickwell_core::{
    Clock, Command, Game, Loop, Precision, RealInstant, Report, Settings, Waiter, Wake,
};

use super::gamepad::Gamepads;
use super::mailbox::Mailbox;
use super::pool::Pool;
use crate::os::{Interrupts, TimerResolution};
use crate::{Error, Result, SystemClock};

/// How long slices run before events are taken again, which bounds the error of their timestamps.
const BETWEEN_POLLS: Duration = Duration::from_micros(250);

/// What a host's builder collects.
#[derive(Default)]
pub(super) struct Setup {
    pub settings: Settings,
    pub precision: Precision,
    pub max_spin: Option<Duration>,
    pub outside_clock: Option<Box<dyn Clock>>,
    pub leave_signals: bool,
    pub gamepads: bool,
    pub mailbox: Mailbox,
    #[cfg(feature = "clap")]
    pub options: super::LoopOptions,
}

/// The builder methods that all hosts have, for a type with a `setup` field.
macro_rules! setup_methods {
    () => {
        /// Sets the rates, the policies and the limits.
        pub fn settings(mut self, settings: tickwell_core::Settings) -> Self {
            self.setup.settings = settings;
            self
        }

        /// Takes options from the command line. Those that were given win over the settings.
        #[cfg(feature = "clap")]
        pub fn options(mut self, options: &$crate::LoopOptions) -> Self {
            self.setup.options = options.clone();
            self
        }

        /// Sets how much processor time to spend on starting frames exactly.
        pub fn precision(mut self, precision: tickwell_core::Precision) -> Self {
            self.setup.precision = precision;
            self
        }

        /// Bounds the spinning before each frame, in place of the bound that the precision sets.
        pub fn max_spin(mut self, bound: std::time::Duration) -> Self {
            self.setup.max_spin = Some(bound);
            self
        }

        /// Keeps game time in step with another clock; see [`Loop::follow`](crate::Loop::follow).
        pub fn follow(mut self, clock: impl tickwell_core::Clock + 'static) -> Self {
            self.setup.outside_clock = Some(Box::new(clock));
            self
        }

        /// Leaves Ctrl-C and SIGTERM to the program. Otherwise they end the loop cleanly, and a
        /// second one ends the process.
        pub fn leave_signals(mut self) -> Self {
            self.setup.leave_signals = true;
            self
        }

        /// A way for other threads to reach the game.
        pub fn sender(&self) -> $crate::Sender {
            self.setup.mailbox.sender()
        }
    };
}
pub(super) use setup_methods;

struct Outside(Box<dyn Clock>);

impl Clock for Outside {
    fn now(&self) -> RealInstant {
        self.0.now()
    }
}

/// What a host should do next.
#[derive(Clone, Copy, Debug)]
pub(super) enum Next {
    /// Call [`Runner::approach`] with this deadline, and then run a frame.
    Frame(RealInstant),
    /// Spare-time work is going on: take the events that are there, and ask again.
    Poll,
    /// Wait for events until this moment, and then ask again.
    WaitUntil(RealInstant),
    /// Wait for an event, and then ask again.
    Wait,
    Exit,
}

pub(super) struct Runner<G> {
    pub game: Loop<G>,
    pub clock: SystemClock,
    waiter: Waiter<SystemClock>,
    resolution: TimerResolution,
    /// The end of the wait that the host was last told to make.
    waiting_until: Option<RealInstant>,
    mailbox: Mailbox,
    gamepads: Option<Gamepads>,
    /// How many frames had run when rumbles were last passed on.
    frames_served: u64,
    #[cfg(feature = "clap")]
    report_file: Option<super::report_file::ReportFile>,
    _interrupts: Option<Interrupts>,
}

impl<G: Game> Runner<G> {
    /// Starts the game. `wake` must cut short the host's wait, from any thread.
    pub fn start(game: G, setup: Setup, wake: impl Fn() + Send + 'static) -> Result<Self> {
        let Setup { settings, precision, mailbox, .. } = setup;
        #[cfg(feature = "clap")]
        let (settings, report_file) = (setup.options.apply(settings), setup.options.open_report()?);
        mailbox.wake_with(wake);
        let sender = mailbox.sender();
        let catch = || Interrupts::catch(move || sender.command(Command::Exit).unwrap_or(()));
        let interrupts = (!setup.leave_signals).then(catch).transpose().map_err(Error::System)?;
        let clock = SystemClock::new();
        let settings = settings.or_seed(RandomState::new().hash_one(clock.now()));
        let mut game = Loop::start(game, clock, settings).map_err(Error::Game)?;
        let waker = mailbox.sender();
        game.lend_threads(Pool::new(move || waker.wake()));
        if let Some(outside) = setup.outside_clock {
            game.follow(Outside(outside));
        }
        let resolution = TimerResolution::new();
        let waiter = Waiter::new(clock).precision(precision);
        let mut runner = Self {
            game,
            clock,
            waiter: setup.max_spin.into_iter().fold(waiter, Waiter::max_spin),
            resolution,
            waiting_until: None,
            mailbox,
            gamepads: None,
            frames_served: 0,
            #[cfg(feature = "clap")]
            report_file,
            _interrupts: interrupts,
        };
        if setup.gamepads {
            runner.use_gamepads();
        }
        Ok(runner)
    }

    /// Starts listening to gamepads, if the `gamepad` feature is on.
    pub fn use_gamepads(&mut self) {
        self.gamepads.get_or_insert_with(|| Gamepads::start(self.mailbox.sender()));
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

    pub fn next(&mut self) -> Next {
        self.pass_on_rumbles();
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
        match self.game.next_frame() {
            Wake::Never => Next::Exit,
            Wake::OnArrival => {
                self.resolution.give_back();
                Next::Wait
            }
            Wake::At(deadline) => {
                let (wake, now) = (self.waiter.wake_time(deadline), self.clock.now());
                if now >= wake {
                    return Next::Frame(deadline);
                }
                self.waiting_until = Some(wake);
                Next::WaitUntil(now + self.resolution.before_wait(wake - now))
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

    /// Runs the exit hook and writes the report, also if the game has failed.
    pub fn finish(self) -> Result<(G, Report)> {
        let ended = self.game.finish();
        let failure = ended.failure.map(Error::Game);
        #[cfg(feature = "clap")]
        let failure = {
            let written =
                self.report_file.map(|file| file.write(&ended.report, ended.game.checksum()));
            failure.or(written.and_then(Result::err))
        };
        failure.map_or(Ok((ended.game, ended.report)), Err)
    }
}
