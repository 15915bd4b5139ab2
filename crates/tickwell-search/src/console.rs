//! What a search says on standard error while it runs.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::findings::Find;
use crate::util::lock;

/// A terminal has one line that is written over, and a log gets a new line now and then.
const BETWEEN_UPDATES: Duration = Duration::from_millis(200);
const BETWEEN_LINES: Duration = Duration::from_secs(3);
/// A line that wraps could not be written over.
const NARROWEST_TERMINAL: usize = 79;

pub(crate) struct Console {
    is_terminal: bool,
    line: Mutex<Line>,
}

struct Line {
    written_at: Instant,
    /// How much of the terminal's present line it covers.
    width: usize,
}

impl Console {
    pub fn new() -> Self {
        let line = Mutex::new(Line { written_at: Instant::now(), width: 0 });
        Self { is_terminal: io::stderr().is_terminal(), line }
    }

    /// Shows how far the search has come, if it is time to.
    pub fn progress(&self, text: impl FnOnce() -> String) {
        let pause = if self.is_terminal { BETWEEN_UPDATES } else { BETWEEN_LINES };
        if lock(&self.line).written_at.elapsed() < pause {
            return;
        }
        let (text, line) = (text(), &mut *lock(&self.line));
        line.written_at = Instant::now();
        if self.is_terminal {
            line.width = line.width.max(text.len()).min(NARROWEST_TERMINAL);
            write(format_args!("\r{text:width$.width$}", width = line.width));
        } else {
            write(format_args!("{text}\n"));
        }
    }

    pub fn announce(&self, find: &Find) {
        let file =
            find.file().map_or_else(String::new, |path| format!(" Its recording is {path:?}."));
        self.say(format_args!("Found: {}{file}", find.headline()));
    }

    pub fn say(&self, text: impl Display) {
        self.clear();
        write(format_args!("{text}\n"));
    }

    pub fn clear(&self) {
        let width = std::mem::take(&mut lock(&self.line).width);
        if width > 0 {
            write(format_args!("\r{:width$}\r", ""));
        }
    }
}

/// Unlike `eprint!`, this is seen while a test runs.
fn write(text: impl Display) {
    let _ = io::stderr().write_all(text.to_string().as_bytes());
}
