//! The Windows console. It reports releases and its size by itself, and has no job control.

use std::io;
use std::time::Duration;

use super::KeyboardSupport;
use crate::channel::EventSender;

/// The console has 24-bit colour, but sets no `TERM` to say so.
pub const ASSUME_TRUE_COLOR: bool = true;
/// The console reports releases even during text entry, and a repeat looks like a press.
pub const HAS_NATIVE_RELEASES: bool = true;

/// crossterm's wait cannot be interrupted, so the reader checks this often whether to stop.
const POLL_INTERVAL: Duration = Duration::from_millis(50);

pub type Output = io::Stdout;

pub fn output() -> io::Result<Output> {
    Ok(io::stdout())
}

pub fn supports_ansi() -> bool {
    crossterm::ansi_support::supports_ansi()
}

/// Columns and rows.
pub fn size() -> Option<(u16, u16)> {
    crossterm::terminal::size().ok()
}

/// Always false, because closing a console ends its processes.
pub fn has_hung_up() -> bool {
    false
}

pub fn enable_key_reports(_: &mut Output) -> io::Result<KeyboardSupport> {
    Ok(KeyboardSupport { replied: false, reports_releases: true })
}

pub fn disable_key_reports(_: &mut Output, _wait_for_reply: bool) -> io::Result<()> {
    Ok(())
}

pub fn key_mode(_is_typing: bool) -> &'static str {
    ""
}

/// Handles Ctrl-C by leaving raw mode, so that a second Ctrl-C reaches the system's handler even if
/// the game is stuck.
pub fn interrupt(restore_terminal: fn()) {
    restore_terminal();
}

/// Here `process::exit` ends the process without calling such functions.
pub fn call_at_exit(_: extern "C" fn()) {}

pub fn can_suspend() -> bool {
    false
}

pub fn suspend() -> io::Result<()> {
    Ok(())
}

pub fn is_foreground() -> bool {
    true
}

pub struct InputWaiter;

impl InputWaiter {
    pub fn new() -> io::Result<(Self, impl Send + use<>)> {
        Ok((Self, ()))
    }

    pub fn wait(&self) {
        let _ = crossterm::event::poll(POLL_INTERVAL);
    }
}

pub struct Signals;

impl Signals {
    /// The runner hears of a closed console, which is the nearest thing to a hang-up here.
    pub fn claim_hang_up() {}

    pub fn catch(_: EventSender, _interrupts: bool, _restore_terminal: fn()) -> io::Result<Self> {
        Ok(Self)
    }
}

/// Nothing is captured on Windows: what the program prints goes straight to the screen.
pub struct CapturedOutput;

impl CapturedOutput {
    pub fn start() -> Self {
        Self
    }

    pub fn finish(self) {}
}
