//! What drawing is given, and what it can ask for.

use alloc::vec::Vec;
use core::cell::RefCell;
use core::time::Duration;

use serde::de::DeserializeOwned;

use crate::failure::Failure;
use crate::input::{Input, WindowId};
use crate::message::{Envelope, Message, SendError};
use crate::replay::{Playback, Timeline};
use crate::state::{Past, decode};
use crate::stats::Report;
use crate::time::{GameInstant, Rate, RealInstant, Speed};

/// Draws a game onto a `Target`: the built-in canvas, or a renderer of your own.
///
/// Drawing cannot change the game, so it can be skipped for a hidden window or repeated for an
/// uncovered one.
pub trait Draw<Target: ?Sized> {
    /// Draws the whole picture.
    fn draw(&self, target: &mut Target, frame: &Frame);
}

/// What drawing has asked for.
#[derive(Default)]
pub(crate) struct DrawRequests {
    pub messages: Vec<Envelope>,
    /// How many more messages the loop can take.
    pub room: usize,
    pub frame: bool,
    pub failure: Option<Failure>,
}

/// One pass of the loop, as drawing sees it.
pub struct Frame<'a> {
    pub(crate) now: GameInstant,
    pub(crate) real_now: RealInstant,
    pub(crate) ticks: u64,
    pub(crate) blend: f32,
    pub(crate) paused: bool,
    pub(crate) speed: Speed,
    pub(crate) rate: Option<Rate>,
    pub(crate) playback: Option<Playback>,
    pub(crate) timeline: Option<&'a Timeline>,
    pub(crate) shows_overlay: bool,
    pub(crate) window: WindowId,
    pub(crate) input: &'a Input,
    pub(crate) report: &'a Report,
    pub(crate) requests: &'a RefCell<DrawRequests>,
    pub(crate) past: &'a dyn Past,
}

impl<'a> Frame<'a> {
    /// How far to draw between the state before the last tick (0) and the state after it (1).
    /// [`Interpolated`](crate::Interpolated) does this for you.
    pub fn blend(&self) -> f32 {
        self.blend
    }

    /// The [number](crate::Tick::number) of the last tick that has run.
    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    /// Game time.
    pub fn now(&self) -> GameInstant {
        self.now
    }

    /// Real time since the first frame.
    pub fn real_now(&self) -> RealInstant {
        self.real_now
    }

    /// Whether the game is paused, by itself or by the window's policy. A [speed](Self::speed) of 0
    /// also makes game time stand still, but is no pause.
    pub fn is_paused(&self) -> bool {
        self.paused
    }

    /// How fast game time runs, with slow motion and the overlay's keys counted in.
    pub fn speed(&self) -> Speed {
        self.speed
    }

    /// How the replay is being played, or `None` if the game is live.
    pub fn playback(&self) -> Option<Playback> {
        self.playback
    }

    /// The whole of a [seekable](crate::host::Door::seekable) replay, for a renderer to draw.
    pub fn timeline(&self) -> Option<&'a Timeline> {
        self.timeline
    }

    /// Whether timing figures are wanted on top of the game; see
    /// [`Settings::overlay`](crate::Settings::overlay).
    pub fn shows_overlay(&self) -> bool {
        self.shows_overlay
    }

    /// The window that this picture is for.
    pub fn window(&self) -> WindowId {
        self.window
    }

    /// The rate that frames are paced at, unless they are uncapped.
    pub fn rate(&self) -> Option<Rate> {
        self.rate
    }

    /// The input since the last frame.
    pub fn input(&self) -> &'a Input {
        self.input
    }

    /// The timing of the run, up to the frame before this one.
    pub fn report(&self) -> &'a Report {
        self.report
    }

    /// The game's declared [`State`](crate::State) as it was `ago`, for a ghost or a kill-cam. With it
    /// comes a frame in which its [`Interpolated`](crate::Interpolated) values are drawn as they were
    /// just then. It is `None` beyond the [history](crate::State::history), or if the state is no `T`.
    ///
    /// ```
    /// # use std::time::Duration;
    /// # use tickwell_core::*;
    /// # #[derive(serde::Deserialize)] struct Level;
    /// # impl Draw<()> for Level { fn draw(&self, _: &mut (), _: &Frame) {} }
    /// # fn draw(canvas: &mut (), frame: &Frame) {
    /// if let Some((level, then)) = frame.past::<Level>(Duration::from_secs(1)) {
    ///     level.draw(canvas, &then);
    /// }
    /// # }
    /// ```
    #[doc(alias("KillCam", "Ghost"))]
    pub fn past<T: DeserializeOwned>(&self, ago: Duration) -> Option<(T, Frame<'a>)> {
        let (state, steps, early) = self.past.state_before(self.ticks, self.blend, ago)?;
        let blend = (1.0 - early.div_duration_f32(steps.rate().period())).max(0.0);
        let then = Frame { now: steps.last_end() - early, ticks: steps.count(), blend, ..*self };
        Some((decode(&state, None).ok()?, then))
    }

    /// Sends the game a message, as for a button of an immediate-mode interface.
    pub fn post<M: Message>(&self, message: &M) -> Result<(), SendError> {
        let envelope = Envelope::new(message)?;
        let mut requests = self.requests.borrow_mut();
        requests.room = requests.room.checked_sub(1).ok_or(SendError::Full)?;
        requests.messages.push(envelope);
        Ok(())
    }

    /// Asks for one more frame, where the loop would otherwise rest.
    pub fn request_frame(&self) {
        self.requests.borrow_mut().frame = true;
    }

    /// Ends the loop with an error, which the host's `run` returns.
    pub fn fail(&self, error: impl Into<Failure>) {
        let error = error.into();
        self.requests.borrow_mut().failure.get_or_insert(error);
    }
}
