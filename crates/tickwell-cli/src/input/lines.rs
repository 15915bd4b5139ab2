//! The JSON lines that `tickwell input` prints.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Serialize, Serializer};
use tickwell::{
    Actions, Bindings, Button, Control, Event, Input, PadAxis, Position, Scroll, Timed, TouchPhase,
};

/// A button that serialises as its name, which is the same on every gamepad.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ButtonName(Control);

impl ButtonName {
    fn new(button: impl Into<Control>) -> Self {
        Self(button.into())
    }
}

impl Serialize for ButtonName {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

#[derive(Serialize)]
pub struct Line {
    #[serde(flatten)]
    kind: Kind,
    tick: u64,
    /// How far into the tick it happened.
    at_us: u128,
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Kind {
    Press(ButtonChange),
    Release(ButtonChange),
    Held(ButtonChange),
    FileDropped { path: String },
    Repeat { button: ButtonName },
    Move(Coordinates),
    Leave,
    Wheel { notches: [f32; 2] },
    Scroll { pixels: [f32; 2] },
    Text { text: char },
    TextEntry { on: bool },
    Focus { focused: bool },
    Visible { visible: bool },
    Resize { width: u32, height: u32, scale: f32 },
    Fullscreen { on: bool },
    Close,
    MultiClick { button: ButtonName, clicks: u8 },
    Warp(Coordinates),
    Motion { by: [f32; 2] },
    Touch(TouchPoint),
    Preedit { text: String, cursor: Option<[usize; 2]> },
    PadConnected { pad: u8, name: Option<String>, id: Option<String> },
    PadDisconnected { pad: u8 },
    PadMove { pad: u8, axis: PadAxis, value: f32 },
    Other,
}

#[derive(Serialize)]
struct ButtonChange {
    button: ButtonName,
    /// What the key is in the player's layout.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pad: Option<u8>,
    #[serde(flatten)]
    coordinates: Option<Coordinates>,
}

#[derive(Serialize)]
struct TouchPoint {
    id: u64,
    phase: &'static str,
    #[serde(flatten)]
    coordinates: Coordinates,
}

#[derive(Serialize)]
struct Coordinates {
    window: [f32; 2],
    canvas: [f32; 2],
}

impl From<Position> for Coordinates {
    fn from(position: Position) -> Self {
        Self { window: position.window.into(), canvas: position.canvas.into() }
    }
}

impl Line {
    pub fn new(tick: u64, timed: &Timed, input: &Input) -> Self {
        let change = |button: Button| {
            let bare = ButtonChange {
                button: ButtonName::new(button),
                label: None,
                pad: None,
                coordinates: None,
            };
            match button {
                Button::Key(key) => {
                    ButtonChange { label: Some(input.label(key).to_string()), ..bare }
                }
                Button::Mouse(_) => {
                    ButtonChange { coordinates: timed.pointer.map(Coordinates::from), ..bare }
                }
                Button::Pad(pad, _) => ButtonChange { pad: Some(pad.0), ..bare },
                _ => bare,
            }
        };
        let kind = match timed.event {
            Event::Pressed(button) => Kind::Press(change(button)),
            Event::Released(button) => Kind::Release(change(button)),
            Event::Held(button) => Kind::Held(change(button)),
            Event::FileDropped(ref path) => Kind::FileDropped { path: path.clone() },
            Event::Repeated(key) => Kind::Repeat { button: ButtonName::new(key) },
            Event::MouseMoved(position) => Kind::Move(position.into()),
            Event::MouseExited => Kind::Leave,
            Event::Wheel(Scroll::Notches(turn)) => Kind::Wheel { notches: turn.into() },
            Event::Wheel(Scroll::Pixels(distance)) => Kind::Scroll { pixels: distance.into() },
            Event::Text(text) => Kind::Text { text },
            Event::TextEntry(on) => Kind::TextEntry { on },
            Event::Focused(focused) => Kind::Focus { focused },
            Event::Visible(visible) => Kind::Visible { visible },
            Event::Resized(size) => {
                Kind::Resize { width: size.width, height: size.height, scale: size.scale }
            }
            Event::Fullscreen(on) => Kind::Fullscreen { on },
            Event::CloseRequested => Kind::Close,
            Event::MultiClick(button, clicks) => {
                Kind::MultiClick { button: ButtonName::new(button), clicks }
            }
            Event::MouseWarped(position) => Kind::Warp(position.into()),
            Event::MouseMotion(by) => Kind::Motion { by: by.into() },
            Event::Touch(phase, touch) => {
                let phase = match phase {
                    TouchPhase::Started => "started",
                    TouchPhase::Moved => "moved",
                    TouchPhase::Ended => "ended",
                    TouchPhase::Cancelled => "cancelled",
                };
                Kind::Touch(TouchPoint { id: touch.id, phase, coordinates: touch.position.into() })
            }
            Event::Preedit(ref preedit) => Kind::Preedit {
                text: preedit.text.clone(),
                cursor: preedit.cursor.as_ref().map(|bytes| [bytes.start, bytes.end]),
            },
            Event::PadConnected(pad) => Kind::PadConnected {
                pad: pad.0,
                name: input.pad_info(pad).map(|info| info.name.clone()),
                id: input.pad_info(pad).map(|info| format!("{:016x}", info.id)),
            },
            Event::PadDisconnected(pad) => Kind::PadDisconnected { pad: pad.0 },
            Event::PadMoved(pad, axis, value) => Kind::PadMove { pad: pad.0, axis, value },
            _ => Kind::Other,
        };
        Self { kind, tick, at_us: timed.at.as_micros() }
    }
}

/// The sums, over all ticks, of what `Input`'s polling methods returned.
#[derive(Default, Serialize)]
#[serde(tag = "kind", rename = "totals")]
pub struct Totals {
    presses: BTreeMap<ButtonName, u64>,
    releases: BTreeMap<ButtonName, u64>,
    held: Vec<ButtonName>,
    pub wheel_notches: i64,
    pub text: String,
    actions: BTreeMap<String, u64>,
    pub motion: [f64; 2],
    /// Every button that has appeared. Each is polled in every tick from then on.
    #[serde(skip)]
    seen: BTreeSet<Button>,
}

impl Totals {
    pub fn new(bindings: &Bindings<String>) -> Self {
        let actions = bindings.iter().map(|(name, _)| (name.clone(), 0)).collect();
        Self { actions, ..Self::default() }
    }

