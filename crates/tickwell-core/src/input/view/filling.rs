//! How events get into a view.

use core::time::Duration;

use super::{Input, Timed, Unheard};
use crate::input::{Event, Scroll, Vec2};

impl Input {
    /// Starts the next tick or frame, which lasts for `span`. What is held stays held.
    #[inline]
    pub fn begin(&mut self, span: Duration) {
        self.span = span;
        self.events.clear();
        self.unheard.clear();
        self.text.clear();
        (self.motion, self.wheel, self.wheel_pixels) = Default::default();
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
                self.motion +=
                    self.state.pointer.map_or(Vec2::ZERO, |from| to.window - from.window);
            }
            Event::MouseMotion(by) => self.motion += by,
            Event::Wheel(Scroll::Notches(turn)) => {
                self.wheel += turn;
                let whole = self.state.notches.add(turn);
                self.add_notches(whole);
            }
            Event::Wheel(Scroll::Pixels(distance)) => self.wheel_pixels += distance,
            Event::Text(character) => self.text.push(character),
            Event::Label(..) => return self.state.apply(&event),
            // A mode that came and went within a pause is no news, but it ends the composing.
            Event::TextEntry(on) if on == self.state.text_entry => return self.state.apply(&event),
            _ => {}
        }
        self.state.apply(&event);
        let earliest = self.events.last().map_or(Duration::ZERO, |last| last.at);
        let timed =
            Timed { event, at: at.min(self.span).max(earliest), pointer: self.state.pointer };
        if !self.merge(&timed) {
            self.events.push(timed);
        }
    }

    /// Takes in an event's lasting effect, without listing or counting it.
    pub(crate) fn catch_up(&mut self, event: &Event) {
        if self.state.follows(event) {
            self.state.apply(event);
        }
        if let Event::PadMoved(pad, axis, value) = *event {
            self.note(Unheard { after: self.events.len(), pad, axis, value });
        }
    }

    /// Whether an event makes sense after those so far.
    pub(crate) fn follows(&self, event: &Event) -> bool {
        self.state.follows(event)
    }

    fn note(&mut self, moved: Unheard) {
        let mut latest = self.unheard.iter_mut().rev().take_while(|it| it.after == moved.after);
        match latest.find(|it| (it.pad, it.axis) == (moved.pad, moved.axis)) {
            Some(earlier) => *earlier = moved,
            None => self.unheard.push(moved),
        }
    }

    /// Goes on through `later`, listing about `room` events, and returns how many were left out.
    pub(in crate::input) fn append(&mut self, later: &Self, room: usize) -> u64 {
        let mut left_out = 0;
        let mut unheard = later.unheard.iter().peekable();
        for place in 0..=later.events.len() {
            while let Some(moved) = unheard.next_if(|it| it.after == place) {
                self.note(Unheard { after: self.events.len(), ..*moved });
            }
            let Some(timed) = later.events.get(place) else { break };
            let timed = Timed { at: self.span + timed.at, ..timed.clone() };
            let room = if timed.event.must_arrive() { 2 * room } else { room };
            match self.merge(&timed) {
                true => {}
                false if self.events.len() < room => {
                    if let Event::Text(character) = timed.event {
                        self.text.push(character);
                    }
                    self.events.push(timed);
                }
                false => left_out += 1,
            }
        }
        self.state.copy_from(&later.state);
        self.span += later.span;
        self.motion += later.motion;
        self.wheel += later.wheel;
        self.wheel_pixels += later.wheel_pixels;
        self.add_notches(later.notches);
        left_out
    }

    fn merge(&mut self, timed: &Timed) -> bool {
        let merged =
            self.events.last_mut().and_then(|last| last.event.merge(&timed.event).then_some(last));
        merged.map(|last| (last.at, last.pointer) = (timed.at, timed.pointer)).is_some()
    }

    fn add_notches(&mut self, more: [i32; 2]) {
        self.notches = [0, 1].map(|axis| self.notches[axis].saturating_add(more[axis]));
    }
}
