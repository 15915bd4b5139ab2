//! Collects what arrives between two frames, in front of the door.

use alloc::vec::Vec;

use crate::input::{Event, Feed};
use crate::replay::{Arrival, FrameRecord};
use crate::time::RealInstant;

/// The arrivals that one frame takes in full: over eight seconds of an 8,000 Hz mouse.
const MOST_ARRIVALS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Inbox {
    pub feed: Feed,
    arrivals: Vec<(RealInstant, Arrival)>,
    pub messages: usize,
}

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.arrivals.is_empty()
    }

    /// Takes an event, or returns false if there is no room. Once it is full, motion is merged and
    /// only what ends or changes a state still gets in.
    pub fn event(&mut self, at: RealInstant, event: Event) -> bool {
        let full = self.arrivals.len() >= MOST_ARRIVALS + self.messages;
        let merges =
            |last: &Arrival| matches!(last, Arrival::Input(it) if it.clone().merge(&event));
        let fits =
            !full || event.must_arrive() || self.arrivals.last().is_some_and(|it| merges(&it.1));
        if fits {
            self.feed.take(at, event, &mut |event| {
                if full
                    && let Some((_, Arrival::Input(last))) = self.arrivals.last_mut()
                    && last.merge(&event)
                {
                    return;
                }
                self.arrivals.push((at, Arrival::Input(event)));
            });
        }
        fits
    }

    pub fn push(&mut self, at: RealInstant, arrival: Arrival) {
        self.messages += usize::from(matches!(arrival, Arrival::Message(_)));
        self.arrivals.push((at, arrival));
    }

    /// Moves everything into a frame's record. The order of arrival is kept, and stamps that
    /// disagree with it, or lie outside `since..=now`, are moved as little as possible.
    #[inline]
    pub fn empty_into(&mut self, record: &mut FrameRecord, since: RealInstant, now: RealInstant) {
        if self.is_empty() {
            return;
        }
        let mut latest = since;
        record.arrivals.extend(self.arrivals.drain(..).map(|(at, arrival)| {
            latest = latest.max(at.min(now));
            (latest - since, arrival)
        }));
        self.messages = 0;
    }
}