    pub fn add(&mut self, input: &Input, actions: &Actions<String>) {
        self.seen.extend(input.events().iter().filter_map(|timed| match timed.event {
            Event::Pressed(button) | Event::Held(button) | Event::Released(button) => Some(button),
            _ => None,
        }));
        for &button in &self.seen {
            let counts = [input.presses(button), input.releases(button)];
            for (sums, count) in [&mut self.presses, &mut self.releases].into_iter().zip(counts) {
                if count > 0 {
                    *sums.entry(ButtonName::new(button)).or_default() += u64::from(count);
                }
            }
        }
        self.held.clear();
        self.held.extend(input.all_held().iter().copied().map(ButtonName::new));
        self.wheel_notches += i64::from(input.wheel_notches()[1]);
        self.text += input.text();
        self.motion[0] += f64::from(input.motion().x);
        self.motion[1] += f64::from(input.motion().y);
        for (name, sum) in &mut self.actions {
            *sum += u64::from(actions.presses(name.clone()));
        }
    }

    pub fn press_count(&self) -> u64 {
        self.presses.values().sum()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use serde_json::{json, to_value};
    use tickwell::{Key, Label, Pad, PadButton};

    use super::*;

    fn input(events: impl IntoIterator<Item = Event>) -> Input {
        let mut input = Input::default();
        events.into_iter().for_each(|event| input.apply(Duration::ZERO, event));
        input
    }

    #[test]
    fn a_press_of_a_key_has_its_label_in_the_layout() {
        let input =
            input([Event::Label(Key::KeyW, Label::Character('z')), Event::press(Key::KeyW)]);
        assert_eq!(
            to_value(Line::new(7, &input.events()[0], &input)).unwrap(),
            json!({"kind": "press", "button": "KeyW", "label": "z", "tick": 7, "at_us": 0})
        );
    }

    #[test]
    fn two_pads_have_their_own_lines_and_share_one_total() {
        let south =
            |pad: Pad| [Event::PadConnected(pad), Event::press(pad.button(PadButton::South))];
        let input = input([Pad(0), Pad(1)].into_iter().flat_map(south));
        assert_eq!(to_value(Line::new(0, &input.events()[3], &input)).unwrap()["pad"], 1);
        let mut actions = Actions::new(Bindings::new().with("jump".to_owned(), PadButton::South));
        actions.update(&input);
        let mut totals = Totals::new(&actions.bindings);
        totals.add(&input, &actions);
        let totals = to_value(totals).unwrap();
        assert_eq!(totals["presses"], json!({"GamepadSouth": 2}));
        assert_eq!(totals["actions"], json!({"jump": 2}));
    }
}
