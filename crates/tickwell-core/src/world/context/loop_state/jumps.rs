//! The game's own time: how it stands still, slows down and jumps, while the loop's goes on.

use alloc::vec::Vec;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::flow::Picture;
use super::randoms::Randoms;
use super::{LoopState, Phase};
use crate::message::{Envelope, SavedMessages};
use crate::state::ValueForm;
use crate::time::{GameInstant, Shift, Speed, SpeedLayer, Steps};
use crate::world::Context;

/// The lengths of ticks differ by a nanosecond, so a jump can leave a step this much short.
const ROUNDING: Duration = Duration::from_nanos(2);

/// What a snapshot keeps of the [`LoopState`]. This is stored data: its fields keep their order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Timeline<Messages = SavedMessages> {
    pub steps: Steps,
    randoms: Randoms,
    pub messages: Messages,
    hit_stop: u32,
    slow_motion: Option<(Speed, GameInstant)>,
}

/// In a save of version 1, the messages have no form.
pub(crate) type TimelineOfVersion1 = Timeline<Vec<(Option<GameInstant>, Envelope)>>;

impl From<TimelineOfVersion1> for Timeline {
    fn from(old: TimelineOfVersion1) -> Self {
        let Timeline { steps, randoms, messages, hit_stop, slow_motion } = old;
        let messages = messages.into_iter().map(|(at, it)| (at, ValueForm::Untyped, it)).collect();
        Self { steps, randoms, messages, hit_stop, slow_motion }
    }
}

impl Timeline {
    pub fn is_consistent(&self) -> bool {
        self.messages.len() <= Envelope::MAX_WAITING
            && self.slow_motion.is_none_or(|(speed, _)| speed != Speed::ZERO)
    }

    /// About how much memory its messages take.
    pub fn bytes(&self) -> usize {
        self.messages.iter().map(|(.., envelope)| 64 + envelope.bytes.len()).sum()
    }
}

impl LoopState {
    pub fn timeline(&self) -> Timeline {
        let slow_speed = self.clock.speed_of(SpeedLayer::SlowMotion);
        Timeline {
            steps: self.steps,
            randoms: self.randoms.clone(),
            messages: self.messages.to_saved(),
            hit_stop: self.flow.hit_stop,
            slow_motion: self.flow.slow_motion_ends.map(|end| (slow_speed, end)),
        }
    }

    /// Goes to another moment of the game. The real time until the next tick stays as it is.
    pub fn jump_to(&mut self, timeline: Timeline) {
        let old = core::mem::replace(&mut self.steps, timeline.steps);
        let by_last_end = Shift { from: old.last_end(), to: self.steps.last_end() };
        self.shift_time(match self.phase {
            Phase::BeforeTick { .. } => Shift { from: old.next_end(), to: self.steps.next_end() },
            _ => by_last_end,
        });
        self.now = by_last_end.apply(self.now);
        self.frame.now = by_last_end.apply(self.frame.now);
        self.frame.predicted_now = self.frame.now;
        self.unfinished_tick = None;
        self.flow.picture = Picture::Still;
        self.randoms = timeline.randoms;
        self.messages.restore(timeline.messages);
        self.flow.hit_stop = timeline.hit_stop;
        self.set_slow_motion(timeline.slow_motion);
    }

    /// Gives up the time of the tick that is due, without running it.
    pub fn skip_tick(&mut self) {
        self.shift_time(Shift { from: self.steps.next_end(), to: self.steps.last_end() });
    }

    /// Whether a history is being rewound, and has not come to its oldest state.
    #[inline]
    pub fn runs_backwards(&self) -> bool {
        self.flow.picture == Picture::Backwards && self.clock.is_running()
    }

    #[inline]
    pub fn end_slow_motion_by(&mut self, now: GameInstant) {
        if self.flow.slow_motion_ends.is_some_and(|end| end <= now) {
            self.set_slow_motion(None);
        }
    }

    fn set_slow_motion(&mut self, slow_motion: Option<(Speed, GameInstant)>) {
        let (speed, end) = slow_motion.unzip();
        self.clock.set_speed(SpeedLayer::SlowMotion, speed.unwrap_or_default());
        self.flow.slow_motion_ends = end;
    }

    fn shift_time(&mut self, shift: Shift) {
        let now = shift.apply(self.clock.now());
        let (_, short) = self.steps.around(now);
        let is_stepping = !self.clock.is_running() && !self.stepping.time_owed.is_zero();
        self.clock.set(if is_stepping && short <= ROUNDING { now + short } else { now });
        self.messages.retime(|at| shift.apply(at));
        if let Phase::Claim { at } = &mut self.phase {
            *at = shift.apply(*at);
        }
        self.flow.shift = Some(self.flow.shift.map_or(shift, |earlier| earlier.then(shift)));
    }
}

/// Effects on the game's own time. Both are saved and rewound with the state.
impl<G> Context<G> {
    /// Freezes the game for the next `ticks` ticks, to give a hit its weight.
    ///
    /// In them game time stands still, and no hook of a tick, timer or script runs. Frames go on.
    /// Input waits for the first tick afterwards, so no press is lost. If hit-stop is under way
    /// already, the longer of the two counts.
    #[doc(alias("freeze_frame", "hitlag"))]
    pub fn hit_stop(&mut self, ticks: u32) {
        if self.state.may_steer_ticks() {
            self.state.flow.hit_stop = self.state.flow.hit_stop.max(ticks);
        }
    }

    /// Slows the game down until `lasting` of game time has passed, in place of any slow motion
    /// that is under way. At 25%, half a second takes two.
    ///
    /// It multiplies with [`set_speed`](Self::set_speed) and with the overlay's keys, and changes
    /// neither. It ends with a tick. To end it at once, give a length of zero.
    ///
    /// At a speed of zero it would never end, so the game fails: use [`hit_stop`](Self::hit_stop).
    #[doc(alias("bullet_time", "time_scale"))]
    pub fn slow_motion(&mut self, speed: Speed, lasting: Duration) {
        if speed == Speed::ZERO && !lasting.is_zero() {
            return self.fail("slow motion at speed 0 would never end: use `hit_stop`");
        }
        let end = self.state.now + lasting;
        self.state.set_slow_motion((!lasting.is_zero()).then_some((speed, end)));
    }
}
