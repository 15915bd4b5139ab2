//! Holds back what the program prints while the game has the screen, and shows it afterwards.

use std::fs::File;
use std::io::{self, IsTerminal, Seek};
use std::os::fd::{AsFd, OwnedFd};

use rustix::stdio::{dup2_stderr, dup2_stdout};

/// Redirects printing to a temporary file. If none can be made, printing goes straight to the
/// screen.
pub struct CapturedOutput(Option<Redirection>);

struct Redirection {
    /// Unlike a pipe, a file never makes the game wait, and needs no thread to empty it.
    buffer: File,
    stdout: File,
    /// `None` if standard error is not the terminal, as when it goes to a log. It is then left
    /// alone.
    stderr: Option<OwnedFd>,
}

impl CapturedOutput {
    pub fn start() -> Self {
        let redirect = || {
            let stderr =
                io::stderr().is_terminal().then(|| io::stderr().as_fd().try_clone_to_owned());
            let redirection = Redirection {
                buffer: tempfile::tempfile()?,
                stdout: super::output()?,
                stderr: stderr.transpose()?,
            };
            dup2_stdout(&redirection.buffer)?;
            if redirection.stderr.is_some() {
                let _ = dup2_stderr(&redirection.buffer);
            }
            io::Result::Ok(redirection)
        };
        Self(redirect().ok())
    }

    /// Ends the redirection, and prints what was captured.
    pub fn finish(self) {
        let Some(Redirection { mut buffer, mut stdout, stderr }) = self.0 else { return };
        let _ = dup2_stdout(&stdout);
        let _ = stderr.map(dup2_stderr);
        let _ = buffer.rewind().and_then(|()| io::copy(&mut buffer, &mut stdout));
    }
}
