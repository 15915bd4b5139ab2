//! What a tick is given.

use core::ops::{Deref, DerefMut};
use core::time::Duration;

use super::Context;
use crate::input::Input;
use crate::time::{GameInstant, Span};

/// One fixed step of the game. All of [`Context`] can be called on it too.
pub struct Tick<'a, G> {
    pub(in crate::world) cx: &'a mut Context<G>,
    pub(in crate::world) input: &'a Input,
    pub(in crate::world) span: Span,
}

impl<'a, G> Tick<'a, G> {
    /// The input of this tick. The borrow is apart from the tick's, so that a game can walk the
    /// events and schedule tasks as it goes.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// Which tick this is. The first is 1. Like game time, it goes back with a load or a rewind.
    pub fn number(&self) -> u64 {
        self.span.number
    }

    /// The game time at which this tick begins; it ends at [`now`](Context::now). The moments of
    /// its input, such as [`Input::pressed_at`], are counted from here.
    pub fn started_at(&self) -> GameInstant {
        self.span.start
    }

    /// The length of a tick. It does not change with the speed or the frame rate.
    pub fn delta(&self) -> Duration {
        self.span.rate.period()
    }

    /// The length of a tick, in seconds.
    pub fn seconds(&self) -> f32 {
        self.span.rate.as_hz().recip() as f32
    }
}

impl<G> Deref for Tick<'_, G> {
    type Target = Context<G>;
    fn deref(&self) -> &Context<G> {
        self.cx
    }
}

impl<G> DerefMut for Tick<'_, G> {
    fn deref_mut(&mut self) -> &mut Context<G> {
        self.cx
    }
}
