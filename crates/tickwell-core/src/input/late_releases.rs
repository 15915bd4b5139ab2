//! Holds a release back until the next tick, since look-ahead may have drawn the present one already.
//!
//! The picture would otherwise step back when a key comes up. All of this is part of the rules by
//! which recordings replay.

use alloc::vec::Vec;
use core::time::Duration;

use super::{Button, Event, Input};
use crate::reuse::clone_in_place;

/// A release that lies no further than this into a tick was made as that tick began.
const AT_START: Duration = Duration::from_micros(1);
/// By the older rules, a release in this last part of a tick waited for one more.
const LAST_PART: u32 = 8;

/// What waits, and for how long. A recording's rules choose one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ReleaseRule {
    /// A release waits for one tick or for two, and a stick never does.
    UpToTwoTicks,
    /// A release waits only for the next tick to begin, and so does a stick that moves inwards.
    NextTick,
}

#[derive(Debug, Default)]
pub(crate) struct LateReleases {
    pub are_on: bool,
    /// Each event has the number of ticks that must begin before it is delivered.
    waiting: Vec<(Event, u8)>,
}

clone_in_place!(LateReleases: waiting);

impl LateReleases {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    #[inline]
    pub fn begin_tick(&mut self, input: &mut Input) {
        if !self.is_empty() {
            self.waiting.iter_mut().for_each(|(_, ticks)| *ticks -= 1);
            self.deliver(Duration::ZERO, input, |_, ticks| ticks == 0);
        }
    }

    /// Returns an event that was made `at` some time into the tick of `input`, unless it must wait.
    pub fn pass(
        &mut self,
        at: Duration,
        event: Event,
        input: &mut Input,
        rule: ReleaseRule,
    ) -> Option<Event> {
        let ticks = match self.are_on {
            false => 0,
            true if rule == ReleaseRule::NextTick => u8::from(could_be_seen(at, &event, input)),
            true => match event {
                Event::Released(button) if may_be_late(button) => {
                    1 + u8::from(at + input.span() / LAST_PART >= input.span())
                }
                _ => 0,
            },
        };
        if ticks > 0 {
            self.waiting.push((event, ticks));
            return None;
        }
        self.make_way(at, &event, input);
        Some(event)
    }

    /// Delivers what waits of the control that `event` is of, so that the two keep their order.
    pub fn make_way(&mut self, at: Duration, event: &Event, input: &mut Input) {
        self.deliver(at, input, |waiting, _| match (event, waiting) {
            (Event::Pressed(again) | Event::Held(again), Event::Released(button)) => {
                again == button
            }
            (Event::PadMoved(pad, axis, _), Event::PadMoved(its_pad, its_axis, _)) => {
                (pad, axis) == (its_pad, its_axis)
            }
            _ => matches!(event, Event::PadDisconnected(_)),
        });
    }

    fn deliver(&mut self, at: Duration, input: &mut Input, is_due: impl Fn(&Event, u8) -> bool) {
        for (event, _) in self.waiting.extract_if(.., |(event, ticks)| is_due(event, *ticks)) {
            input.apply(at, event);
        }
    }
}

/// Whether an event lets go of something that a picture of this tick could have shown as held.
fn could_be_seen(at: Duration, event: &Event, input: &Input) -> bool {
    at > AT_START
        && match *event {
            Event::Released(button) => {
                let last = input.events().last().map(|timed| (&timed.event, timed.at));
                may_be_late(button) && last != Some((&Event::Pressed(button), at))
            }
            Event::PadMoved(pad, axis, to) => {
                let from = input.pad_axis(pad, axis);
                to.abs() < from.abs() && to * from >= 0.0
            }
            _ => false,
        }
}

/// A modifier that stayed down would make a false chord, and a mouse button would end its drag in the
/// wrong place.
fn may_be_late(button: Button) -> bool {
    match button {
        Button::Key(key) => !key.is_modifier(),
        Button::Mouse(_) => false,
        Button::Pad(..) => true,
    }
}
