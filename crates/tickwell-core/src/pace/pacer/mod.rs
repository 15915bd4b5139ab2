//! Plans when each frame starts, and says which moment it stands for.

mod choice;
mod display;
mod feedback;
mod mode;
mod presents;

use core::ops::RangeInclusive;
use core::time::Duration;

use self::choice::Choice;
pub(crate) use self::choice::PaceRequest;
use self::display::Display;
use self::mode::Mode;
use self::presents::Presents;
use super::compositor::TIMING_ERROR;
use super::fixed_rate::{FixedRate, Start};
use super::predictor::Predictor;
use super::queue::MAX_BACKLOG;
use super::smoother::Slack;
use super::synced::Synced;
use crate::time::{Rate, RealInstant, nanos};

#[derive(Clone, Debug, Default)]
pub(crate) struct Pacer {
    choice: Choice,
    mode: Mode,
    display: Display,
    presents: Presents,
    cost: Predictor,
    /// What the GPU takes after a frame, if the renderer says.
    gpu: Predictor,
    latest: LatestFrame,
    /// Whether the moment that a frame stands for should keep close to its real start.
    pub keeps_close: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct LatestFrame {
    /// The moment that it stood for.
    time: RealInstant,
    overran: bool,
    /// Whether the frame after it has a deadline that it can be expected to keep.
    next_is_planned: bool,
}

impl Pacer {
    pub fn rate(&self) -> Option<Rate> {
        self.choice.rate()
    }

    /// The planned time between frames. Zero when uncapped.
    pub fn period(&self) -> Duration {
        self.choice.period()
    }

    /// The time between frames in nanoseconds, as measured where frames follow a display. `None`
    /// unless frames keep to a grid.
    #[inline]
    pub fn exact_period(&self) -> Option<f64> {
        match (&self.mode, self.display.refresh()) {
            (Mode::Synced(synced), Some(refresh)) if refresh.seems_fixed() => {
                Some(refresh.period_nanos() * f64::from(synced.divisor.get()))
            }
            (Mode::Fixed(fixed), _) => Some(1e9 / fixed.rate().as_hz()),
            _ => None,
        }
    }

    /// Whether [`align`](Self::align) moves the frames into phase, so that game time need not move.
    #[inline]
    pub fn aligns_with(&self, ticks: Rate) -> bool {
        matches!(&self.mode, Mode::Fixed(fixed) if fixed.shared_period(ticks).is_some())
    }

    /// The moment that the latest frame stood for.
    pub fn time(&self) -> RealInstant {
        self.latest.time
    }

    pub fn overran(&self) -> bool {
        self.latest.overran
    }

    pub fn is_below_minimum(&self) -> bool {
        self.choice.is_below_minimum()
    }

    /// Takes the game's hint of how complex the coming frame is.
    pub fn hint(&mut self, complexity: f32) {
        self.cost.hint = complexity;
    }

    /// Chooses how frames are spaced from now on, if anything that bears on it has changed.
    #[inline]
    pub fn choose(&mut self, wanted: PaceRequest, now: RealInstant) {
        if !self.choice.holds_for(wanted) {
            self.choose_again(wanted, now);
        }
    }

    fn choose_again(&mut self, wanted: PaceRequest, now: RealInstant) {
        let refresh = self.display.refresh();
        let divisor = self.choice.make(wanted, &self.display, &self.presents);
        let last = self.latest.time;
        match (&mut self.mode, divisor.zip(refresh), self.choice.rate()) {
            (Mode::Synced(synced), Some((divisor, _)), _) => synced.divisor = divisor,
            (_, Some((divisor, refresh)), _) => {
                let mut synced = Synced::new(divisor, last, refresh);
                // Frames by the clock may have left pictures in the queue, too few to make a present wait.
                if wanted.low_latency
                    && self.presents.blocks()
                    && self.presents.queue.is_suspected()
                {
                    synced.skip_to(now + refresh.period() * MAX_BACKLOG);
                }
                self.mode = Mode::Synced(synced);
            }
            (Mode::Fixed(fixed), None, Some(rate)) if fixed.rate() == rate => {}
            (_, None, rate) => {
                self.mode = rate.map_or(Mode::Free, |rate| Mode::Fixed(FixedRate::new(last, rate)));
                self.latest.next_is_planned &= self.deadline() > now;
            }
        }
    }

    /// When the next frame should start.
    #[inline]
    pub fn deadline(&self) -> RealInstant {
        self.mode.deadline().unwrap_or(self.latest.time)
    }

    /// When the frame in progress should be done, if it matters.
    #[inline]
    pub fn due(&self) -> Option<RealInstant> {
        self.mode.due()
    }

    /// How long the frame in progress is likely to last.
    #[inline]
    pub fn forecast(&self) -> Duration {
        let cost = self.cost.typical();
        match (&self.mode, self.display.refresh()) {
            (Mode::Synced(synced), Some(refresh)) if refresh.seems_fixed() => {
                let period = nanos(refresh.period()).max(1);
                let refreshes = nanos(cost).div_ceil(period).max(synced.divisor.get().into());
                Duration::from_nanos(period.saturating_mul(refreshes))
            }
            _ => cost.max(self.period()),
        }
    }

