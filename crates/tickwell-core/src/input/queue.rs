//! Holds events until the tick that they belong to.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::{Button, Event, Input};
use crate::time::GameInstant;

/// Beyond this many events made during one pause, the older ones are no longer kept for a step.
const MOST_ASIDE: usize = 4096;
/// Beyond this many events that wait for a tick, as at a crawling speed, motion is merged.
const MOST_UNMERGED: usize = 1 << 16;

/// Which tick an event goes to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Delivery {
    /// The tick whose span holds the event's timestamp. The run is then the same at any frame rate,
    /// at the price of up to a tick of delay when frames and ticks are out of phase.
    #[default]
    ByTimestamp,
    /// The next tick that runs, for the least delay. Where events land then depends on the frame
    /// rate, although a replay is still exact.
    NextTick,
}

#[derive(Clone, Debug)]
struct Waiting {
    at: GameInstant,
    event: Event,
    /// A quiet event brings the view's state up to date, but is not listed or counted.
    quiet: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TickQueue {
    waiting: VecDeque<Waiting>,
    /// Events made while game time stood still.
    aside: Vec<Event>,
    /// What is left of older events of this pause: a few quiet changes of state.
    settled: Vec<Event>,
}

impl TickQueue {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Queues an event that was made in play.
    pub fn push(&mut self, at: GameInstant, event: Event) {
        let crowded = self.waiting.len() >= MOST_UNMERGED;
        let last = self.waiting.back_mut().filter(|last| crowded && !last.quiet);
        if !last.is_some_and(|last| last.event.merge(&event)) {
            self.waiting.push_back(Waiting { at, event, quiet: false });
        }
    }

    /// Keeps an event that was made while paused, until it is known whether a step takes it.
    pub fn set_aside(&mut self, event: Event) {
        if self.aside.last_mut().is_some_and(|last| last.merge(&event)) {
            return;
        }
        if self.aside.len() == MOST_ASIDE {
            self.settle();
        }
        self.aside.push(event);
    }

    /// Ends a pause: releases arrive, the held state catches up, and presses are forgotten.
    #[inline]
    pub fn resume(&mut self, at: GameInstant) {
        if !self.aside.is_empty() {
            self.settle();
            self.flush_settled(at);
        }
    }

    /// Hands the events of a pause to a single step, as if they had been made in play.
    pub fn step(&mut self, at: GameInstant) {
        self.flush_settled(at);
        self.waiting.extend(self.aside.drain(..).map(|event| Waiting { at, event, quiet: false }));
    }

    /// Brings forward the events of game time that has been taken back.
    pub fn clamp(&mut self, latest: GameInstant) {
        self.waiting.iter_mut().for_each(|waiting| waiting.at = waiting.at.min(latest));
    }

    /// Moves the events before `before` into the view of a tick that began at `start`.
    #[inline]
    pub fn deliver(&mut self, start: GameInstant, before: GameInstant, input: &mut Input) {
        while self.waiting.front().is_some_and(|waiting| waiting.at < before)
            && let Some(Waiting { at, event, quiet }) = self.waiting.pop_front()
        {
            if quiet { input.catch_up(&event) } else { input.apply(at - start, event) }
        }
    }

    fn flush_settled(&mut self, at: GameInstant) {
        let quiet = |event: &Event| !event.must_arrive();
        let settled = self.settled.drain(..);
        self.waiting.extend(settled.map(|event| Waiting { at, quiet: quiet(&event), event }));
    }

    /// Boils the events that were set aside down to their lasting effect, of bounded size.
    fn settle(&mut self) {
        for event in self.aside.drain(..) {
            let same_kind =
                |other: &Event| core::mem::discriminant(other) == core::mem::discriminant(&event);
            match event {
                Event::Pressed(_) => {}
                Event::Released(button) if forget_press(&mut self.settled, button) => continue,
                Event::Released(_) => {}
                Event::Wheel(_) | Event::Text(_) | Event::Repeated(_) => continue,
                _ => self.settled.retain(|other| !same_kind(other)),
            }
            self.settled.push(event);
        }
    }
}

/// A tap that lies wholly within a pause leaves no trace.
fn forget_press(events: &mut Vec<Event>, button: Button) -> bool {
    let press = events.iter().position(|event| *event == Event::Pressed(button));
    press.map(|index| events.remove(index)).is_some()
}
