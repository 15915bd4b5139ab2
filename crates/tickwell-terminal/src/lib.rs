//! A [Tickwell](tickwell) host for the terminal, built on its public API alone.
//!
//! Implement `Draw<Grid>` for a game, and hand it to a [`Terminal`].
//!
//! Standard input and output must be a terminal, which `Terminal::is_available` tells beforehand.
//! It must use UTF-8.
//!
//! # Drawing
//!
//! Only the cells that have changed are sent. With 256 colours, Moby Dick sends 8.6 kB to start,
//! and about 0.9 kB a second at four moves a second. A slow terminal misses pictures, and the game
//! loses no time. A control character shows as `�`, and a wide character takes two cells. Terminals
//! disagree on the width of some emoji, which can spoil the cell beside one.
//!
//! The terminal gets the nearest colour that it has. The first row that fits decides:
//!
//! | environment | colours |
//! |---|---|
//! | `NO_COLOR` is set, or `TERM` begins with `vt` | none; bold, underline and reverse remain |
//! | `COLORTERM` is `truecolor` or `24bit`; `TERM` holds `direct`, `kitty`, `alacritty`, `foot`, `ghostty` or `wezterm`; Windows with no `TERM` | all |
//! | `TERM` holds `256` | 256 |
//! | anything else | 16 |
//!
//! The overlay is a table in the top left corner. A replay uses the last row, and has no timeline.
//!
//! # Keys
//!
//! Releases are real in the Windows console, and in a terminal that has the kitty keyboard
//! protocol. The host asks for that at the start, waits up to 500 ms for the answer, and drops what
//! was typed before it. In other terminals the host infers releases, with a length that
//! [`Terminal::key_hold`] sets:
//!
//! | the player | the game sees |
//! |---|---|
//! | taps a key | a press, and a release 120 ms later |
//! | taps again within 150 ms | a second press, since no keyboard repeats that soon |
//! | holds a key | a tap, a gap until the keyboard repeats, and then a press that lasts until 120 ms after the last repeat |
//! | strikes another key | the first comes up at once |
//! | strikes two within 50 ms, and holds them | both are down while the second repeats |
//! | holds Shift, Ctrl or Alt | it is down around the key that it goes with, and is not seen alone |
//!
//! A terminal knows characters and not places, so keys are named as on a US layout. Any other
//! character is `Key::Other`, with its code point. Without the protocol, the keypad sends digits or
//! arrows.
//!
//! # Text, the mouse and focus
//!
//! During text entry on Unix, each stroke is a press and a release. An input method composes at
//! [`Grid::show_cursor`], and there is no `Preedit`. The mouse's positions are in cells, which
//! [`Grid::map_pointer`] can turn into a window's units. tmux reports focus only with `set -g
//! focus-events on`. Relative mouse modes and fullscreen do nothing.
//!
//! # Ending and suspending
//!
//! | what happens | the game | the terminal |
//! |---|---|---|
//! | an exit or a failure; Ctrl-C, SIGINT, SIGTERM | runs its exit hook | is restored |
//! | the game is stuck | is killed by a second Ctrl-C or SIGTERM | is restored at the first |
//! | a panic | ends, unless it was another thread's | is restored before the message is printed |
//! | a hang-up | runs its exit hook, and `run` returns `Ok` | is gone |
//! | Ctrl-Z, SIGTSTP | is hidden and without focus until `fg` | is restored, and then taken again |
//! | `process::exit` | ends at once | is restored on Unix |
//! | SIGKILL, a stack overflow | ends at once | is not restored: type `reset` |
//!
//! Where no shell could wake the game, as under `ssh -t host game`, Ctrl-Z is an ordinary key.
//! Windows has no suspending. The host adds a panic hook and keeps it, so a hook that is set later
//! must call the one before it.
//!
//! On Unix, what the program prints to the terminal is held back until the terminal is restored,
//! and is lost in the cases of the last row. To watch a log as it grows, redirect standard error.

mod channel;
mod display;
mod error;
mod input;
mod os;
mod output;
mod overlay;
mod running;
mod session;
mod terminal;
mod tty;

pub use error::Error;
pub use output::{Color, Grid, Style};
pub use terminal::Terminal;
