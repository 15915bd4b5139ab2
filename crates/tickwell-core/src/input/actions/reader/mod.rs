//! Reads a tick's or a frame's input as a game's actions.

mod tracking;

use alloc::collections::VecDeque;
use alloc::vec::Vec;
use core::time::Duration;

use super::{Bindings, Control};
use crate::input::notches::Notches;
use crate::input::pad::Axes;
use crate::input::{Button, DeadZone, Pad, Vec2};

/// A control on one particular device.
type Source = (Control, Option<Pad>);

fn source(button: Button) -> Source {
    (button.into(), if let Button::Pad(pad, _) = button { Some(pad) } else { None })
}

/// The state of a game's actions. Call [`update`](Self::update) once in each tick, and then ask.
///
/// Every press of a bound control counts once, also while another binding holds the same action.
/// The action is released when the last of them is. Keys do nothing during text entry.
///
/// It can be part of the game's [`State`](crate::State). A load or a rewind then leaves its public
/// fields as the player has set them. It follows the keys that are really down, and counts no press
/// for them.
///
/// ```
/// # use std::time::Duration;
/// # use tickwell_core::*;
/// #[derive(Clone, Copy, PartialEq)]
/// enum Act { Left, Right, Jump }
///
/// struct Runner { actions: Actions<Act>, x: f32, on_ground: bool }
///
/// impl Game for Runner {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         self.actions.update(tick.input());
///         self.x += self.actions.axis(Act::Left, Act::Right) * tick.seconds();
///         // A press made just before landing still jumps.
///         if self.on_ground && self.actions.consume(Act::Jump, Duration::from_millis(100)) {
///             self.on_ground = false;
///         }
///     }
/// }
/// ```
// This is stored data: its fields keep their names and their order.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(bound(serialize = "A: serde::Serialize", deserialize = "A: serde::Deserialize<'de>"))]
pub struct Actions<A> {
    /// They can be changed at any time. What is held stays held until it is let go.
    #[serde(with = "crate::saved::setting")]
    pub bindings: Bindings<A>,
    /// The one gamepad to listen to, for one player among several. By default, all of them.
    #[serde(with = "crate::saved::setting")]
    pub pad: Option<Pad>,
    /// For the sticks.
    #[serde(with = "crate::saved::setting")]
    pub dead_zone: DeadZone,
    /// Whether keys trigger actions during text entry too, as a console's own shortcuts should.
    #[serde(with = "crate::saved::setting")]
    pub while_typing: bool,
    /// Which sources hold which actions.
    active: Vec<(A, Source)>,
    presses: Vec<(A, Source, u32)>,
    releases: Vec<A>,
    buffer: VecDeque<(A, Duration)>,
    /// The end of the latest update, counted from the start of the first.
    now: Duration,
    /// This and the next four fields are the state of the devices. During an update they follow the
    /// event being processed, and afterwards they hold the state at its end.
    held: Vec<Button>,
    pushed: Vec<Source>,
    axes: Axes,
    notches: Notches,
    typing: bool,
    #[serde(skip)]
    scratch: Vec<Button>,
}

impl<A: Clone + PartialEq> Actions<A> {
    /// Actions at rest.
    pub fn new(bindings: Bindings<A>) -> Self {
        Self {
            bindings,
            pad: None,
            dead_zone: DeadZone::default(),
            while_typing: false,
            active: Vec::new(),
            presses: Vec::new(),
            releases: Vec::new(),
            buffer: VecDeque::new(),
            now: Duration::ZERO,
            held: Vec::new(),
            pushed: Vec::new(),
            axes: Axes::default(),
            notches: Notches::default(),
            typing: false,
            scratch: Vec::new(),
        }
    }

    /// Whether any of its bindings is down.
    pub fn held(&self, action: A) -> bool {
        self.active.iter().any(|(it, _)| *it == action)
    }

    /// Whether it was pressed, however briefly.
    pub fn pressed(&self, action: A) -> bool {
        self.presses(action) > 0
    }

    /// How many times it was pressed.
    pub fn presses(&self, action: A) -> u32 {
        let counts = self.presses.iter().filter(|(it, ..)| *it == action);
        counts.fold(0, |sum, (.., count)| sum.saturating_add(*count))
    }

    /// Whether the last of its bindings came up.
    pub fn released(&self, action: A) -> bool {
        self.releases.contains(&action)
    }

    /// From 0 to 1: how far a stick or a trigger is pushed, and 1 for a button held or tapped.
    pub fn value(&self, action: A) -> f32 {
        let is_analogue = |control: Control| match control {
            Control::Pad(button) => button.axis().is_some(),
            control => matches!(control, Control::Stick(..)),
        };
        let held = self.active.iter().map(|(it, source)| (it, source));
        let mut sources = held.chain(self.presses.iter().map(|(it, source, _)| (it, source)));
        // These count as fully pressed: digital controls, controls that are bound only in a chord,
        // and triggers that report no analogue value.
        let is_full = |&(control, pad): &Source| {
            !is_analogue(control)
                || !self.bindings.of(action.clone()).contains(&control.into())
                || (matches!(control, Control::Pad(_))
                    && pad.is_some_and(|pad| self.amount(control, pad) == 0.0))
        };
        if sources.any(|(it, source)| *it == action && is_full(source)) {
            return 1.0;
        }
        let pads = self.axes.0.iter().map(|it| it.0).filter(|pad| self.listens_to(Some(*pad)));
        let plain = self.bindings.of(action).iter().filter(|binding| binding.required_holds() == 0);
        let amounts =
            pads.flat_map(|pad| plain.clone().map(move |it| self.amount(it.control, pad)));
        amounts.fold(0.0, f32::max)
    }

    /// From −1 to 1, from two opposed actions.
    pub fn axis(&self, negative: A, positive: A) -> f32 {
        self.value(positive) - self.value(negative)
    }

    /// A direction from four actions, no longer than 1, so that diagonals are not faster.
    pub fn vector(&self, left: A, right: A, up: A, down: A) -> Vec2 {
        let sum = Vec2::new(self.axis(left, right), self.axis(up, down));
        sum * sum.length().max(1.0).recip()
    }

    /// Uses up one press that was made within the last `window`, and says whether there was one.
    pub fn consume(&mut self, action: A, window: Duration) -> bool {
        let is_match =
            |(it, at): &(A, Duration)| *it == action && self.now.saturating_sub(*at) <= window;
        self.buffer.iter().position(is_match).and_then(|index| self.buffer.remove(index)).is_some()
    }

    /// How far a stick or a trigger is pushed.
    fn amount(&self, control: Control, pad: Pad) -> f32 {
        match control {
            Control::Stick(stick, direction) => {
                direction.component_of(self.dead_zone.apply(self.axes.stick(pad, stick)))
            }
            Control::Pad(button) => button.axis().map_or(0.0, |axis| self.axes.get(pad, axis)),
            _ => 0.0,
        }
    }

    fn listens_to(&self, pad: Option<Pad>) -> bool {
        self.pad.zip(pad).is_none_or(|(ours, it)| ours == it)
    }
}
