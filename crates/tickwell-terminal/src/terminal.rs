//! The host's builder.

use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use tickwell::host::Setup;
use tickwell::{Draw, Game, Headless, Host};

use crate::running::{Config, Running};
use crate::{Error, Grid, os};

/// The default of [`Terminal::key_hold`]. It is longer than the gap between two key repeats at the
/// default rates of Linux, Windows and macOS.
const KEY_HOLD: Duration = Duration::from_millis(120);

/// The terminal belongs to the process, so only one game can have it.
static IN_USE: AtomicBool = AtomicBool::new(false);

/// Runs a game in the terminal, and puts the terminal back as it was when the game ends.
///
/// Frames come at the tick rate unless another is set. Settings, options and senders come from
/// [`Host`].
///
/// ```no_run
/// use tickwell::prelude::*;
/// use tickwell_terminal::{Grid, Style, Terminal};
///
/// struct Greeting;
///
/// impl Game for Greeting {}
///
/// impl Draw<Grid> for Greeting {
///     fn draw(&self, grid: &mut Grid, _: &Frame) {
///         grid.text("Ctrl-C quits", 0, 0, Style::new());
///     }
/// }
///
/// Terminal::new().run(Greeting)?;
/// # Ok::<(), tickwell_terminal::Error>(())
/// ```
#[must_use]
pub struct Terminal {
    setup: Setup,
    config: Config,
}

impl Default for Terminal {
    fn default() -> Self {
        let config = Config { min_size: (1, 1), key_hold: KEY_HOLD, catches_interrupts: true };
        Self { setup: Setup::default(), config }
    }
}

impl Terminal {
    /// A host with the default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether standard input and output are a terminal that a game can run in now. A background
    /// job has none: the system would stop it until `fg`.
    pub fn is_available() -> bool {
        check_terminal().is_ok() && os::is_foreground()
    }

    /// The least room that the game needs. With less, the player is asked for more, and the game
    /// counts as hidden, which by default pauses it.
    pub fn min_size(mut self, columns: u16, rows: u16) -> Self {
        self.config.min_size = (columns, rows);
        self
    }

    /// Where the terminal reports no releases, how long a key stays down after each stroke.
    ///
    /// The default of 120 ms keeps a tap short, but a held key lapses once, until the keyboard
    /// begins to repeat. About 700 ms bridges that gap, and makes every tap as long. At most 10 s.
    pub fn key_hold(mut self, hold: Duration) -> Self {
        self.config.key_hold = hold.min(Duration::from_secs(10));
        self
    }

    /// Runs the game on this thread until it ends. If the options say `--headless`, it runs as
    /// under [`Headless`], and needs no terminal.
    pub fn run<G: Game + Draw<Grid>>(self, game: G) -> Result<(), Error> {
        if self.setup.is_headless() {
            return Ok(Headless::from(self.setup).run(game).map(drop)?);
        }
        check_terminal()?;
        let _in_use = InUseGuard::new()?;
        Running::start(game, self.setup, self.config)?.run()
    }
}

impl Host for Terminal {
    fn setup(&self) -> &Setup {
        &self.setup
    }

    fn setup_mut(&mut self) -> &mut Setup {
        &mut self.setup
    }

    /// Leaves SIGINT and SIGTERM to the program, and passes Ctrl-C to the game as two keys. A
    /// signal that kills the process then leaves the terminal as the game had it.
    fn leave_signals(mut self) -> Self {
        self.config.catches_interrupts = false;
        self.setup = std::mem::take(Headless::from(self.setup).leave_signals().setup_mut());
        self
    }
}

fn check_terminal() -> Result<(), Error> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        Err(Error::NotATerminal)
    } else if !os::supports_ansi() {
        Err(Error::Dumb)
    } else {
        Ok(())
    }
}

/// Keeps `IN_USE` set until it is dropped.
struct InUseGuard;

impl InUseGuard {
    fn new() -> Result<Self, Error> {
        if IN_USE.swap(true, Ordering::SeqCst) { Err(Error::InUse) } else { Ok(Self) }
    }
}

impl Drop for InUseGuard {
    fn drop(&mut self) {
        IN_USE.store(false, Ordering::SeqCst);
    }
}
