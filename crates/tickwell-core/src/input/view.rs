//! What one tick, or one frame, sees of the input.

use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use super::{Button, Event, Position, Scroll, Vec2, Viewport};

/// An event, with its moment and where the pointer was.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Timed {
    /// What happened.
    pub event: Event,
    /// How far into the tick (in game time) or the frame's interval (in real time) it happened.
    pub at: Duration,
    /// Where the pointer was just then: for a click, the place that was clicked.
    pub pointer: Option<Position>,
}

/// The input of one tick or one frame: ask it questions, or read its events in order.
///
/// Each event reaches exactly one tick and one frame, so a tap between two ticks is never lost and
/// never counted twice. It also works alone, under a loop of your own:
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Event, Input, Key};
///
/// let mut input = Input::default();
/// input.begin(Duration::from_millis(16));
/// input.apply(Duration::from_millis(1), Event::press(Key::Space));
/// input.apply(Duration::from_millis(3), Event::release(Key::Space));
/// assert!(input.pressed(Key::Space) && !input.held(Key::Space));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    state: State,
    span: Duration,
    events: Vec<Timed>,
    text: String,
    motion: Vec2,
    wheel: Vec2,
    wheel_pixels: Vec2,
    notches: [i32; 2],
}

/// What outlasts a tick.
#[derive(Clone, Debug, Default, PartialEq)]
struct State {
    held: Vec<Button>,
    pointer: Option<Position>,
    viewport: Option<Viewport>,
    unfocused: bool,
    text_entry: bool,
    /// The turn of the wheel that has not yet made a whole notch.
    part_notch: [f32; 2],
}

impl Input {
    /// Whether the button is down at the end of this tick or frame.
    pub fn held(&self, button: impl Into<Button>) -> bool {
        self.state.held.contains(&button.into())
    }

    /// All that is down, in the order in which it was pressed.
    pub fn all_held(&self) -> &[Button] {
        &self.state.held
    }

    /// Whether the button went down, however briefly.
    pub fn pressed(&self, button: impl Into<Button>) -> bool {
        self.presses(button) > 0
    }

    /// Whether the button came up.
    pub fn released(&self, button: impl Into<Button>) -> bool {
        self.releases(button) > 0
    }

    /// How many times the button went down.
    pub fn presses(&self, button: impl Into<Button>) -> u32 {
        self.count(&Event::press(button))
    }

    /// How many times the button came up.
    pub fn releases(&self, button: impl Into<Button>) -> u32 {
        self.count(&Event::release(button))
    }

    /// Whether the button is held or was tapped. Use this for movement, so that no tap is too short.
    pub fn active(&self, button: impl Into<Button>) -> bool {
        let button = button.into();
        self.held(button) || self.pressed(button)
    }

    /// −1, 0 or 1, from two opposed buttons, each counted if it is [active](Self::active).
    pub fn axis(&self, negative: impl Into<Button>, positive: impl Into<Button>) -> f32 {
        f32::from(i8::from(self.active(positive)) - i8::from(self.active(negative)))
    }

    /// The events, in order. Pointer motion with nothing in between is merged into one.
    pub fn events(&self) -> &[Timed] {
        &self.events
    }

    /// Where the pointer is, unless it is outside the window.
    pub fn pointer(&self) -> Option<Position> {
        self.state.pointer
    }

    /// How far the mouse moved, in physical pixels.
    pub fn motion(&self) -> Vec2 {
        self.motion
    }

    /// How far the wheel turned, in notches and exact fractions of them.
    pub fn wheel(&self) -> Vec2 {
        self.wheel
    }

    /// The whole notches that the wheel completed, as `[x, y]`. Fractions carry over.
    pub fn wheel_notches(&self) -> [i32; 2] {
        self.notches
    }

    /// How far a touchpad scrolled, in physical pixels. This is apart from the wheel's notches.
    pub fn wheel_pixels(&self) -> Vec2 {
        self.wheel_pixels
    }

    /// What was typed. It is empty unless text entry is on.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Whether text entry is on.
    pub fn is_typing(&self) -> bool {
        self.state.text_entry
    }

    /// Whether the window has the keyboard's focus.
    pub fn is_focused(&self) -> bool {
        !self.state.unfocused
    }

    /// The window's size, if there is a window.
    pub fn viewport(&self) -> Option<Viewport> {
        self.state.viewport
    }

    /// Starts the next tick or frame, which lasts for `span`. What is held stays held.
    #[inline]
    pub fn begin(&mut self, span: Duration) {
        self.span = span;
        self.events.clear();
        self.text.clear();
        (self.motion, self.wheel, self.wheel_pixels) = Default::default();
        self.notches = [0; 2];
    }

    /// Adds an event that happened `at` some time after [`begin`](Self::begin). A press of what is
    /// down, or a release of what is up, is ignored.
    pub fn apply(&mut self, at: Duration, event: Event) {
        match &event {
            Event::Pressed(button) if self.held(*button) => return,
            Event::Released(button) if !self.held(*button) => return,
            Event::MouseMoved(to) => {
                self.motion +=
                    self.state.pointer.map_or(Vec2::ZERO, |from| to.window - from.window);
            }
            Event::Wheel(Scroll::Notches(turn)) => self.turn_wheel(*turn),
            Event::Wheel(Scroll::Pixels(distance)) => self.wheel_pixels += *distance,
            Event::Text(character) => self.text.push(*character),
            _ => {}
        }
        self.catch_up(&event);
        let earliest = self.events.last().map_or(Duration::ZERO, |last| last.at);
        let (at, pointer) = (at.min(self.span).max(earliest), self.state.pointer);
        if let Some(last) = self.events.last_mut()
            && last.event.merge(&event)
        {
            (last.at, last.pointer) = (at, pointer);
        } else {
            self.events.push(Timed { event, at, pointer });
        }
    }

    /// Takes in an event's lasting effect, without listing or counting it.
    pub(crate) fn catch_up(&mut self, event: &Event) {
        let state = &mut self.state;
        match *event {
            Event::Pressed(button) if !state.held.contains(&button) => state.held.push(button),
            Event::Released(button) => state.held.retain(|held| *held != button),
            Event::MouseMoved(position) => state.pointer = Some(position),
            Event::MouseLeft => state.pointer = None,
            Event::TextEntry(on) => state.text_entry = on,
            Event::Focused(focused) => state.unfocused = !focused,
            Event::Resized(viewport) => state.viewport = Some(viewport),
            _ => {}
        }
    }

    fn turn_wheel(&mut self, turn: Vec2) {
        self.wheel += turn;
        for (axis, turn) in [turn.x, turn.y].into_iter().enumerate() {
            let part = &mut self.state.part_notch[axis];
            // Going back starts afresh, or the first click of a reversal would be swallowed.
            let sum = if *part * turn < 0.0 { turn } else { *part + turn };
            // The nudge lets ten tenths, which floats make 0.99999994, be a notch.
            let whole = (sum + 0.0001_f32.copysign(sum)) as i32;
            *part = sum - whole as f32;
            self.notches[axis] = self.notches[axis].saturating_add(whole);
        }
    }

    fn count(&self, event: &Event) -> u32 {
        self.events.iter().filter(|timed| timed.event == *event).count() as u32
    }
}
