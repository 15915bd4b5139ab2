//! Routes each event to the views that frames and ticks have of the input.

use core::time::Duration;

use crate::input::{Delivery, Event, Input, TickQueue};
use crate::time::{GameInstant, Span};

#[derive(Clone, Default)]
pub(crate) struct InputViews {
    /// All the events of the latest frame.
    pub frame: Input,
    /// The same, without those that the game claimed.
    pub unclaimed: Input,
    pub tick: Input,
    pub queue: TickQueue,
    pub delivery: Delivery,
    /// How many events the queue had no room for, since the loop last took this count.
    pub overflows: u64,
}

impl InputViews {
    #[inline]
    pub fn begin_frame(&mut self, span: Duration) {
        self.frame.begin(span);
        self.unclaimed.begin(span);
    }

    /// Gives a tick the events that were made `before` a moment.
    #[inline]
    pub fn begin_tick(&mut self, span: Span, before: GameInstant) {
        self.tick.begin(span.end - span.start);
        self.queue.deliver(span.start, before, &mut self.tick);
    }

    /// Passes an event on, once the game has `claimed` it or not. `at` is its time in the frame.
    /// It has a `game_time` unless it was made while the game was paused.
    pub fn route(
        &mut self,
        event: &Event,
        claimed: bool,
        at: Duration,
        game_time: Option<GameInstant>,
    ) {
        // The end of a press or a touch that was claimed means nothing to the ticks, and would pile
        // up for as long as a menu has the game paused.
        if !self.unclaimed.follows(event) {
            return;
        }
        let quiet = claimed && !event.must_arrive();
        match (quiet, event.is_position()) {
            (false, _) => self.unclaimed.apply(at, event.clone()),
            (true, true) => self.unclaimed.catch_up(event),
            (true, false) => return,
        }
        match game_time {
            Some(at) => self.overflows += u64::from(!self.queue.push(at, event.clone(), quiet)),
            None => self.queue.set_aside(event.clone(), quiet),
        }
    }
}
