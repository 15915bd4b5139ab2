//! Puts the terminal into the game's modes, and restores it. Any thread can restore it, because a
//! panic or a signal may have to.

use std::io::{self, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, Once, PoisonError, TryLockError};

use crossterm::cursor::{Hide, Show};
use crossterm::event::{DisableFocusChange, DisableMouseCapture};
use crossterm::event::{EnableFocusChange, EnableMouseCapture};
use crossterm::terminal::{self, DisableLineWrap, EnableLineWrap};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{execute, queue};

use crate::channel::{EventSender, HostEvent};
use crate::os::{self, KeyboardSupport};

/// Every write holds this lock, so a frame cannot follow or split the bytes that restore the
/// terminal.
static ACTIVE: Mutex<Option<ActiveTty>> = Mutex::new(None);
static NEXT_GUARD_ID: AtomicU64 = AtomicU64::new(0);

struct ActiveTty {
    writer: TtyWriter,
    output: os::Output,
    captured: os::CapturedOutput,
    sender: EventSender,
}

/// Keeps the terminal in raw mode and on the alternate screen, and restores it when dropped.
pub struct TtyGuard {
    writer: TtyWriter,
    pub keyboard: KeyboardSupport,
}

/// Writes to the terminal. It holds its guard's id, and discards all writes once that guard's
/// terminal has been restored.
#[derive(Clone, Copy, PartialEq)]
pub struct TtyWriter(u64);

impl TtyGuard {
    pub fn acquire(sender: EventSender) -> io::Result<Self> {
        restore_on_panic();
        restore_on_exit();
        let output = os::output()?;
        let writer = TtyWriter(NEXT_GUARD_ID.fetch_add(1, Ordering::Relaxed));
        let mut slot = lock();
        terminal::enable_raw_mode()?;
        let active = slot.insert(ActiveTty {
            writer,
            output,
            captured: os::CapturedOutput::start(),
            sender,
        });
        let keyboard = enter(&mut active.output);
        drop(slot);
        // The guard is made before the error is checked, so that it restores the terminal if
        // `enter` failed half way.
        let mut guard = Self { writer, keyboard: KeyboardSupport::default() };
        guard.keyboard = keyboard?;
        Ok(guard)
    }

    pub fn writer(&self) -> TtyWriter {
        self.writer
    }
}

impl Drop for TtyGuard {
    fn drop(&mut self) {
        leave(self.keyboard.replied);
    }
}

impl TtyWriter {
    pub fn write(self, bytes: &[u8]) -> io::Result<()> {
        match &mut *lock() {
            Some(active) if active.writer == self => {
                active.output.write_all(bytes).and_then(|()| active.output.flush())
            }
            _ => Ok(()),
        }
    }
}

/// Restores the terminal at once, without waiting for the loop to drop its guard.
pub fn restore() {
    leave(false);
}

fn enter(output: &mut os::Output) -> io::Result<KeyboardSupport> {
    queue!(output, EnterAlternateScreen, Hide, DisableLineWrap)?;
    execute!(output, EnableMouseCapture, EnableFocusChange)?;
    os::enable_key_reports(output)
}

/// Undoes `enter`, and returns the channel to the loop unless the terminal was already restored.
/// Every step is tried, since one that fails is no reason to leave the rest undone.
fn leave(wait_for_reply: bool) -> Option<EventSender> {
    let mut slot = lock();
    let ActiveTty { mut output, captured, sender, .. } = slot.take()?;
    let _ = execute!(output, DisableFocusChange, DisableMouseCapture);
    let _ = os::disable_key_reports(&mut output, wait_for_reply);
    let _ = output.write_all(b"\x1b[m");
    let _ = execute!(output, EnableLineWrap, Show, LeaveAlternateScreen);
    let _ = terminal::disable_raw_mode();
    captured.finish();
    Some(sender)
}

/// Installs a panic hook that restores the terminal first. Otherwise the message would be printed
/// on the alternate screen, which is thrown away.
fn restore_on_panic() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            let sender = leave(false);
            previous_hook(panic);
            // If only a worker panicked, the loop goes on and must set the terminal up again.
            if let (Some(sender), true) = (sender, cfg!(panic = "unwind")) {
                sender.try_send(HostEvent::Reacquire);
            }
        }));
    });
}

/// Otherwise a game that prints an error and calls `process::exit` would lose that message.
fn restore_on_exit() {
    extern "C" fn on_exit() {
        // A write to a stalled terminal holds the lock, and the exit must not wait for that.
        for _ in 0..100 {
            if !matches!(ACTIVE.try_lock(), Err(TryLockError::WouldBlock)) {
                return restore();
            }
            std::thread::sleep(std::time::Duration::from_millis(2));
        }
    }
    static ONCE: Once = Once::new();
    ONCE.call_once(|| os::call_at_exit(on_exit));
}

fn lock() -> MutexGuard<'static, Option<ActiveTty>> {
    ACTIVE.lock().unwrap_or_else(PoisonError::into_inner)
}
