//! What the program can ask during one turn: the time, and the input of a tick or a frame.

use std::collections::VecDeque;
use std::ffi::CString;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{Actions, Button, Event, Input, Pad, PadAxis, Stick, Vec2};

use crate::buttons::{Action, PAD_AXES, Source};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct View {
    pub tick: u64,
    pub time: Duration,
    pub tick_length: Duration,
    /// For a task, the game time since its last run.
    pub elapsed: Duration,
    pub blend: f32,
    pub speed: f64,
    pub is_paused: bool,
    pub counts: bool,
    /// The timers that fire in this tick, and how often each does.
    pub fired: Vec<(i32, u64)>,
    pub save_outcome: Option<CString>,
    pub input: InputView,
}

/// An [`Input`] and its actions, as data that can be sent to another process.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct InputView {
    /// All that is not at rest.
    readings: Vec<(Source, Reading)>,
    pub presses: VecDeque<Source>,
    pub pads: Vec<Pad>,
    pub pointer: Vec2,
    pub motion: Vec2,
    pub wheel: Vec2,
    pub text: VecDeque<char>,
}

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Reading {
    pub is_down: bool,
    /// Whether it is still down at the end.
    is_held: bool,
    pub presses: u32,
    pub releases: u32,
    pub repeats: u32,
    pub value: f32,
}

impl InputView {
    /// `actions` have been updated with `input`. A pointer that has left the window stays at `pointer`.
    pub fn of(input: &Input, actions: &Actions<Action>, pointer: Vec2) -> Self {
        let mut this = Self {
            pads: input.pads().into(),
            pointer: input.pointer().map_or(pointer, |it| it.canvas),
            motion: input.motion(),
            wheel: input.wheel(),
            text: input.text().chars().collect(),
            ..Self::default()
        };
        input.all_held().iter().for_each(|button| this.read_button(input, *button));
        for timed in input.events() {
            match timed.event {
                Event::Pressed(button) => {
                    this.presses.push_back(Source::of_button(button));
                    this.read_button(input, button);
                }
                Event::Released(button) => this.read_button(input, button),
                Event::Repeated(key) => this.reading_mut(Source::Button(key.into())).repeats += 1,
                _ => {}
            }
        }
        for &pad in input.pads() {
            for axis in PAD_AXES {
                let value = position(input, pad, axis);
                if value != 0.0 {
                    this.reading_mut(Source::Axis(pad, axis)).value = value;
                }
            }
        }
        for (&action, _) in actions.bindings.iter() {
            let reading = Reading {
                is_down: actions.held(action) || actions.pressed(action),
                is_held: actions.held(action),
                presses: actions.presses(action),
                releases: actions.released(action).into(),
                repeats: 0,
                value: actions.value(action),
            };
            if reading != Reading::default() {
                this.readings.push((Source::Action(action), reading));
            }
        }
        this
    }

    pub fn reading(&self, source: Source) -> Reading {
        self.readings.iter().find(|(it, _)| *it == source).map(|it| it.1).unwrap_or_default()
    }

    /// Keeps only what is held, for a picture of a frame whose input the program has seen already.
    pub fn forget_changes(&mut self) {
        for (_, reading) in &mut self.readings {
            let Reading { is_down, is_held, value, .. } = *reading;
            let value = if is_down && !is_held { 0.0 } else { value };
            *reading = Reading { is_down: is_held, is_held, value, ..Reading::default() };
        }
        self.presses.clear();
        (self.motion, self.wheel, self.text) = Default::default();
    }

    fn read_button(&mut self, input: &Input, button: Button) {
        let reading = self.reading_mut(Source::of_button(button));
        reading.is_down = input.active(button);
        reading.value = f32::from(reading.is_down);
        reading.is_held = input.held(button);
        reading.presses = input.presses(button);
        reading.releases = input.releases(button);
    }

    fn reading_mut(&mut self, source: Source) -> &mut Reading {
        let place = self.readings.iter().position(|(it, _)| *it == source).unwrap_or_else(|| {
            self.readings.push((source, Reading::default()));
            self.readings.len() - 1
        });
        &mut self.readings[place].1
    }
}

/// A stick's dead zone has been taken out.
fn position(input: &Input, pad: Pad, axis: PadAxis) -> f32 {
    match axis {
        PadAxis::LeftX => input.stick(pad, Stick::Left).x,
        PadAxis::LeftY => input.stick(pad, Stick::Left).y,
        PadAxis::RightX => input.stick(pad, Stick::Right).x,
        PadAxis::RightY => input.stick(pad, Stick::Right).y,
        trigger => input.pad_axis(pad, trigger),
    }
}
