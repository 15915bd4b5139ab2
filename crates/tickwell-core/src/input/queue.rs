//! Holds events until the tick that they belong to.

use alloc::collections::VecDeque;
use alloc::vec::Vec;

use super::late_releases::{LateReleases, ReleaseRule};
use super::{Button, Event, Input, TouchPhase};
use crate::reuse::clone_in_place;
use crate::time::GameInstant;

/// Beyond this many events made during one pause, the older ones are no longer kept for a step.
const MAX_DURING_PAUSE: usize = 4096;
/// The most events that wait for a tick, which takes a very slow game speed to reach. Beyond it,
/// motion is merged, and only events that end or change a state are still accepted.
const MAX_QUEUED: usize = 1 << 16;

/// Which tick an event goes to. A release [can wait](crate::Settings::prompt_releases) for the next one.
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
struct QueuedEvent {
    at: GameInstant,
    event: Event,
    /// A quiet event brings the view's state up to date, but is not listed or counted.
    quiet: bool,
}

#[derive(Debug, Default)]
pub(crate) struct TickQueue {
    queued: VecDeque<QueuedEvent>,
    /// Events made while game time stood still, and whether each is quiet.
    during_pause: VecDeque<(Event, bool)>,
    /// The older events of this pause, reduced to the few that change the state.
    compacted: Vec<Event>,
    /// Buttons whose latest press was refused because the queue was full.
    refused: Vec<Button>,
    pub late_releases: LateReleases,
}

clone_in_place!(TickQueue: queued, during_pause, compacted, refused, late_releases);

