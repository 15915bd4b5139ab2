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
    /// Each with the number of messages that had been sent before it.
    commands: Vec<(RealInstant, Command, u64)>,
    messages_sent: u64,
    pad_events: PadQueue,
    wake: Option<Box<dyn Fn() + Send>>,
    /// Whether the loop has been woken since it last looked.
    woken: bool,
    ended: bool,
}

impl Pending {
    /// Delivers the waiting messages that are among the first `count` ever sent, as far as the loop
    /// has room.
    fn deliver_messages<G: Game>(&mut self, count: u64, game: &mut Loop<G>) {
        let later = self.messages_sent.saturating_sub(count) as usize;
        let count = self.messages.len().saturating_sub(later).min(game.room_for_messages());
        for (at, envelope) in self.messages.drain(..count) {
            let taken = game.message_at(at, envelope);
            debug_assert!(taken.is_ok(), "the loop said that it had room");
        }
    }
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
            |pending| {
                pending.messages.push_back((self.clock.now(), envelope));
                pending.messages_sent += 1;
            },
        )
    }

    /// Tells the loop to pause, step, change speed or end.
    ///
    /// Commands and messages arrive in the order in which they were sent, and count from that
    /// moment. Only messages that the game has no room for are overtaken.
    pub fn command(&self, command: Command) -> Result<(), SendError> {
        self.put(
            |pending| pending.commands.len(),
            |pending| pending.commands.push((self.clock.now(), command, pending.messages_sent)),
        )
    }

    /// Passes on what a gamepad did. It is never refused for lack of room.
    #[cfg_attr(not(feature = "gamepad"), allow(dead_code))]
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
        for (at, command, sent_before) in std::mem::take(&mut pending.commands) {
            pending.deliver_messages(sent_before, game);
            game.command_at(at, command);
        }
        pending.deliver_messages(u64::MAX, game);
    }
}

impl Drop for Mailbox {
    fn drop(&mut self) {
        *self.0.lock() = Pending { ended: true, ..Pending::default() };
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tickwell_core::{Context, FrameContext, Key, Settings};

    use super::*;

    #[derive(serde::Serialize, serde::Deserialize)]
    struct Note(u8);

    impl Message for Note {
        const NAME: &'static str = "note";
    }

    /// The notes that ticks got, and those that were left for a frame.
    #[derive(Default)]
    struct Reader([Vec<u8>; 2]);

    impl Reader {
        fn read(&mut self, place: usize, cx: &mut Context<Self>) {
            self.0[place].extend(std::iter::from_fn(|| cx.receive()).map(|Note(it)| it));
        }
    }

    impl Game for Reader {
        fn tick(&mut self, tick: &mut tickwell_core::Tick<Self>) {
            self.read(0, tick);
        }

        fn frame(&mut self, frame: &mut FrameContext<Self>) {
            self.read(1, frame);
        }
    }

    #[test]
    fn messages_and_commands_keep_their_order_and_their_moments_however_late_they_are_passed_on() {
        let mailbox = Mailbox::default();
        let sender = mailbox.sender();
        let settings = Settings::new().stall_limit(Duration::MAX).catch_up_limit(Duration::MAX);
        let mut game = Loop::start(Reader::default(), SystemClock::new(), settings).unwrap();
        let some_ticks = || std::thread::sleep(Duration::from_millis(40));
        game.frame(|_, _| {});
        sender.send(&Note(1)).unwrap();
        some_ticks();
        sender.command(Command::Pause).unwrap();
        sender.send(&Note(2)).unwrap();
        some_ticks();
        game.event(Event::press(Key::Space));
        mailbox.deliver(&mut game);
        game.frame(|_, _| {});
        assert_eq!(game.game().0, [[1], [2]]);
    }
}
