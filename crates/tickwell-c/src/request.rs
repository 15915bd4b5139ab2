//! What the program asks of the loop.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::{Bindings, Message};

use crate::buttons::Action;
use crate::memory::Patch;

/// One that is made in a tick is granted as the tick ends. Any other goes to the game as a message, so
/// that a recording has it. This is stored data: add new variants at the end.
#[derive(Clone, Serialize, Deserialize)]
pub enum Request {
    Quit,
    Fail(String),
    SetPaused(bool),
    SetSpeed(f64),
    Rewind,
    Save(String),
    Load(String),
    Snapshot(String),
    Restore(String),
    /// Starts the timer with this id, or stops it.
    SetTimer(i32, Option<Timing>),
    Bind(Bindings<Action>),
    /// Whether the game takes text outside its ticks.
    Typing(bool),
    /// The program has changed its state outside a tick.
    Patch(Vec<Patch>),
    StopLookAhead,
}

impl Request {
    pub fn is_about_saves(&self) -> bool {
        matches!(self, Self::Save(_) | Self::Load(_) | Self::Snapshot(_) | Self::Restore(_))
    }

    pub fn saves(&self, name: &str) -> bool {
        matches!(self, Self::Save(it) if it == name)
    }
}

impl Message for Request {
    const NAME: &'static str = "c request";
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Timing {
    pub delay: Duration,
    /// It is zero for a timer that fires once.
    pub period: Duration,
}

/// Patches that may hold typed text in a form that cannot be masked. No crash recording has them.
#[derive(Serialize, Deserialize)]
pub struct TypedPatches(pub Vec<Patch>);

impl Message for TypedPatches {
    const NAME: &'static str = "c typed patches";
}
