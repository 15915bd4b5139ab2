//! What a host passes on to the loop: events, messages, commands, and the display's timing.

use alloc::boxed::Box;
use core::time::Duration;

use super::Loop;
use super::inbox::Stamp;
use super::source::Source;
use crate::input::Event;
use crate::message::{Envelope, SendError};
use crate::pace::Inactive;
use crate::replay::{Arrival, Command};
use crate::time::{Clock, Rate, RealInstant};
use crate::world::Game;

impl<G: Game> Loop<G> {
    /// Passes on an event that has just come, with no time of its own. It counts as made now, or
    /// with the next key or mouse event, if that turns out to have an earlier time.
    pub fn event(&mut self, event: Event) {
        self.take_event(Stamp::ReceivedAt(self.now()), event);
    }

    /// Passes on an event that happened at a known moment of the loop's clock.
    ///
    /// Gamepads' events, other events and messages are merged by time. Within each the order is kept.
    pub fn event_at(&mut self, at: RealInstant, event: Event) {
        self.take_event(Stamp::MadeAt(at), event);
    }

    fn take_event(&mut self, stamp: Stamp, event: Event) {
        let at = stamp.instant();
        if self.take_debug_key(at, &event) {
            return;
        }
        self.drag_timeline(&event);
        let feed = &mut self.devices.feed;
        match (&mut self.source, event) {
            (Source::Live(inbox), event) => {
                if !feed.is_typing() {
                    self.devices.early_text.note(&event);
                }
                self.meter.report.input_overflows += u64::from(!inbox.event(feed, stamp, event));
            }
            (Source::Replay(_), Event::CloseRequested) => self.command(Command::Exit),
            // The game hears nothing, but the player may take over at any time.
            (Source::Replay(_), event) => feed.take(at, event, &mut drop),
        }
        if let Some(before) = self.devices.update_policy(&self.settings) {
            let suspends = self.devices.policy() == Inactive::Pause;
            if let Source::Live(inbox) = &mut self.source
                && (suspends || before == Inactive::Pause)
            {
                inbox.push_stamped(stamp, Arrival::Suspended(suspends));
            }
            self.choose_rate(at);
        }
    }

    /// Passes on a message that was sent at a known moment of the loop's clock.
    pub fn message_at(&mut self, at: RealInstant, message: Envelope) -> Result<(), SendError> {
        if self.room_for_messages() == 0 {
            return Err(SendError::Full);
        }
        self.source.push(at, Arrival::Message(message));
        Ok(())
    }

    /// Masks typed text in these bytes, as a [crash recording](crate::RollingJournal) would in a message.
    ///
    /// A host that sends only pieces of some data can learn from this whether a piece is part of such a text.
    /// The loop remembers what was typed only for a game that has declared its state.
    pub fn mask_typed_text(&self, bytes: &mut [u8]) {
        self.world.store.typed.mask_bytes(bytes);
    }

    /// How many more messages can wait for the game.
    pub fn room_for_messages(&self) -> usize {
        let waiting = match &self.source {
            Source::Live(inbox) => inbox.messages + self.world.cx.state.messages.len(),
            Source::Replay(_) => 0,
        };
        Envelope::MAX_WAITING.saturating_sub(waiting)
    }

    /// Gives the loop an order, as of now. In a replay it steers the replay, and not the game.
    pub fn command(&mut self, command: Command) {
        self.command_at(self.now(), command);
    }

    /// Passes on an order that was given at a known moment of the loop's clock.
    pub fn command_at(&mut self, at: RealInstant, command: Command) {
        let now = self.now();
        match &mut self.source {
            Source::Live(_) if command.is_only_for_replays() => {}
            Source::Live(inbox) => inbox.push(at, Arrival::Command(command)),
            Source::Replay(player) => player.steer(command, &self.world.cx.state, now),
        }
    }

    /// Says that there is a display, or another one, and what refresh rate it claims. One that does
    /// not say is taken for 60 Hz until it has been measured. With no display, frames follow ticks.
    ///
    /// A claim under 20 Hz counts as none. One of exactly 59 Hz is taken for 59.94, and likewise for
    /// the other television rates, because systems cut those down to whole hertz.
    pub fn set_display(&mut self, rate: Option<Rate>) {
        self.planner.pacer.set_display(rate);
        self.choose_rate(self.now());
    }

    /// Passes on the time of a vblank, and the display's own count of them if it keeps one. About
    /// one for each frame lets the loop find the true rate, and start frames in step with it.
    pub fn vblank(&mut self, at: RealInstant, count: Option<u64>) {
        self.planner.pacer.vblank(at, count);
        self.note_vblank();
    }

    /// Says that a picture which was handed to the compositor at `ready` first appeared at `shown`.
    /// From this, low latency learns how long before a vblank the compositor needs its picture. Pass
    /// the [`vblank`](Self::vblank) on as well.
    pub fn picture_shown(&mut self, ready: RealInstant, shown: RealInstant) {
        self.planner.pacer.picture_shown(shown - ready);
    }

    /// Says how long the GPU worked on a recent picture. Low latency then leaves room for that, an
    /// adaptive rate allows for it, and the report shows it.
    pub fn gpu_took(&mut self, cost: Duration) {
        self.planner.pacer.gpu_took(cost);
        self.meter.report.gpu.record(cost);
    }

    /// Says that a present which waits for the display returned `at` a moment. Call it after each such
    /// frame, outside [`frame`](Self::frame). The loop then leaves the waiting to that present.
    ///
    /// A present that only joins a queue tells nothing of the display, so pass on each
    /// [`vblank`](Self::vblank) too if you can.
    pub fn presented(&mut self, at: RealInstant) {
        self.planner.pacer.presented(at);
        self.press_delays.note_present(at, &mut self.meter);
        self.choose_rate(at);
        self.planner.pacer.plan(at);
        self.note_vblank();
    }

    /// Keeps game time in step with another clock, such as a song's position. That clock may move in
    /// jumps, and run up to 5% fast or slow. For sound that ticks make, use [`audio`](Self::audio).
    pub fn follow(&mut self, clock: impl Clock + 'static) {
        self.planner.follow(Box::new(clock));
    }

    fn note_vblank(&mut self) {
        self.meter.report.vblanks += 1;
        self.meter.report.refresh = self.planner.pacer.measured_refresh();
    }
}
