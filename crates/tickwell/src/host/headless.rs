//! The host with no window.

use tickwell_core::{Game, Report};

use super::{Next, Runner, Setup};
use crate::os::Parker;
use crate::{Error, Host, Result, Stopped};

/// Runs a game in real time with no window, for servers, bots and tests.
///
/// Frames come at the tick rate unless another is set, and nothing is drawn. It ends cleanly on
/// Ctrl-C, SIGTERM and SIGHUP. In a browser, which cannot block, `run` gives an error.
///
/// ```
/// use tickwell::prelude::*;
///
/// struct Server;
///
/// impl Game for Server {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         if tick.number() == 3 {
///             tick.exit();
///         }
///     }
/// }
///
/// let settings = Settings::new().tick_rate(Rate::hz(128));
/// let (_server, report) = Headless::new().settings(settings).run(Server)?;
/// assert_eq!(report.ticks, 3);
/// # Ok::<(), tickwell::Error>(())
/// ```
#[derive(Default)]
#[must_use]
pub struct Headless {
    setup: Setup,
}

impl Headless {
    /// A host with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Listens to gamepads, as a window does without being asked.
    #[cfg(any(feature = "gamepad", feature = "xinput"))]
    pub fn gamepads(mut self) -> Self {
        self.setup.gamepads = true;
        self
    }

    /// Runs the game on this thread until it ends, and returns it with the timing of the run.
    pub fn run<G: Game>(self, game: G) -> Result<(G, Report)> {
        Ok(self.run_returning(game)?)
    }

    pub(super) fn run_returning<G: Game>(mut self, game: G) -> Result<(G, Report), Stopped<G>> {
        self.setup.plan.is_headless = true;
        let parker = match Parker::new() {
            Ok(parker) => parker,
            Err(error) => return Err(Error::System(error).with(game)),
        };
        let mut runner = Runner::start_returning(game, self.setup, parker.waker())?;
        loop {
            match runner.poll() {
                Next::Frame(deadline) => {
                    runner.approach(deadline);
                    runner.game.frame(|_, _| {});
                }
                Next::WaitUntil(moment) => parker.park_timeout(moment - runner.now()),
                Next::Poll => {}
                Next::Wait => parker.park(),
                Next::Exit => return runner.finish_returning(),
            }
        }
    }
}

impl From<Setup> for Headless {
    fn from(setup: Setup) -> Self {
        Self { setup }
    }
}

impl Host for Headless {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn setup_mut(&mut self) -> &mut Setup {
        &mut self.setup
    }
}
