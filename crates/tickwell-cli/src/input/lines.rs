//! The JSON lines that `tickwell input` prints.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use tickwell::{Button, Event, Input, Position, Scroll, Timed};

/// A button that is written by its name.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Named(Button);

impl Serialize for Named {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Serialize)]
pub struct Line {
    #[serde(flatten)]
    what: What,
    tick: u64,
    /// How far into the tick it happened.
    at_us: u128,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum What {
    Press(Edge),
    Release(Edge),
    Repeat { button: Named },
    Move(Place),
    Leave,
    Wheel { notches: [f32; 2] },
    Scroll { pixels: [f32; 2] },
    Text { text: char },
    TextEntry { on: bool },
    Focus { focused: bool },
    Visible { visible: bool },
    Resize { width: u32, height: u32, scale: f32 },
    Other,
}

#[derive(Serialize)]
struct Edge {
    button: Named,
    #[serde(flatten)]
    place: Option<Place>,
}

#[derive(Serialize)]
struct Place {
    window: [f32; 2],
    canvas: [f32; 2],
}

impl From<Position> for Place {
    fn from(position: Position) -> Self {
        Self { window: position.window.into(), canvas: position.canvas.into() }
    }
}

impl Line {
    pub fn new(tick: u64, timed: &Timed) -> Self {
        let edge = |button: Button| {
            let place = timed.pointer.filter(|_| matches!(button, Button::Mouse(_)));
            Edge { button: Named(button), place: place.map(Place::from) }
        };
        let what = match timed.event {
            Event::Pressed(button) => What::Press(edge(button)),
            Event::Released(button) => What::Release(edge(button)),
            Event::Repeated(key) => What::Repeat { button: Named(key.into()) },
            Event::MouseMoved(position) => What::Move(position.into()),
            Event::MouseLeft => What::Leave,
            Event::Wheel(Scroll::Notches(turn)) => What::Wheel { notches: turn.into() },
            Event::Wheel(Scroll::Pixels(distance)) => What::Scroll { pixels: distance.into() },
            Event::Text(text) => What::Text { text },
            Event::TextEntry(on) => What::TextEntry { on },
            Event::Focused(focused) => What::Focus { focused },
            Event::Visible(visible) => What::Visible { visible },
            Event::Resized(size) => {
                What::Resize { width: size.width, height: size.height, scale: size.scale }
            }
            _ => What::Other,
        };
        Self { what, tick, at_us: timed.at.as_micros() }
    }
}

/// The sums of what the polling calls answered, tick by tick.
#[derive(Default, Serialize)]
#[serde(tag = "kind", rename = "totals")]
pub struct Totals {
    presses: BTreeMap<Named, u64>,
    releases: BTreeMap<Named, u64>,
    held: Vec<Named>,
    pub wheel_notches: i64,
    pub text: String,
    actions: BTreeMap<String, u64>,
    /// Every button that has appeared. Each is polled in every tick from then on.
    #[serde(skip)]
    seen: BTreeSet<Named>,
}

impl Totals {
    pub fn add(&mut self, input: &Input) {
        self.seen.extend(input.events().iter().filter_map(|timed| match timed.event {
            Event::Pressed(button) | Event::Released(button) => Some(Named(button)),
            _ => None,
        }));
        for &button in &self.seen {
            let counts = [input.presses(button.0), input.releases(button.0)];
            for (sums, count) in [&mut self.presses, &mut self.releases].into_iter().zip(counts) {
                if count > 0 {
                    *sums.entry(button).or_default() += u64::from(count);
                }
            }
        }
        self.held.clear();
        self.held.extend(input.all_held().iter().copied().map(Named));
        self.wheel_notches += i64::from(input.wheel_notches()[1]);
        self.text += input.text();
    }

    pub fn press_count(&self) -> u64 {
        self.presses.values().sum()
    }
}
