//! One period of owning the terminal: its modes, and the threads that read and write it. A session
//! ends when the game is suspended, and a new one begins when it resumes.

use std::io;

use crate::channel::EventSender;
use crate::input::{InterruptHandler, Reader};
use crate::output::Painter;
use crate::tty::{self, TtyGuard};
use crate::{Grid, os};

/// The fields are dropped in this order, so that both threads are told to stop before the terminal
/// is given back.
pub struct Session {
    painter: Painter,
    _reader: Reader,
    guard: TtyGuard,
    is_typing: bool,
}

impl Session {
    pub fn begin(sender: &EventSender, catches_interrupts: bool) -> io::Result<Self> {
        let interrupt: InterruptHandler = || os::interrupt(tty::restore);
        let guard = TtyGuard::acquire(sender.clone())?;
        let reader = Reader::start(sender.clone(), catches_interrupts.then_some(interrupt))?;
        let painter = Painter::start(guard.writer(), sender.clone())?;
        Ok(Self { painter, _reader: reader, guard, is_typing: false })
    }

    pub fn reports_releases(&self) -> bool {
        self.guard.keyboard.reports_releases
    }

    /// Switches the keyboard between text entry and game keys. Returns whether the mode changed.
    pub fn set_typing(&mut self, is_typing: bool) -> bool {
        let is_change = std::mem::replace(&mut self.is_typing, is_typing) != is_typing;
        if is_change {
            self.painter.send(os::key_mode(is_typing));
        }
        is_change
    }

    pub fn show(&self, grid: &Grid) {
        self.painter.show(grid, false);
    }

    /// Shows the grid by sending every cell, and not only those that changed.
    pub fn repaint(&self, grid: &Grid) {
        self.painter.show(grid, true);
    }
}
