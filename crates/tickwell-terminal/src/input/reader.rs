//! The thread that waits for input, and gives each event a timestamp as it arrives.

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use crossterm::event::{self, Event};
use tickwell::{Clock, SystemClock};

use crate::channel::{EventSender, HostEvent};
use crate::os;

/// Not zero, because with a zero timeout crossterm ignores input that it has already buffered.
const POLL_TIMEOUT: Duration = Duration::from_millis(2);
/// How long to wait for the thread to end. crossterm blocks in the middle of an unfinished escape
/// sequence, so the thread may not end when told.
const STOP_TIMEOUT: Duration = Duration::from_millis(200);

/// Handles Ctrl-C. It is called on the reader's thread, so that it works even if the game is stuck.
pub type InterruptHandler = fn();

pub struct Reader {
    stop: Arc<AtomicBool>,
    /// Dropping it wakes the thread.
    wake_on_drop: Option<Box<dyn Send>>,
    /// Nothing is sent on this. It disconnects when the thread ends.
    ended: Receiver<()>,
}

impl Reader {
    pub fn start(sender: EventSender, interrupt: Option<InterruptHandler>) -> io::Result<Self> {
        let (waiter, wake_on_drop) = os::InputWaiter::new()?;
        let (alive, ended) = mpsc::channel();
        let stop = Arc::new(AtomicBool::new(false));
        let is_stopped = Arc::clone(&stop);
        std::thread::Builder::new().name("terminal input".into()).spawn(move || {
            let _alive = alive;
            while !is_stopped.load(Ordering::SeqCst) {
                match read(interrupt) {
                    Ok(Some(event)) => sender.send(event),
                    Ok(None) if !os::has_hung_up() => waiter.wait(),
                    _ => return sender.send(HostEvent::HungUp),
                }
            }
        })?;
        Ok(Self { stop, wake_on_drop: Some(Box::new(wake_on_drop)), ended })
    }
}

impl Drop for Reader {
    fn drop(&mut self) {
        self.stop.store(true, Ordering::SeqCst);
        self.wake_on_drop = None;
        let _ = self.ended.recv_timeout(STOP_TIMEOUT);
    }
}

fn read(interrupt: Option<InterruptHandler>) -> io::Result<Option<HostEvent>> {
    if !event::poll(POLL_TIMEOUT)? {
        return Ok(None);
    }
    let report = event::read()?;
    let at = SystemClock::new().now();
    if let (Event::Key(key), Some(interrupt)) = (&report, interrupt)
        && super::is_control(key, 'c')
    {
        interrupt();
    }
    Ok(Some(HostEvent::Input(at, report)))
}
