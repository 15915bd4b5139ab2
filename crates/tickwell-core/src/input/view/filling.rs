//! How events get into a view.

use alloc::vec::Vec;
use core::time::Duration;

use super::{Input, Timed, UnlistedAxisMove};
use crate::input::notches::Notches;
use crate::input::state::DeviceState;
use crate::input::{Event, Scroll, TouchPhase, Vec2};

/// What outlasts a tick or a frame, in a keyframe. This is stored data: its fields keep their order.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedInput {
    /// They bring an empty view to that state.
    events: Vec<Event>,
    notches: Notches,
}

impl SavedInput {
    /// Some hosts learn a key's label when it is first pressed, so the labels can tell what was typed.
    pub fn forget_labels(&mut self) {
        self.events.retain(|event| !matches!(event, Event::Label(..)));
    }
}

impl Input {
    /// It is `None` during a touch or text entry.
    pub(crate) fn to_saved(&self) -> Option<SavedInput> {
        let events = DeviceState::default().changes_to(&self.state);
        let can_save = self.state.touches.is_empty() && !self.state.text_entry;
        can_save.then_some(SavedInput { events, notches: self.state.notches })
    }

    pub(crate) fn from_saved(saved: SavedInput) -> Self {
        let mut input = Self::default();
        saved.events.iter().filter(|it| it.is_well_formed()).for_each(|it| input.catch_up(it));
        input.state.notches = saved.notches;
        input
    }

    /// Starts the next tick or frame, which lasts for `span`. What is held stays held.
    #[inline]
    pub fn begin(&mut self, span: Duration) {
        self.span = span;
        self.events.clear();
        self.unlisted_moves.clear();
        self.text.clear();
        self.motion = Vec2::ZERO;
        self.wheel = Vec2::ZERO;
        self.wheel_pixels = Vec2::ZERO;
        self.notches = [0; 2];
    }

    /// Adds an event that happened `at` some time after [`begin`](Self::begin). A press of what is
    /// down, or a release of what is up, is ignored.
    pub fn apply(&mut self, at: Duration, event: Event) {
        if !self.state.follows(&event) {
            return;
        }
        match event {
            Event::MouseMoved(to) => {
                let from = self.state.pointer_in(self.state.window).unwrap_or(to);
                self.motion += to.window - from.window;
            }
            Event::MouseMotion(by) => self.motion += by,
            Event::Wheel(Scroll::Notches(turn)) => {
                self.wheel += turn;
                let whole = self.state.notches.add(turn);
                self.add_notches(whole);
            }
            Event::Wheel(Scroll::Pixels(distance)) => self.wheel_pixels += distance,
            Event::Text(character) => self.text.push(character),
            Event::Label(..)
            | Event::PadIdentified(..)
            | Event::FromWindow(_)
            | Event::CanvasScale(_) => {
                return self.state.apply(&event);
            }
            // Text entry that was switched and switched back during a pause is not listed, but it
            // still clears the preedit text.
            Event::TextEntry(on) if on == self.state.text_entry => return self.state.apply(&event),
            _ => {}
        }
        self.state.apply(&event);
        let earliest = self.events.last().map_or(Duration::ZERO, |last| last.at);
        let window = self.state.window;
        let pointer = self.state.pointer_in(window);
        let timed = Timed { event, at: at.min(self.span).max(earliest), pointer, window };
        if !self.merge(&timed) {
            self.events.push(timed);
        }
    }

    /// The events that would let go of all the buttons and fingers that are down.
    pub(crate) fn endings(&self) -> impl Iterator<Item = Event> {
        let touches = self.state.touches.iter().map(|it| Event::Touch(TouchPhase::Cancelled, *it));
        self.state.held.iter().map(|it| Event::Released(*it)).chain(touches)
    }

