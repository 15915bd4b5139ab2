//! The terminal of a Unix system.

mod capture;
mod exit;
mod keys;
mod signals;

use std::fs::File;
use std::io::{self, IsTerminal};
use std::os::fd::{AsFd, AsRawFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use filedescriptor::{POLLIN, poll, pollfd};

pub use self::capture::CapturedOutput;
pub use self::exit::call_at_exit;
pub use self::keys::{disable_key_reports, enable_key_reports, key_mode};
pub use self::signals::{Signals, can_suspend, interrupt, is_foreground, suspend};

/// Terminals here say what colours they have through the environment.
pub const ASSUME_TRUE_COLOR: bool = false;
/// Releases come only by the kitty keyboard protocol, which tells repeats from presses, and which
/// is turned off for typing.
pub const HAS_NATIVE_RELEASES: bool = false;

pub type Output = File;

/// Duplicates standard output, so that frames still reach the terminal while `CapturedOutput`
/// redirects it.
pub fn output() -> io::Result<Output> {
    Ok(io::stdout().as_fd().try_clone_to_owned()?.into())
}

pub fn supports_ansi() -> bool {
    std::env::var_os("TERM").is_none_or(|name| name != "dumb")
}

/// Columns and rows.
pub fn size() -> Option<(u16, u16)> {
    rustix::termios::tcgetwinsize(io::stdin()).ok().map(|size| (size.ws_col, size.ws_row))
}

pub fn has_hung_up() -> bool {
    !io::stdin().is_terminal()
}

/// Lets the reader sleep until there is input, or until the second value from `new` is dropped.
pub struct InputWaiter(UnixStream);

impl InputWaiter {
    pub fn new() -> io::Result<(Self, impl Send + use<>)> {
        UnixStream::pair().map(|(ours, theirs)| (Self(ours), theirs))
    }

    pub fn wait(&self) {
        any_readable([io::stdin().as_fd(), self.0.as_fd()], None);
    }
}

/// Waits until one of the files is readable. Returns false on a timeout, or if a signal interrupts
/// the wait.
fn any_readable<const N: usize>(files: [BorrowedFd; N], limit: Option<Duration>) -> bool {
    let mut files = files.map(|file| pollfd { fd: file.as_raw_fd(), events: POLLIN, revents: 0 });
    poll(&mut files, limit).is_ok_and(|ready| ready > 0)
}