    /// Drops the next frame's deadline. That frame is never late, and later deadlines count from it.
    pub fn rest(&mut self) {
        self.latest.next_is_planned = false;
    }

    /// Starts afresh from `now`, which may lie before the last frame if the clock stepped back.
    pub fn restart(&mut self, now: RealInstant) {
        self.latest.time = now;
        self.rest();
        if self.display.forget_vblanks() {
            self.choice.expire();
        }
    }

    /// Starts a frame. One that is slightly late takes its deadline as its time, but never a time
    /// outside those that are `allowed`.
    #[inline]
    pub fn begin(&mut self, now: RealInstant, allowed: RangeInclusive<RealInstant>) -> Start {
        // The last frame had no present that blocked, so presents can no longer set the pace.
        if self.presents.is_awaited() {
            self.choice.expire();
        }
        if self.display.variable.give_up_if_silent(now) {
            self.choice.expire();
        }
        self.presents.begin_frame();
        let last = self.latest;
        // A variable-refresh display shows a slow frame at once, so there is no grid to get back on.
        let off_grid = self.choice.follows_variable_refresh() && last.overran;
        let mut start = Start::unplanned(now);
        match (&mut self.mode, self.display.refresh(), last.next_is_planned) {
            (Mode::Fixed(fixed), _, true) if !off_grid => start = fixed.begin(now),
            (Mode::Fixed(fixed), _, _) => *fixed = FixedRate::new(now, fixed.rate()),
            (Mode::Synced(synced), Some(refresh), true) => {
                let slack = match self.keeps_close {
                    true if synced.is_timed() && !self.choice.is_low_latency() => Slack::Narrow,
                    true => Slack::LittleLag,
                    false => Slack::Wide,
                };
                start = synced.begin(last.time, now, refresh, slack)
            }
            (Mode::Synced(synced), Some(refresh), false) => {
                *synced = Synced::new(synced.divisor, now, refresh)
            }
            _ => {}
        }
        let time = start.time.min(*allowed.end()).max(last.time).max(now.min(*allowed.start()));
        self.latest = LatestFrame { time, next_is_planned: true, ..last };
        Start { time, ..start }
    }

    /// Ends a frame whose necessary work took `cost`, and says whether it ended too late.
    #[inline]
    pub fn end(&mut self, now: RealInstant, cost: Duration) -> bool {
        self.latest.overran = self.due().is_some_and(|due| now > due);
        self.cost.add(cost);
        self.worked_until(now);
        // The GPU works on one picture while the next is made, so the slower of the two sets the rate.
        self.choice.add_cost(cost.max(self.gpu.typical()));
        if let Mode::Synced(synced) = &mut self.mode {
            synced.end(None);
        }
        if self.ends_just_in_time() {
            self.make_way_for_late_picture(now);
        }
        self.latest.overran
    }

    /// Whether frames are aimed to end as late as they can for their vblanks.
    #[inline]
    fn ends_just_in_time(&self) -> bool {
        self.choice.is_low_latency() && self.mode.is_aimed_at_vblanks()
    }

    /// A picture that has missed its vblank takes the next one. Where a later picture cannot replace
    /// it, the next frame gives that vblank up, or all that follow would be a refresh late.
    fn make_way_for_late_picture(&mut self, now: RealInstant) {
        let (Mode::Synced(synced), Some(refresh)) = (&mut self.mode, self.display.refresh()) else {
            return;
        };
        let lead = self.display.compositor.value();
        let is_queued = self.presents.blocks() && self.presents.queue.is_suspected();
        if (is_queued || !lead.is_zero()) && self.cost.typical() < refresh.period() {
            synced.skip_to(refresh.after(now + self.gpu.typical() + lead + TIMING_ERROR));
        }
    }

    /// Says whether a slice of spare-time work that ended at `now` has made the next frame late.
    pub fn overrun_by_slice(&mut self, now: RealInstant) -> bool {
        let is_timed = self.latest.next_is_planned && !self.presents.blocks();
        let is_to_blame = is_timed && !self.latest.overran && now > self.deadline();
        self.latest.overran |= is_to_blame;
        is_to_blame
    }

    /// Plans the next frame, once the last has ended and the pace has been chosen.
    #[inline]
    pub fn plan(&mut self, now: RealInstant) {
        let (Mode::Synced(synced), Some(refresh)) = (&mut self.mode, self.display.refresh()) else {
            return;
        };
        let low_latency = self.choice.is_low_latency();
        let starts_late = low_latency || synced.divisor.get() > 1;
        if self.presents.sets_pace() && !(starts_late && refresh.is_locked()) {
            synced.follow_present(self.latest.time, now, refresh);
        } else {
            let after_frame = self.gpu.high() + self.display.compositor.value();
            synced.aim(now, refresh, &self.cost, low_latency, after_frame);
        }
    }

    /// Brings frames at a fixed rate into phase with the ticks; see [`FixedRate::align`].
    #[inline]
    pub fn align(&mut self, ticks: Rate, around: impl FnOnce(Duration) -> (Duration, Duration)) {
        if let Mode::Fixed(fixed) = &mut self.mode {
            fixed.align(self.latest.time, ticks, around);
        }
    }
}