    /// Lists those of these [`endings`](Self::endings) first whose button or finger was up already when
    /// the view began.
    pub(crate) fn list_missed(&mut self, endings: &[Event]) {
        let was_down = |ending: &Event| {
            let first = self.events.iter().find_map(|timed| match (&timed.event, ending) {
                (Event::Pressed(it) | Event::Held(it), Event::Released(its)) if it == its => {
                    Some(false)
                }
                (Event::Released(it), Event::Released(its)) if it == its => Some(true),
                (Event::Touch(phase, it), Event::Touch(_, its)) if it.id == its.id => {
                    Some(*phase != TouchPhase::Started)
                }
                _ => None,
            });
            first.unwrap_or_else(|| self.state.follows(ending))
        };
        let (window, pointer) = (self.state.window, self.state.pointer_in(self.state.window));
        let missed = endings.iter().filter(|ending| !was_down(ending)).cloned();
        let missed: Vec<_> =
            missed.map(|event| Timed { event, at: Duration::ZERO, pointer, window }).collect();
        self.unlisted_moves.iter_mut().for_each(|moved| moved.after += missed.len());
        self.events.splice(..0, missed);
    }

    /// Corrects the length that [`begin`](Self::begin) was given.
    pub(crate) fn set_span(&mut self, span: Duration) {
        self.span = span;
        self.events.iter_mut().for_each(|timed| timed.at = timed.at.min(span));
    }

    /// Updates the state for an event, without listing or counting it.
    pub(crate) fn catch_up(&mut self, event: &Event) {
        if self.state.follows(event) {
            self.state.apply(event);
        }
        if let Event::PadMoved(pad, axis, value) = *event {
            self.record_unlisted(UnlistedAxisMove { after: self.events.len(), pad, axis, value });
        }
    }

    /// Whether an event makes sense after those so far.
    pub(crate) fn follows(&self, event: &Event) -> bool {
        self.state.follows(event)
    }

    fn record_unlisted(&mut self, moved: UnlistedAxisMove) {
        let mut latest =
            self.unlisted_moves.iter_mut().rev().take_while(|it| it.after == moved.after);
        match latest.find(|it| (it.pad, it.axis) == (moved.pad, moved.axis)) {
            Some(earlier) => *earlier = moved,
            None => self.unlisted_moves.push(moved),
        }
    }

    /// Extends this view with `later`, and returns how many events were left out of the list. The
    /// list holds up to `limit` events, or twice that for those that must arrive.
    pub(in crate::input) fn append(&mut self, later: &Self, limit: usize) -> u64 {
        let mut left_out = 0;
        let mut unlisted_moves = later.unlisted_moves.iter().peekable();
        for index in 0..=later.events.len() {
            while let Some(moved) = unlisted_moves.next_if(|it| it.after == index) {
                self.record_unlisted(UnlistedAxisMove { after: self.events.len(), ..*moved });
            }
            let Some(timed) = later.events.get(index) else { break };
            let timed = Timed { at: self.span + timed.at, ..timed.clone() };
            let limit = if timed.event.must_arrive() { 2 * limit } else { limit };
            match self.merge(&timed) {
                true => {}
                false if self.events.len() < limit => {
                    if let Event::Text(character) = timed.event {
                        self.text.push(character);
                    }
                    self.events.push(timed);
                }
                false => left_out += 1,
            }
        }
        self.state.copy_from(&later.state);
        self.needs_presses_after_typing = later.needs_presses_after_typing;
        self.span += later.span;
        self.motion += later.motion;
        self.wheel += later.wheel;
        self.wheel_pixels += later.wheel_pixels;
        self.add_notches(later.notches);
        left_out
    }

    fn merge(&mut self, timed: &Timed) -> bool {
        let Some(last) = self.events.last_mut() else { return false };
        let merged = last.window == timed.window && last.event.merge(&timed.event);
        if merged {
            last.at = timed.at;
            last.pointer = timed.pointer;
        }
        merged
    }

    fn add_notches(&mut self, more: [i32; 2]) {
        self.notches = [0, 1].map(|axis| self.notches[axis].saturating_add(more[axis]));
    }
}
