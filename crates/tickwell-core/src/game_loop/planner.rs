//! Decides whether the loop needs another frame, when, and how much work fits in it.

use alloc::boxed::Box;
use core::time::Duration;

use crate::pace::{ClockFollower, FrameRate, Inactive, PaceRequest, Pacer, TickSync};
use crate::replay::FrameRecord;
use crate::stats::{Estimate, Report};
use crate::tasks::{Load, LoadGauge};
use crate::time::{Clock, RealInstant, Speed, nanos};
use crate::world::{Budget, LoopState};

/// Optional tasks leave a 24th of the frame free, but no more than this, for the host's own work
/// and for the moments in which the system takes the processor.
const HEADROOM: Duration = Duration::from_millis(1);
/// Slices stop this long before a deadline, so that the host can still meet it exactly.
const SLICE_CLEARANCE: Duration = Duration::from_micros(100);
/// A forecast that moves by less than this is kept as it was, which saves a recording a byte or two
/// in each frame. Predicted deltas make up for their own errors.
const SAME_FORECAST: Duration = Duration::from_micros(5);

/// When a loop wants its next frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wake {
    /// At this moment, which may have passed.
    At(RealInstant),
    /// Not until something arrives. Ask again after giving it anything.
    OnArrival,
    /// Never: the game has ended. Call [`Loop::finish`](crate::host::Loop::finish).
    Never,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Activity {
    /// Frames come at their rate.
    #[default]
    Running,
    /// A frame comes only when something arrives, or at the `alarm`, for a timer or waiting input.
    Resting { alarm: Option<RealInstant> },
}

#[derive(Default)]
pub(super) struct Planner {
    pub pacer: Pacer,
    activity: Activity,
    follower: Option<ClockFollower>,
    /// Whether game time is steered by the level of an audio queue.
    pub follows_card: bool,
    /// When the latest frame had to be done. `None` if frames are uncapped.
    due: Option<RealInstant>,
    draw_cost: Estimate,
    /// The cost of the latest redraw since the last frame.
    redraw_cost: Duration,
    gauge: LoadGauge,
}

impl Planner {
    /// A copy, unless it follows another clock.
    pub fn try_clone(&self) -> Option<Self> {
        (!self.has_outside_clock()).then(|| self.without_follower())
    }

    pub fn copy_from(&mut self, other: &Self) {
        *self = other.without_follower();
    }

    fn without_follower(&self) -> Self {
        Self { pacer: self.pacer.clone(), follower: None, gauge: self.gauge.clone(), ..*self }
    }

    #[inline]
    pub fn is_resting(&self) -> bool {
        self.activity != Activity::Running
    }

    #[inline]
    pub fn rest(&mut self) {
        self.activity = Activity::Resting { alarm: None };
    }

    #[inline]
    pub fn keep_running(&mut self) {
        self.activity = Activity::Running;
    }

    /// Has a resting loop run one frame `at` a moment, or sooner if it has an earlier alarm.
    pub fn set_alarm(&mut self, at: RealInstant) {
        if let Activity::Resting { alarm } = &mut self.activity {
            *alarm = Some(alarm.map_or(at, |earlier| earlier.min(at)));
        }
    }

    pub fn follow(&mut self, clock: Box<dyn Clock>) {
        self.follower = Some(ClockFollower::new(clock));
    }

    #[inline]
    pub fn has_outside_clock(&self) -> bool {
        self.follower.is_some() || self.follows_card
    }

    #[inline]
    pub fn load(&self) -> Load {
        self.gauge.load
    }

    /// When the next frame should start, if at all. `has_work` is asked only at rest.
    #[inline]
    pub fn next_frame(
        &self,
        now: RealInstant,
        has_work: impl FnOnce() -> bool,
    ) -> Option<RealInstant> {
        let deadline = self.pacer.deadline();
        match self.activity {
            Activity::Running => Some(deadline),
            Activity::Resting { .. } if has_work() => Some(now.max(deadline)),
            Activity::Resting { alarm } => alarm.map(|alarm| alarm.max(deadline)),
        }
    }

