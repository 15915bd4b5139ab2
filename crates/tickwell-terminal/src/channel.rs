//! The channel on which the input, output and signal threads send events to the loop's thread.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::time::Duration;

use tickwell::RealInstant;
use tickwell::host::Parker;

/// How many events the channel holds. When it is full the input thread blocks, and further input
/// stays in the terminal's own buffer.
pub const CAPACITY: usize = 1024;

#[derive(Debug)]
pub enum HostEvent {
    Input(RealInstant, crossterm::event::Event),
    /// A `tickwell::Sender` or a worker has something for the game.
    Wake,
    #[cfg_attr(windows, expect(dead_code))]
    Resized,
    /// The process was asked to suspend itself (SIGTSTP).
    #[cfg_attr(windows, expect(dead_code))]
    Suspend,
    /// The shell or a panic message has used the terminal, so it must be set up again.
    Reacquire,
    /// The terminal is gone, as when its window closes or an SSH link drops.
    HungUp,
}

/// Events that are sent after the loop has ended are dropped.
#[derive(Clone)]
pub struct EventSender {
    events: SyncSender<HostEvent>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl EventSender {
    /// Waits if the channel is full.
    pub fn send(&self, event: HostEvent) {
        let _ = self.events.send(event);
        (self.wake)();
    }

    /// Drops the event if the channel is full.
    pub fn try_send(&self, event: HostEvent) {
        let _ = self.events.try_send(event);
        (self.wake)();
    }
}

/// It waits with a [`Parker`], because on Windows a channel's own timeout has steps of 15.6 ms.
pub struct EventReceiver {
    events: Receiver<HostEvent>,
    parker: Parker,
}

impl EventReceiver {
    /// Waits for an event, for no longer than `limit`. It may give up sooner.
    pub fn wait(&self, limit: Option<Duration>) -> Option<HostEvent> {
        self.take().or_else(|| {
            match limit {
                Some(limit) => self.parker.park_timeout(limit),
                None => self.parker.park(),
            }
            self.take()
        })
    }

    pub fn take(&self) -> Option<HostEvent> {
        self.events.try_recv().ok()
    }
}

pub fn new() -> tickwell::Result<(EventSender, EventReceiver)> {
    let (sender, events) = sync_channel(CAPACITY);
    let parker = Parker::new()?;
    let sender = EventSender { events: sender, wake: Arc::new(parker.waker()) };
    Ok((sender, EventReceiver { events, parker }))
}
