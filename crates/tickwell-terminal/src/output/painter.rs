//! The thread that writes frames to the terminal. A slow terminal skips frames, so the loop never
//! waits for it.

use std::io;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};

use super::Grid;
use super::color::ColorDepth;
use super::encoder::Encoder;
use super::grid::Screen;
use crate::channel::{EventSender, HostEvent};
use crate::tty::TtyWriter;

/// What the loop has handed over for the thread to write.
#[derive(Default)]
struct Pending {
    /// The latest frame, whether or not it has been written.
    screen: Screen,
    repaint: bool,
    commands: String,
    is_new: bool,
    stop: bool,
}

#[derive(Default)]
struct Shared {
    pending: Mutex<Pending>,
    changed: Condvar,
}

pub struct Painter(Arc<Shared>);

impl Painter {
    pub fn start(writer: TtyWriter, sender: EventSender) -> io::Result<Self> {
        let shared = Arc::new(Shared::default());
        let for_thread = Arc::clone(&shared);
        std::thread::Builder::new().name("terminal output".into()).spawn(move || {
            if for_thread.write_until_stopped(writer).is_err() {
                sender.send(HostEvent::HungUp);
            }
        })?;
        Ok(Self(shared))
    }

    /// Queues a frame, replacing one that has not been written yet.
    pub fn show(&self, grid: &Grid, repaint: bool) {
        let mut pending = self.0.lock();
        if repaint || pending.screen != grid.screen {
            pending.screen.copy_from(&grid.screen);
            pending.repaint |= repaint;
            pending.is_new = true;
            self.0.changed.notify_one();
        }
    }

    /// Sends an escape sequence ahead of the next frame.
    pub fn send(&self, command: &str) {
        let mut pending = self.0.lock();
        pending.commands.push_str(command);
        pending.is_new = true;
        self.0.changed.notify_one();
    }
}

impl Drop for Painter {
    fn drop(&mut self) {
        self.0.lock().stop = true;
        self.0.changed.notify_one();
    }
}

impl Shared {
    fn write_until_stopped(&self, writer: TtyWriter) -> io::Result<()> {
        let depth = ColorDepth::from_environment(|name| std::env::var(name).unwrap_or_default());
        let mut encoder = Encoder::new(depth);
        let mut screen = Screen::default();
        loop {
            let woken =
                self.changed.wait_while(self.lock(), |pending| !pending.is_new && !pending.stop);
            let mut pending = woken.unwrap_or_else(PoisonError::into_inner);
            if pending.stop {
                return Ok(());
            }
            pending.is_new = false;
            screen.copy_from(&pending.screen);
            let repaint = std::mem::take(&mut pending.repaint);
            let commands = std::mem::take(&mut pending.commands);
            drop(pending);
            writer.write(commands.as_bytes())?;
            writer.write(encoder.encode(&screen, repaint).as_bytes())?;
        }
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
