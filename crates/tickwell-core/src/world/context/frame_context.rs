//! What the frame hook and frame tasks are given.

use core::ops::{Deref, DerefMut};
use core::time::Duration;

use super::Context;
use crate::input::Input;
use crate::time::RealInstant;

/// One pass of the loop, as the frame hook and frame tasks see it. All of [`Context`] can be called
/// on it too.
pub struct FrameContext<'a, G> {
    pub(super) cx: &'a mut Context<G>,
    input: &'a Input,
    unclaimed: &'a Input,
    pub(super) delta: Duration,
}

impl<'a, G> FrameContext<'a, G> {
    #[inline]
    pub(crate) fn new(cx: &'a mut Context<G>, input: &'a Input, unclaimed: &'a Input) -> Self {
        Self { delta: cx.state.frame.delta, cx, input, unclaimed }
    }

    /// The input since the last frame. It goes on while the game is paused.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// The same without what [`Game::claim`](crate::Game::claim) took, for play that runs in frames.
    pub fn unclaimed_input(&self) -> &'a Input {
        self.unclaimed
    }

    /// Which frame this is. The first is 1.
    pub fn number(&self) -> u64 {
        self.cx.state.frame.number
    }

    /// The game time since this hook or task last ran: scaled, clamped, and zero while paused.
    pub fn delta(&self) -> Duration {
        self.delta
    }

    /// [`delta`](Self::delta), in seconds.
    pub fn seconds(&self) -> f32 {
        self.delta.as_secs_f32()
    }

    /// The game time that this frame is expected to last, corrected by the last prediction's error.
    ///
    /// [`delta`](Self::delta) tells of the frame before. A variable-step game that moves by this
    /// instead is where it should be when a costly frame is shown, and still never drifts.
    pub fn predicted_delta(&self) -> Duration {
        self.cx.state.frame.predicted_delta
    }

    /// Real time since the first frame.
    pub fn real_now(&self) -> RealInstant {
        self.cx.state.frame.real_now
    }

    /// Real time since the last frame, just as it was measured.
    pub fn raw_delta(&self) -> Duration {
        self.cx.state.frame.raw_delta
    }

    /// Real time since the last frame, without the noise of measuring it: a whole number of frame
    /// periods while the frames keep to their rate. Its sum does not drift from real time.
    pub fn smoothed_delta(&self) -> Duration {
        self.cx.state.frame.smoothed_delta
    }

    /// The game time that this frame gave up to a stall or to ticks that could not keep up.
    pub fn dropped(&self) -> Duration {
        self.cx.state.frame.dropped
    }

    /// Says that this run of [`Game::frame`](crate::Game::frame) has changed nothing, in the game or in
    /// the loop. [Look-ahead](Context::set_look_ahead) then predicts a tick again only after new input, as
    /// in a game without that hook, and not in every frame.
    pub fn keep_prediction(&mut self) {
        self.cx.state.pacing.keeps_prediction = true;
    }
}

impl<G> Deref for FrameContext<'_, G> {
    type Target = Context<G>;
    fn deref(&self) -> &Context<G> {
        self.cx
    }
}

impl<G> DerefMut for FrameContext<'_, G> {
    fn deref_mut(&mut self) -> &mut Context<G> {
        self.cx
    }
}
