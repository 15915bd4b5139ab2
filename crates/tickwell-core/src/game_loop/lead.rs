//! How far ahead of plain interpolation the picture is drawn, and keeping the phase that allows it.
//!
//! Plain interpolation draws the moment a whole tick ago, since the next frame may come before the
//! next tick. That wait is needless where frames are in phase with the ticks, or where the next tick
//! can be guessed.

use core::time::Duration;

use crate::input::Input;
use crate::pace::{Fit, Pacer, PhaseLock, Slip, TickSync};
use crate::time::{Speed, nanos, span};
use crate::world::LoopState;

/// The picture runs at most this much fast or slow while its lead changes.
const MAX_CHANGE: f32 = 0.05;
/// A share of a tick that is only the error of rounding.
pub(super) const ROUNDING: f32 = 1e-3;
/// Look-ahead draws this share of a tick beyond the present, for the time that drawing takes.
const OVERSHOOT: f32 = 0.125;
/// A frame that has a whole tick to itself shows at least this share of it.
const MOST_OF_A_TICK: f32 = 0.55;
/// A picture is moved on by at most this many times its distance from the moment before that is in
/// phase. The lead of a display that drifts past that moment then changes slowly, and not at once.
const MAX_ROUNDING_UP: f32 = 9.0;

#[derive(Clone, Default)]
pub(super) struct Lead {
    /// In ticks. At 1 the picture shows the present.
    pub share: f32,
    /// Whether the picture may lie beyond the last tick.
    pub reaches_ahead: bool,
    /// How the frames fit the ticks, while game time runs at its normal speed.
    fit: Option<Fit>,
    /// Whether the frames and the ticks are being kept in phase.
    holds_phase: bool,
    lock: PhaseLock,
    /// By what share of a tick the latest frame was made longer, to bring it into phase.
    correction: f32,
}

impl Lead {
    /// Returns the real time that a live frame stands for: `paced`, or what brings it nearer its phase.
    /// One that is late tells nothing of the phase of those that follow.
    #[inline]
    pub fn steer(
        &mut self,
        paced: Duration,
        is_on_time: bool,
        sync: TickSync,
        state: &LoopState,
        pacer: &Pacer,
        may_steer: bool,
    ) -> Duration {
        let LoopState { clock, steps, .. } = state;
        let is_aligned = || pacer.aligns_with(steps.rate());
        let is_normal = sync != TickSync::Free && clock.speed() == Speed::NORMAL;
        let period = is_normal.then(|| pacer.exact_period()).flatten();
        self.fit = period.and_then(|period| sync.fit(period, steps.rate()));
        self.holds_phase = self.fit.is_some() && (may_steer || is_aligned());
        self.correction = 0.0;
        let steers = may_steer && is_on_time && clock.is_running() && !paced.is_zero();
        let Some(fit) = self.fit.filter(|_| steers && !is_aligned()) else {
            self.lock.slip = Slip::None;
            return paced;
        };
        let tick = nanos(steps.rate().period());
        let error = fit.phase_error(nanos(steps.around(clock.ahead(paced)).0), tick);
        let step = (tick / fit.frames_per_tick) as i64;
        let correction =
            self.lock.correct(sync, error, step, self.share == 0.0 || self.reaches_ahead);
        self.correction = correction as f32 / tick as f32;
        span(nanos(paced).saturating_add_signed(correction))
    }

    /// The ratio at which game time follows the frames, if it does.
    pub fn ratio(&self) -> Option<f64> {
        self.fit.filter(|_| self.holds_phase).map(|fit| fit.ratio)
    }

    /// Whether each frame ends a tick, so that its picture needs no guess to show the present.
    pub fn has_whole_ticks(&self) -> bool {
        self.holds_phase && self.fit.is_some_and(|fit| fit.frames_per_tick == 1)
    }

    /// Moves the lead towards all that this frame allows, given whether it `guesses`, and the latest `input`.
    #[inline]
    pub fn update(&mut self, state: &LoopState, guesses: bool, input: &Input) {
        if !self.holds_phase && !guesses && !self.reaches_ahead && self.share == 0.0 {
            return;
        }
        let LoopState { clock, steps, .. } = state;
        let into_tick = steps.blend(clock.now());
        let wanted = match self.fit {
            Some(fit) if guesses => 1.0 + rounding_up(fit, into_tick),
            // The lead would otherwise be cut back again and again, at the ends of ticks.
            None if guesses && input.is_busy() => self.share.max(1.0),
            None if guesses => 1.0 + OVERSHOOT,
            Some(fit) if self.holds_phase && self.lock.slip != Slip::Waiting => {
                let step = 1.0 / fit.frames_per_tick as f32;
                step - ((into_tick + ROUNDING) % step - 2.0 * ROUNDING).max(0.0)
            }
            _ => 0.0,
        };
        let passed = state.frame.delta.div_duration_f32(steps.rate().period());
        // Before the first tick nothing has moved, so nothing can jump.
        let most = match state.ticks() {
            0 if state.frame.delta.is_zero() => f32::INFINITY,
            _ => (MAX_CHANGE * passed).max(self.correction.abs()),
        };
        let standing_still = self.share - passed;
        self.share += (wanted - self.share).clamp(-most - self.correction, most - self.correction);
        self.reaches_ahead = guesses || (self.reaches_ahead && self.share > wanted);
        if !self.reaches_ahead {
            self.share = self.share.min(1.0 - into_tick);
        } else if input.is_busy() {
            // What is held could still be let go before the next tick begins, so that tick is not shown.
            let end_of_tick = if into_tick > ROUNDING { 2.0 + ROUNDING / 2.0 } else { 1.0 };
            self.share = self.share.min((end_of_tick - into_tick).max(standing_still));
        }
    }
}

/// How far beyond the present to draw frames that fit the ticks, but have a phase of their own.
///
/// Each picture is drawn as it would be a little later, when it is in phase. A display's phase could
/// otherwise have every press begin with a picture that shows next to nothing of it.
fn rounding_up(fit: Fit, into_tick: f32) -> f32 {
    let step = 1.0 / fit.frames_per_tick as f32;
    let phase = into_tick % step;
    let aim = step.min(MOST_OF_A_TICK) + ROUNDING / 2.0;
    (aim - phase).clamp(0.0, MAX_ROUNDING_UP * phase)
}
