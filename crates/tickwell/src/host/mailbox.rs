//! Carries messages, commands and gamepads' events from any thread to the loop, and wakes it.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwell_core::host::{Envelope, Loop};
use tickwell_core::{Clock, Command, Event, Game, Message, RealInstant, SendError};

use super::pad_queue::PadQueue;
use crate::SystemClock;

#[derive(Default)]
struct Pending {
    messages: VecDeque<(RealInstant, Envelope)>,
    commands: Vec<Command>,
    pad_events: PadQueue,
    wake: Option<Box<dyn Fn() + Send>>,
    /// Whether the loop has been woken since it last looked.
    woken: bool,
    ended: bool,
}

/// Sends to a game from any thread, and wakes its loop. What is sent is recorded, as input is.
///
/// Get one from [`Host::sender`](crate::Host::sender), before `run`.
#[derive(Clone)]
pub struct Sender {
    pending: Arc<Mutex<Pending>>,
    clock: SystemClock,
}

impl Sender {
    /// Sends a message, for the game to [`receive`](tickwell_core::Context::receive).
    pub fn send<M: Message>(&self, message: &M) -> Result<(), SendError> {
        let envelope = Envelope::new(message)?;
        self.put(
            |pending| pending.messages.len(),
            |pending| pending.messages.push_back((self.clock.now(), envelope)),
        )
    }

    /// Tells the loop to pause, step, change speed or end.
    pub fn command(&self, command: Command) -> Result<(), SendError> {
        self.put(|pending| pending.commands.len(), |pending| pending.commands.push(command))
    }

    /// Passes on what a gamepad did. It is never refused for lack of room.
    #[cfg_attr(not(feature = "gamepad"), expect(dead_code))]
    pub(super) fn pad_event(&self, at: RealInstant, event: Event) -> Result<(), SendError> {
        self.put(|_| 0, |pending| pending.pad_events.push(at, event))
    }

    /// Wakes the loop, for it to find that a worker is done.
    pub(super) fn wake(&self) {
        let _ = self.put(|_| 0, |_| {});
    }

    fn put(
        &self,
        waiting: fn(&Pending) -> usize,
        add: impl FnOnce(&mut Pending),
    ) -> Result<(), SendError> {
        let mut pending = self.lock();
        if pending.ended {
            return Err(SendError::Ended);
        }
        if waiting(&pending) >= Envelope::MAX_WAITING {
            return Err(SendError::Full);
        }
        add(&mut pending);
        if !std::mem::replace(&mut pending.woken, true)
            && let Some(wake) = &pending.wake
        {
            wake();
        }
        Ok(())
    }

    fn lock(&self) -> MutexGuard<'_, Pending> {
        self.pending.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The loop's end of the senders. Once it is dropped, they fail.
pub(super) struct Mailbox(Sender);

impl Default for Mailbox {
    fn default() -> Self {
        Self(Sender { pending: Arc::default(), clock: SystemClock::new() })
    }
}

impl Mailbox {
    pub fn sender(&self) -> Sender {
        self.0.clone()
    }

    pub fn wake_with(&self, wake: impl Fn() + Send + 'static) {
        self.0.lock().wake = Some(Box::new(wake));
    }

    /// Passes on all that the loop has room for. The rest stays here, and holds the senders back.
    pub fn deliver<G: Game>(&self, game: &mut Loop<G>) {
        let mut pending = self.0.lock();
        pending.woken = false;
        pending.pad_events.drain().for_each(|(at, event)| game.event_at(at, event));
        let count = pending.messages.len().min(game.room_for_messages());
        for (at, envelope) in pending.messages.drain(..count) {
            let taken = game.message_at(at, envelope);
            debug_assert!(taken.is_ok(), "the loop said that it had room");
        }
        pending.commands.drain(..).for_each(|command| game.command(command));
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        *self.0.lock() = Pending { ended: true, ..Pending::default() };
    }
}
