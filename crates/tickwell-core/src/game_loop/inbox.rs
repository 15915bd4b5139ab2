//! Collects what arrives between two frames, in front of the door, and merges it by time.

use alloc::vec::Vec;

use crate::input::{Button, Event, Feed};
use crate::replay::{Arrival, Command, FrameRecord};
use crate::time::RealInstant;

/// The arrivals that one frame takes in full: over eight seconds of an 8,000 Hz mouse.
const MOST_ARRIVALS: usize = 1 << 16;

/// When an event was made, as far as its host knows.
#[derive(Clone, Copy)]
pub(super) enum Stamp {
    MadeAt(RealInstant),
    /// It was made then at the latest.
    ReceivedAt(RealInstant),
}

impl Stamp {
    pub fn instant(self) -> RealInstant {
        let (Self::MadeAt(at) | Self::ReceivedAt(at)) = self;
        at
    }
}

/// Where an arrival comes from. Those of one origin keep their order, whatever their stamps say.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Origin {
    /// The keyboard, the mouse and the touch screen.
    Desktop,
    Gamepads,
    /// A change of the window, such as its focus. It bears on all devices, so none passes it.
    Window,
    /// Other threads, and the loop itself.
    Program,
}

impl Origin {
    fn of(arrival: &Arrival) -> Self {
        match arrival {
            Arrival::Input(event) => Self::of_event(event),
            Arrival::Suspended(_) | Arrival::Rules(_) => Self::Window,
            _ => Self::Program,
        }
    }

    fn of_event(event: &Event) -> Self {
        match event {
            Event::Focused(_) | Event::Visible(_) | Event::CloseRequested => Self::Window,
            Event::Pressed(Button::Pad(..))
            | Event::Released(Button::Pad(..))
            | Event::Held(Button::Pad(..))
            | Event::PadMoved(..)
            | Event::PadIdentified(..)
            | Event::PadConnected(_)
            | Event::PadDisconnected(_) => Self::Gamepads,
            _ => Self::Desktop,
        }
    }
}

#[derive(Clone)]
struct Entry {
    stamp: Stamp,
    origin: Origin,
    /// Its place in the order of arrival.
    place: usize,
    arrival: Arrival,
}

#[derive(Clone, Default)]
pub(super) struct Inbox {
    entries: Vec<Entry>,
    pub messages: usize,
    /// Whether a request to end is waiting, which should not wait for a slow frame rate.
    pub is_urgent: bool,
    /// The moment of the latest waiting arrival that stops, starts or steers game time.
    pub steered_at: RealInstant,
    /// The moment of the latest waiting press.
    pub pressed_at: Option<RealInstant>,
}

impl Inbox {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Takes an event, or returns false if there is no room. Once it is full, motion is merged and
    /// only what ends or changes a state still gets in.
    pub fn event(&mut self, feed: &mut Feed, stamp: Stamp, event: Event) -> bool {
        self.is_urgent |= event == Event::CloseRequested;
        let full = self.entries.len() >= MOST_ARRIVALS + self.messages;
        let fits = !full || event.must_arrive() || event.is_motion();
        if fits {
            let origin = Origin::of_event(&event);
            feed.take(stamp.instant(), event, &mut |event| {
                if matches!(event, Event::Pressed(_)) {
                    self.pressed_at = self.pressed_at.max(Some(stamp.instant()));
                }
                let earlier = self.entries.iter_mut().rev().map_while(|it| match &mut it.arrival {
                    Arrival::Input(event) => Some(event),
                    _ => None,
                });
                if !(full && event.fold_into(earlier)) {
                    self.add(stamp, origin, Arrival::Input(event));
                }
            });
        }
        fits
    }

    pub fn push(&mut self, at: RealInstant, arrival: Arrival) {
        self.push_stamped(Stamp::MadeAt(at), arrival);
    }

    pub fn push_stamped(&mut self, stamp: Stamp, arrival: Arrival) {
        self.is_urgent |= arrival == Arrival::Command(Command::Exit);
        if matches!(arrival, Arrival::Suspended(_) | Arrival::Command(_) | Arrival::OverlaySpeed(_))
        {
            self.steered_at = self.steered_at.max(stamp.instant());
        }
        self.messages += usize::from(matches!(arrival, Arrival::Message(_)));
        self.add(stamp, Origin::of(&arrival), arrival);
    }

    /// Moves everything into a frame's record, in the order of time. Stamps that disagree with the
    /// order of their origin, or lie outside `since..=now`, are moved as little as possible.
    #[inline]
    pub fn empty_into(&mut self, record: &mut FrameRecord, since: RealInstant, now: RealInstant) {
        if self.is_empty() {
            return;
        }
        self.bring_receipts_forward();
        self.sort(since, now);
        let entries = self.entries.drain(..);
        record.arrivals.extend(entries.map(|it| (it.stamp.instant() - since, it.arrival)));
        self.messages = 0;
        self.is_urgent = false;
        self.steered_at = RealInstant::ZERO;
        self.pressed_at = None;
    }

    fn add(&mut self, stamp: Stamp, origin: Origin, arrival: Arrival) {
        self.entries.push(Entry { stamp, origin, place: self.entries.len(), arrival });
    }

    /// What the window system sent before an event with a stamp was made no later than that.
    fn bring_receipts_forward(&mut self) {
        let mut latest = RealInstant::MAX;
        let from_window = |it: &&mut Entry| matches!(it.origin, Origin::Desktop | Origin::Window);
        for entry in self.entries.iter_mut().rev().filter(from_window) {
            match &mut entry.stamp {
                Stamp::MadeAt(at) => latest = *at,
                Stamp::ReceivedAt(at) => *at = latest.min(*at),
            }
        }
    }

    fn sort(&mut self, since: RealInstant, now: RealInstant) {
        let [mut desktop, mut gamepads, mut program] = [since; 3];
        for entry in &mut self.entries {
            let latest = match entry.origin {
                Origin::Desktop => &mut desktop,
                Origin::Gamepads => &mut gamepads,
                Origin::Window => {
                    desktop = desktop.max(gamepads);
                    &mut desktop
                }
                Origin::Program => &mut program,
            };
            *latest = entry.stamp.instant().min(now).max(*latest);
            entry.stamp = Stamp::MadeAt(*latest);
            if entry.origin == Origin::Window {
                gamepads = desktop;
            }
        }
        self.entries.sort_unstable_by_key(|entry| (entry.stamp.instant(), entry.place));
    }
}