impl TickQueue {
    /// The waiting events with their moments, if they are all plain motion and nothing else waits.
    pub fn only_motion(&self) -> Option<Vec<(GameInstant, Event)>> {
        let is_plain = self.during_pause.is_empty()
            && self.compacted.is_empty()
            && self.refused.is_empty()
            && self.late_releases.is_empty()
            && self.queued.iter().all(|it| it.event.is_motion() && !it.quiet);
        is_plain.then(|| self.queued.iter().map(|it| (it.at, it.event.clone())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.queued.is_empty() && self.late_releases.is_empty()
    }

    /// The presses that wait for a tick, from the oldest.
    pub fn presses(&self) -> impl Iterator<Item = Button> {
        self.queued.iter().filter_map(|queued| match queued.event {
            Event::Pressed(button) => Some(button),
            _ => None,
        })
    }

    /// Queues an event that was made in play, or returns false if there is no room. A `quiet` one
    /// only brings the state up to date.
    pub fn push(&mut self, at: GameInstant, event: Event, quiet: bool) -> bool {
        if self.queued.len() >= MAX_QUEUED {
            let alike = self.queued.iter_mut().rev().take_while(|it| it.quiet == quiet);
            if event.fold_into(alike.map(|it| &mut it.event)) {
                return true;
            }
            // An accepted press needs its release even in a full queue. A refused press does not.
            let is_needless =
                matches!(event, Event::Released(button) if self.refused.contains(&button));
            if is_needless || !(event.must_arrive() || event.is_motion()) {
                if let Event::Pressed(button) | Event::Held(button) = event
                    && !self.refused.contains(&button)
                {
                    self.refused.push(button);
                }
                return is_needless;
            }
        }
        if let Event::Pressed(button) | Event::Held(button) = event {
            self.refused.retain(|it| *it != button);
        }
        self.queued.push_back(QueuedEvent { at, event, quiet });
        true
    }

    /// Keeps an event that was made while paused, in case a single step should get it. If the queue
    /// is full, its events are reduced to their effect on the state: only the oldest one if
    /// `keeps_last`, and otherwise all.
    pub fn set_aside(&mut self, event: Event, quiet: bool, keeps_last: bool) {
        if self.during_pause.back_mut().is_some_and(|last| last.1 == quiet && last.0.merge(&event))
        {
            return;
        }
        if self.during_pause.len() == MAX_DURING_PAUSE {
            self.compact(if keeps_last { 1 } else { MAX_DURING_PAUSE });
        }
        self.during_pause.push_back((event, quiet));
    }

    /// Ends a pause: releases arrive, the held state catches up, and presses are forgotten.
    #[inline]
    pub fn resume(&mut self, at: GameInstant) {
        if !self.during_pause.is_empty() {
            self.compact(self.during_pause.len());
            self.flush_compacted(at);
        }
    }

    /// Hands the events of a pause to a single step, as if they had been made in play.
    pub fn step(&mut self, at: GameInstant) {
        self.flush_compacted(at);
        self.queued.extend(self.during_pause.drain(..).map(|(event, quiet)| QueuedEvent {
            at,
            event,
            quiet,
        }));
    }

    /// Moves events that lie after `latest` back to it, for when game time has been taken back.
    pub fn clamp(&mut self, latest: GameInstant) {
        self.retime(|at| at.min(latest));
    }

    /// Moves each event to another moment, in the same order.
    pub fn retime(&mut self, moved: impl Fn(GameInstant) -> GameInstant) {
        self.queued.iter_mut().for_each(|queued| queued.at = moved(queued.at));
    }

    /// Moves the events before `before` into the view of a tick that began at `start`.
    #[inline]
    pub fn deliver(
        &mut self,
        start: GameInstant,
        before: GameInstant,
        input: &mut Input,
        rule: ReleaseRule,
    ) {
        self.late_releases.begin_tick(input);
        while self.queued.front().is_some_and(|queued| queued.at < before)
            && let Some(QueuedEvent { at, event, quiet }) = self.queued.pop_front()
        {
            if quiet {
                self.late_releases.make_way(at - start, &event, input);
                input.catch_up(&event);
            } else if let Some(event) = self.late_releases.pass(at - start, event, input, rule) {
                input.apply(at - start, event);
            }
        }
    }

    fn flush_compacted(&mut self, at: GameInstant) {
        // A file is often dropped on a game that has paused for lack of focus.
        let quiet = |event: &Event| !event.must_arrive() && !matches!(event, Event::FileDropped(_));
        let compacted = self.compacted.drain(..);
        self.queued.extend(compacted.map(|event| QueuedEvent { at, quiet: quiet(&event), event }));
    }

    /// Reduces the events of a pause to their net effect on the state, which has a bounded size.
    fn compact(&mut self, oldest: usize) {
        for (event, _) in self.during_pause.drain(..oldest) {
            let start = match event {
                Event::Released(button) => Some(Event::Pressed(button)),
                Event::Touch(TouchPhase::Ended | TouchPhase::Cancelled, touch) => {
                    Some(Event::Touch(TouchPhase::Started, touch))
                }
                Event::Wheel(_)
                | Event::Text(_)
                | Event::Repeated(_)
                | Event::MouseMotion(_)
                | Event::Custom(_)
                | Event::MultiClick(..) => continue,
                Event::FileDropped(_) if self.compacted.len() >= MAX_DURING_PAUSE => continue,
                _ => None,
            };
            self.compacted.retain(|earlier| !earlier.is_outdated_by(&event));
            // A tap that lies wholly within a pause leaves no trace.
            if let Some(index) = start
                .and_then(|start| self.compacted.iter().position(|it| is_same_start(it, &start)))
            {
                self.compacted.remove(index);
                continue;
            }
            self.compacted.push(event);
            // A change of window with no event after it is not needed.
            self.compacted.dedup_by(|later, earlier| match (later, earlier) {
                (Event::FromWindow(later), Event::FromWindow(earlier)) => {
                    *earlier = *later;
                    true
                }
                _ => false,
            });
        }
    }
}

fn is_same_start(one: &Event, other: &Event) -> bool {
    match (one, other) {
        (Event::Touch(phase, touch), Event::Touch(its_phase, it)) => {
            (phase, touch.id) == (its_phase, it.id)
        }
        (Event::Held(button), Event::Pressed(it)) => button == it,
        _ => one == other,
    }
}