    /// Writes down the forecast for a live frame, and how much of its real time counts.
    #[inline]
    pub fn fill_record(&self, record: &mut FrameRecord, state: &LoopState, stall_limit: Duration) {
        let forecast = self.pacer.forecast();
        if forecast.abs_diff(record.forecast) >= SAME_FORECAST {
            record.forecast = forecast;
        }
        record.idle = self.is_resting() && state.pacing.frame_rate == FrameRate::OnDemand;
        record.allowance =
            if record.idle { Duration::MAX } else { stall_limit.max(self.pacer.period() * 2) };
    }

    /// Notes when the frame in progress must be done.
    #[inline]
    pub fn begin_tasks(&mut self) {
        self.due = self.pacer.due();
    }

    /// The time for optional tasks, which keeps room for drawing.
    pub fn budget(&self) -> Budget {
        let period = self.pacer.period();
        let drawing = self.draw_cost.mean_nanos() + self.draw_cost.spread_nanos();
        let kept = Duration::from_nanos(drawing as u64) + HEADROOM.min(period / 24);
        // After a rest there may be no next frame for a skipped task to run in.
        let until = self.due.filter(|_| !self.is_resting()).map(|due| due - kept);
        Budget { until, time: self.pacer.time(), period }
    }

    #[inline]
    pub fn note_drawing(&mut self, cost: Duration) {
        let cost = cost + core::mem::take(&mut self.redraw_cost);
        self.draw_cost.add_damping_outliers(nanos(cost) as f32);
    }

    /// A host that draws between frames needs room for that as much as one that draws in them.
    pub fn note_redraw(&mut self, cost: Duration) {
        self.redraw_cost = cost;
    }

    /// Ends a frame whose necessary work took `required`, and whose optional tasks would have taken
    /// `optional` had all of them run. Says whether it ended too late.
    #[inline]
    pub fn end_frame(&mut self, now: RealInstant, required: Duration, optional: Duration) -> bool {
        self.gauge.add(required + optional, self.pacer.period());
        self.pacer.end(now, required) && !self.is_resting()
    }

    #[inline]
    pub fn choose_rate(
        &mut self,
        state: &LoopState,
        policy: Inactive,
        tick_sync: TickSync,
        now: RealInstant,
        report: &mut Report,
    ) {
        let wanted = PaceRequest {
            frame_rate: state.pacing.frame_rate,
            tick_rate: state.steps.rate(),
            throttled: policy == Inactive::Throttle,
            low_latency: state.pacing.low_latency,
            tick_sync,
        };
        self.pacer.choose(wanted, now);
        report.below_minimum = self.pacer.is_below_minimum();
    }

    /// Plans the next frame, once its rate has been chosen. Returns the nanoseconds that game time
    /// should gain, if it follows an outside clock.
    #[inline]
    pub fn plan(&mut self, state: &LoopState, now: RealInstant) -> Option<i64> {
        self.pacer.plan(now);
        let LoopState { clock, steps, .. } = state;
        let keeps_time = !self.is_resting() && clock.is_running() && clock.speed() == Speed::NORMAL;
        if keeps_time {
            self.pacer.align(steps.rate(), |ahead| steps.around(clock.ahead(ahead)));
        }
        self.follower.as_mut()?.steer(keeps_time.then(|| clock.now()))
    }

    /// When spare-time work must stop, for the frame at `next_frame` to start on time.
    pub fn spare_time_ends(&self, next_frame: RealInstant) -> RealInstant {
        match self.due.filter(|_| self.pacer.awaits_present()) {
            // The present itself needs some time before its vblank.
            Some(vblank) => vblank - self.pacer.period() / 4,
            None => next_frame - SLICE_CLEARANCE,
        }
    }

    pub fn is_uncapped(&self) -> bool {
        self.due.is_none()
    }

    /// Whether a slice that ended at `now` has made the next frame late.
    pub fn is_overrun_by_slice(&mut self, now: RealInstant) -> bool {
        self.due.is_some() && self.pacer.overrun_by_slice(now)
    }
}
