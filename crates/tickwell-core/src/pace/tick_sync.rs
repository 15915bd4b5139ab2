//! Keeps ticks in phase with frames that come at their rate, so that a tick ends as each frame starts.

use super::fixed_rate::{PHASE_TOLERANCE, TICK_LEAD};
use crate::time::Rate;

/// Game time runs at most a twentieth fast or slow to come into phase.
const MAX_SLEW: i64 = 20;

/// How ticks are fitted to frames that come at the tick rate, or at a multiple or a divisor of it.
///
/// Game time comes into phase by running up to 5% fast or slow. That is not done once a game has nudged
/// its ticks, nor while it follows another clock. Where the display drifts, `InPhase` slips by one step
/// now and then: at 59.94 Hz, the picture runs 5% fast for a third of a second in every 17 seconds.
///
/// A game that declares its state, or that calls [`set_look_ahead`](crate::Context::set_look_ahead), is not
/// brought into phase. Unless it is `Locked`, its ticks keep to real time, so that its run is the same on any
/// display.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TickSync {
    /// Ticks keep their own phase, and without look-ahead the picture is a whole tick behind.
    Free,
    /// Where the rates agree within 0.15%, a tick ends just as a frame starts, and the picture shows
    /// it at once. Game time stays within a tick of real time. This is the default.
    InPhase,
    /// The same within 0.5%, and game time follows the frames for good: at 59.94 Hz a game of 60 Hz
    /// runs 0.1% slow. [`Context::lock_ratio`](crate::Context::lock_ratio) tells its audio by how much.
    Locked,
}

/// How frames fit the ticks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Fit {
    /// It is 1 where a frame has one tick or more.
    pub frames_per_tick: u64,
    /// The game time that a second of frames covers, in seconds.
    pub ratio: f64,
}

impl TickSync {
    /// How frames with a period of this many nanoseconds fit the ticks, if they do.
    #[inline]
    pub(crate) fn fit(self, frame_nanos: f64, ticks: Rate) -> Option<Fit> {
        let tolerance = match self {
            Self::Free => return None,
            Self::InPhase => 0.0015,
            Self::Locked => 0.005,
        };
        let ticks_per_frame = frame_nanos * ticks.as_hz() / 1e9;
        let whole = |count: f64| ((count + 0.5) as u64).max(1);
        let frames_per_tick = whole(ticks_per_frame.recip());
        let ratio = whole(ticks_per_frame) as f64 / frames_per_tick as f64 / ticks_per_frame;
        ((ratio - 1.0).abs() <= tolerance).then_some(Fit { frames_per_tick, ratio })
    }
}

impl Fit {
    /// The nanoseconds to the nearest moment that is in phase, from one that lies `into` a tick.
    #[inline]
    pub fn phase_error(self, into: u64, tick_nanos: u64) -> i64 {
        let step = tick_nanos / self.frames_per_tick;
        let phase = into.saturating_mul(self.frames_per_tick) % tick_nanos / self.frames_per_tick;
        match phase {
            ..=PHASE_TOLERANCE => 0,
            _ if phase < step / 2 => TICK_LEAD as i64 - phase as i64,
            _ => (step - phase + TICK_LEAD) as i64,
        }
    }
}

/// Holds the phase by making frames a little longer or shorter in game time.
///
/// A display's clock drifts against the system's, so that adds up. Before it comes to a whole step
/// between two frames, game time slips back by one. The picture is drawn less early meanwhile.
#[derive(Clone, Debug, Default)]
pub(crate) struct PhaseLock {
    /// How far the corrections have put game time ahead of real time, in nanoseconds.
    gained: i64,
    pub slip: Slip,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Slip {
    #[default]
    None,
    /// Game time is to lose a step. Until it has, some frames will end no tick, so it can begin only
    /// once the picture is no longer drawn early.
    Waiting,
    UnderWay,
}

impl PhaseLock {
    /// The nanoseconds to add to a frame that would otherwise miss its phase by `error`. Moments that
    /// are in phase lie `step` apart. Game time begins to lose a step only if it `may_lose` one.
    pub fn correct(&mut self, sync: TickSync, error: i64, step: i64, may_lose: bool) -> i64 {
        if sync == TickSync::Locked {
            self.gained = 0;
        }
        let limit = step / MAX_SLEW;
        let in_phase = self.gained + error;
        let waits = in_phase > 0 && !may_lose && error.abs() <= limit;
        self.slip = match self.slip {
            _ if in_phase.abs() <= step - step / 4 => Slip::None,
            Slip::None | Slip::Waiting if waits => Slip::Waiting,
            _ => Slip::UnderWay,
        };
        let slips = self.slip == Slip::UnderWay;
        let correction = if slips { error - step * in_phase.signum() } else { error };
        let correction = correction.clamp(-limit, limit);
        self.gained += correction;
        correction
    }
}
