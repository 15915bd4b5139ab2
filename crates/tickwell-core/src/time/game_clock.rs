//! Turns real time into game time: paused, scaled, and clamped across stalls.

use core::time::Duration;

use super::{GameInstant, Speed, nanos, span};

/// Who has asked for a speed. The speeds of all three multiply, so that none overwrites another.
#[derive(Clone, Copy, Debug)]
pub(crate) enum SpeedLayer {
    /// `Context::set_speed`, and the command of that name.
    Base,
    SlowMotion,
    Overlay,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct GameClock {
    now: GameInstant,
    layers: [Speed; 3],
    /// The product of the layers.
    speed: Speed,
    /// What scaling by `speed` has rounded off so far.
    carry: u32,
    /// Stopped by the game, or by a command from outside.
    pub paused: bool,
    /// Stopped by the window's policy. It is kept apart from `paused`, so that the return of focus
    /// does not undo the player's own pause.
    pub suspended: bool,
    /// Real time that this frame may still turn into game time. The rest is a stall.
    allowance: Duration,
    /// Game time given up in this frame.
    dropped: Duration,
    /// Nanoseconds that game time is still to gain, or to lose if negative.
    pub nudge: i64,
    /// The part of the nudge that the next frame takes. It is settled a frame ahead, so that the
    /// pacer can keep frames in phase with the ticks.
    slew: i64,
}

/// A clock between two frames, in a keyframe. This is stored data: its fields keep their order.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct SavedClock {
    now: GameInstant,
    layers: [Speed; 3],
    carry: u32,
    nudge: i64,
    slew: i32,
}

impl GameClock {
    /// The clock's stored form, or `None` while it is paused.
    pub fn to_saved(&self) -> Option<SavedClock> {
        let Self { now, layers, carry, nudge, .. } = *self;
        let slew = self.slew.try_into().ok()?;
        (!self.paused && !self.suspended).then_some(SavedClock { now, layers, carry, nudge, slew })
    }

    pub fn from_saved(SavedClock { now, layers, carry, nudge, slew }: SavedClock) -> Self {
        let speed = layers.into_iter().fold(Speed::NORMAL, Speed::times);
        Self { now, layers, speed, carry, nudge, slew: slew.into(), ..Self::default() }
    }

    pub fn now(&self) -> GameInstant {
        self.now
    }

    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn speed_of(&self, layer: SpeedLayer) -> Speed {
        self.layers[layer as usize]
    }

    pub fn set_speed(&mut self, layer: SpeedLayer, speed: Speed) {
        if core::mem::replace(&mut self.layers[layer as usize], speed) == speed {
            return;
        }
        let speed = self.layers.into_iter().fold(Speed::NORMAL, Speed::times);
        if speed != self.speed {
            self.speed = speed;
            self.carry = 0;
        }
    }

    /// The speed and its rounding remainder, to pass to [`backdate_speed`](Self::backdate_speed).
    #[inline]
    pub fn pace(&self) -> (Speed, u32) {
        (self.speed, self.carry)
    }

    /// Applies the current speed retroactively: the game time after `since`, which passed at the
    /// `old` speed, is rescaled. Returns a function that maps old instants to their new values.
    pub fn backdate_speed(
        &mut self,
        since: GameInstant,
        (old, carry): (Speed, u32),
    ) -> impl Fn(GameInstant) -> GameInstant + use<> {
        let new = self.speed;
        let rescale =
            move |at: GameInstant, carry| new.scale(old.unscale(nanos(at - since), carry), 0);
        let passed;
        (passed, self.carry) = rescale(self.now, carry);
        self.now = since + span(passed);
        move |at| at.min(since) + span(rescale(at, 0).0)
    }

    pub fn is_running(&self) -> bool {
        !self.paused && !self.suspended && self.speed != Speed::ZERO
    }

    /// Starts a frame in which at most `allowance` of real time counts.
    pub fn begin_frame(&mut self, allowance: Duration) {
        self.allowance = allowance;
        self.dropped = Duration::ZERO;
    }

    pub fn dropped(&self) -> Duration {
        self.dropped
    }

    /// Lets `real` time pass.
    #[inline]
    pub fn run(&mut self, real: Duration) {
        if !self.is_running() {
            return;
        }
        let kept = real.min(self.allowance);
        self.allowance -= kept;
        if kept < real {
            self.dropped += self.scaled(real - kept);
        }
        let game;
        (game, self.carry) = self.speed.scale(nanos(kept), self.carry);
        let slewed = game.saturating_add_signed(self.slew);
        self.slew -= slewed.wrapping_sub(game) as i64;
        self.now += span(slewed);
    }

    /// Sets aside the next frame's part of the nudge: up to a twentieth of a frame of `real` time.
    #[inline]
    pub fn plan_slew(&mut self, real: Duration) {
        if self.nudge != 0 && self.slew == 0 && self.is_running() {
            let limit = (nanos(self.scaled(real)) / 20) as i64;
            self.slew = self.nudge.clamp(-limit, limit);
            self.nudge -= self.slew;
        }
    }

    /// Where game time will stand `real` into the next frame, if nothing stops it.
    #[inline]
    pub fn ahead(&self, real: Duration) -> GameInstant {
        let game = nanos(self.scaled(real)).saturating_add_signed(self.slew);
        self.now + span(if self.is_running() { game } else { 0 })
    }

    /// Where game time will stand after `real` more time.
    pub fn after(&self, real: Duration) -> GameInstant {
        if self.is_running() { self.now + self.scaled(real.min(self.allowance)) } else { self.now }
    }

    /// The real time until game time reaches `moment`, if it is on its way there.
    pub fn until(&self, moment: GameInstant) -> Option<Duration> {
        let real = self.speed.real_time_for(nanos(moment - self.now));
        real.filter(|_| self.is_running()).map(span)
    }

    /// Puts game time at `moment`, for a manual step, a pause inside a tick, or a jump.
    pub fn set(&mut self, moment: GameInstant) {
        self.now = moment;
    }

    /// Drops the fraction of a nanosecond that scaling has carried, after game time was put back.
    pub fn forget_rounding(&mut self) {
        self.carry = 0;
    }

    /// Takes back game time that ticks could not keep up with, and reports it as dropped.
    pub fn drop_time(&mut self, span: Duration) {
        self.now = self.now - span;
        self.dropped += span;
    }

    /// Reports time that never was game time as dropped.
    pub fn note_dropped(&mut self, span: Duration) {
        self.dropped += span;
    }

    #[inline]
    fn scaled(&self, real: Duration) -> Duration {
        span(self.speed.scale(nanos(real), 0).0)
    }
}
