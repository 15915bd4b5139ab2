//! How far ahead of plain interpolation the picture is drawn, and keeping the phase that allows it.
//!
//! Plain interpolation draws the moment a whole tick ago, since the next frame may come before the
//! next tick. That wait is needless where frames are in phase with the ticks, or where the next tick
//! can be guessed.

use core::time::Duration;

use crate::input::OVERSHOOT;
use crate::pace::{Fit, Pacer, PhaseLock, TickSync};
use crate::time::{Speed, nanos, span};
use crate::world::LoopState;

/// The picture runs at most this much fast or slow while its lead changes.
const MAX_CHANGE: f32 = 0.05;
/// A share of a tick that is only the error of rounding.
pub(super) const ROUNDING: f32 = 1e-3;

#[derive(Default)]
pub(super) struct Lead {
    /// In ticks. At 1 the picture shows the present.
    pub share: f32,
    /// Whether the picture may lie beyond the last tick.
    pub reaches_ahead: bool,
    /// How the frames fit the ticks, while game time runs at its normal speed.
    fit: Option<Fit>,
    lock: PhaseLock,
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
        let fit = period.and_then(|period| sync.fit(period, steps.rate()));
        self.fit = fit.filter(|_| may_steer || is_aligned());
        let steered = self.fit.filter(|_| is_on_time && clock.is_running() && !is_aligned());
        self.lock.wants_slip = false;
        let Some(fit) = steered.filter(|_| !paced.is_zero()) else { return paced };
        let tick = nanos(steps.rate().period());
        let error = fit.phase_error(nanos(steps.around(clock.ahead(paced)).0), tick);
        let step = (tick / fit.frames_per_tick) as i64;
        let correction =
            self.lock.correct(sync, error, step, self.share == 0.0 || self.reaches_ahead);
        span(nanos(paced).saturating_add_signed(correction))
    }

    /// The ratio at which game time follows the frames, if it does.
    pub fn ratio(&self) -> Option<f64> {
        self.fit.map(|fit| fit.ratio)
    }

    /// Whether each frame ends a tick, so that its picture needs no guess to show the present.
    pub fn has_whole_ticks(&self) -> bool {
        self.fit.is_some_and(|fit| fit.frames_per_tick == 1)
    }

    /// Moves the lead towards all that this frame allows, given whether it `guesses`.
    #[inline]
    pub fn update(&mut self, state: &LoopState, guesses: bool) {
        if self.fit.is_none() && !guesses && !self.reaches_ahead && self.share == 0.0 {
            return;
        }
        let LoopState { clock, steps, .. } = state;
        let tick = steps.rate().period();
        let is_in_phase = |fit: &Fit| {
            let error = fit.phase_error(nanos(clock.now() - steps.last_end()), nanos(tick));
            error.unsigned_abs() <= nanos(tick) / 1000 && !self.lock.wants_slip
        };
        let wanted = match self.fit.filter(is_in_phase) {
            _ if guesses => 1.0 + 1.0 / OVERSHOOT as f32,
            Some(fit) => 1.0 / fit.frames_per_tick as f32,
            None => 0.0,
        };
        // Before the first tick nothing has moved, so nothing can jump.
        let most = match state.ticks() {
            0 if state.frame.delta.is_zero() => f32::INFINITY,
            _ => MAX_CHANGE * state.frame.delta.div_duration_f32(tick),
        };
        self.share += (wanted - self.share).clamp(-most, most);
        self.reaches_ahead = guesses || (self.reaches_ahead && self.share > wanted);
        if !self.reaches_ahead {
            self.share = self.share.min(1.0 - steps.blend(clock.now()));
        }
    }
}
