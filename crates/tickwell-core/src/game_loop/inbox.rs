//! Collects what arrives between two frames, in front of the door.

use alloc::vec::Vec;

use crate::input::{Event, Feed};
use crate::replay::{Arrival, Command, FrameRecord};
use crate::time::RealInstant;

/// The arrivals that one frame takes in full: over eight seconds of an 8,000 Hz mouse.
const MOST_ARRIVALS: usize = 1 << 16;

#[derive(Default)]
pub(super) struct Inbox {
    arrivals: Vec<(RealInstant, Arrival)>,
    pub messages: usize,
    /// Whether a request to end is waiting, which should not wait for a slow frame rate.
    pub is_urgent: bool,
    /// The moment of the latest waiting arrival that stops, starts or steers game time.
    pub steered_at: RealInstant,
}

impl Inbox {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.arrivals.is_empty()
    }

    /// Takes an event, or returns false if there is no room. Once it is full, motion is merged and
    /// only what ends or changes a state still gets in.
    pub fn event(&mut self, feed: &mut Feed, at: RealInstant, event: Event) -> bool {
        self.is_urgent |= event == Event::CloseRequested;
        let full = self.arrivals.len() >= MOST_ARRIVALS + self.messages;
        let fits = !full || event.must_arrive() || event.is_motion();
        if fits {
            feed.take(at, event, &mut |event| {
                let earlier = self.arrivals.iter_mut().rev().map_while(|(_, it)| match it {
                    Arrival::Input(event) => Some(event),
                    _ => None,
                });
                if !(full && event.fold_into(earlier)) {
                    self.arrivals.push((at, Arrival::Input(event)));
                }
            });
        }
        fits
    }

    pub fn push(&mut self, at: RealInstant, arrival: Arrival) {
        self.is_urgent |= arrival == Arrival::Command(Command::Exit);
        if matches!(arrival, Arrival::Suspended(_) | Arrival::Command(_) | Arrival::OverlaySpeed(_))
        {
            self.steered_at = self.steered_at.max(at);
        }
        self.messages += usize::from(matches!(arrival, Arrival::Message(_)));
        // What another thread has sent may be passed on after events that were made later.
        let is_sent = matches!(arrival, Arrival::Message(_) | Arrival::Command(_));
        let is_later = |(its, other): &&(RealInstant, Arrival)| {
            is_sent && *its > at && matches!(other, Arrival::Input(_))
        };
        let later = self.arrivals.iter().rev().take_while(is_later).count();
        self.arrivals.insert(self.arrivals.len() - later, (at, arrival));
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
        self.is_urgent = false;
        self.steered_at = RealInstant::ZERO;
    }
}
