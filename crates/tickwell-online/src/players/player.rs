//! What one player does in one tick.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::Vec2;

use crate::controls::Controls;

/// A press that nobody has consumed is forgotten after this long.
const LONGEST_BUFFER: Duration = Duration::from_secs(1);

/// One player's actions in the latest tick. They are the same on every machine.
///
/// The questions are those of [`Actions`](tickwell::Actions). Values come in 254 steps, and the pointer
/// in sixteenths of a unit. A tick has up to three presses of an action, and any more follow in the next.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player<A> {
    /// The actions that are not at rest.
    active: Vec<Active<A>>,
    /// Recent presses, each with its age.
    buffer: Vec<(A, Duration)>,
    pointer: Option<Vec2>,
    has_left: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Active<A> {
    action: A,
    held: bool,
    presses: u32,
    released: bool,
    /// It is there where it does not follow from the button.
    value: Option<f32>,
}

impl<A> Active<A> {
    fn is_at_rest(&self) -> bool {
        !self.held && self.presses == 0 && !self.released && self.value.is_none()
    }
}

impl<A: Clone + PartialEq> Player<A> {
    pub(super) fn new() -> Self {
        Self { active: Vec::new(), buffer: Vec::new(), pointer: None, has_left: false }
    }

    /// Whether it is down.
    pub fn held(&self, action: A) -> bool {
        self.find(&action).is_some_and(|it| it.held)
    }

    /// Whether it was pressed, however briefly.
    pub fn pressed(&self, action: A) -> bool {
        self.presses(action) > 0
    }

    /// How many times it was pressed.
    pub fn presses(&self, action: A) -> u32 {
        self.find(&action).map_or(0, |it| it.presses)
    }

    /// Whether it came up.
    pub fn released(&self, action: A) -> bool {
        self.find(&action).is_some_and(|it| it.released)
    }

    /// From 0 to 1: how far a stick or a trigger is pushed, and 1 for a button held or tapped.
    pub fn value(&self, action: A) -> f32 {
        let value = |it: &Active<A>| it.value.unwrap_or((it.held || it.presses > 0).into());
        self.find(&action).map_or(0.0, value)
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

    /// Uses up one press that was made within the last `window`, and says whether there was one. A
    /// press is remembered for a second at most.
    pub fn consume(&mut self, action: A, window: Duration) -> bool {
        let place = self.buffer.iter().position(|(it, age)| *it == action && *age <= window);
        place.map(|place| self.buffer.remove(place)).is_some()
    }

    /// Where the pointer of this player's machine is on the canvas, unless it is outside the window.
    pub fn pointer(&self) -> Option<Vec2> {
        self.pointer
    }

    /// Whether this player has left the match or has timed out. Such a player does nothing. Every
    /// machine sees that from the same tick on.
    pub fn has_left(&self) -> bool {
        self.has_left
    }

    /// Begins a tick that lasts for `delta`. What is held stays held.
    pub(super) fn begin_tick(&mut self, delta: Duration) {
        self.active.retain_mut(|it| {
            (it.presses, it.released) = (0, false);
            !it.is_at_rest()
        });
        self.buffer.retain_mut(|(_, age)| {
            *age = age.saturating_add(delta);
            *age <= LONGEST_BUFFER
        });
    }

    /// Adds to this tick's input. After a hit-stop, a tick has that of all the ticks that it has missed.
    pub(super) fn apply(&mut self, controls: &Controls, actions: &[A]) {
        for (place, action) in actions.iter().enumerate() {
            let before = self.active.iter().position(|it| it.action == *action);
            let before = before.map(|it| self.active.remove(it));
            let (held, presses) = (controls.held >> place & 1 == 1, controls.presses(place));
            let was_released = before.as_ref().is_some_and(|it| it.released || (it.held && !held));
            let now = Active {
                action: action.clone(),
                held,
                presses: presses + before.map_or(0, |it| it.presses),
                released: was_released || controls.released >> place & 1 == 1,
                value: controls.value(place),
            };
            self.buffer.extend((0..presses).map(|_| (action.clone(), Duration::ZERO)));
            self.active.extend((!now.is_at_rest()).then_some(now));
        }
        (self.pointer, self.has_left) = (controls.pointer(), controls.has_left);
    }

    fn find(&self, action: &A) -> Option<&Active<A>> {
        self.active.iter().find(|it| it.action == *action)
    }
}
