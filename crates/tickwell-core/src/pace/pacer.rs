//! Chooses how frames are spaced, plans each one's start, and says what moment it stands for.

use core::num::NonZeroU32;
use core::time::Duration;

use super::compositor::{CompositorLead, TIMING_ERROR};
use super::fixed_rate::{FixedRate, Start};
use super::governor::Governor;
use super::predictor::Predictor;
use super::present::PresentMonitor;
use super::queue::{MAX_BACKLOG, Queue, Wait};
use super::rate_range::Pace;
use super::refresh::RefreshEstimator;
use super::smoother::Slack;
use super::synced::Synced;
use super::{FrameRate, Inactive, claim};
use crate::time::{Rate, RealInstant, nanos};

const EVERY_REFRESH: Pace = Pace::Divided(NonZeroU32::MIN);

/// What the game and the window's policy ask for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct PaceRequest {
    pub frame_rate: FrameRate,
    pub tick_rate: Rate,
    pub throttled: bool,
    pub low_latency: bool,
}

#[derive(Clone, Debug, Default)]
enum Mode {
    #[default]
    Free,
    Fixed(FixedRate),
    Synced(Synced),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pacer {
    mode: Mode,
    rate: Option<Rate>,
    period: Duration,
    /// What `mode` was chosen for. `None` once anything else that bears on it may have changed.
    chosen_for: Option<PaceRequest>,
    low_latency: bool,
    refresh: Option<RefreshEstimator>,
    governor: Option<Governor>,
    below_minimum: bool,
    cost: Predictor,
    /// The moment that the latest frame stood for.
    time: RealInstant,
    /// Whether the next frame has a deadline that it could be expected to keep.
    planned: bool,
    overran: bool,
    /// Whether frames follow a display that seems to have no fixed rate.
    variable: bool,
    /// Whether presents block, and whether one has done so since the latest frame began.
    blocking: bool,
    presented: bool,
    present: PresentMonitor,
    queue: Queue,
    compositor: CompositorLead,
    /// Whether the moment that a frame stands for should keep close to its real start.
    pub keeps_close: bool,
}

impl Pacer {
    pub fn rate(&self) -> Option<Rate> {
        self.rate
    }

    /// The planned time between frames. Zero when uncapped.
    pub fn period(&self) -> Duration {
        self.period
    }

    /// The same in nanoseconds, and as measured where frames follow a display. `None` unless frames
    /// keep to a grid.
    #[inline]
    pub fn exact_period(&self) -> Option<f64> {
        match (&self.mode, &self.refresh) {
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

    pub fn time(&self) -> RealInstant {
        self.time
    }

    /// Whether a present that blocks is still to come for the latest frame.
    pub fn awaits_present(&self) -> bool {
        self.blocking && !self.presented
    }

    /// Hears that work has gone on until `now`, so that this is not taken for the present's wait.
    pub fn worked_until(&mut self, now: RealInstant) {
        self.present.frame_end = now;
    }

    pub fn overran(&self) -> bool {
        self.overran
    }

    pub fn is_below_minimum(&self) -> bool {
        self.below_minimum
    }

    pub fn measured_refresh(&self) -> Option<Rate> {
        self.refresh.as_ref()?.measured()
    }

    pub fn hint(&mut self, complexity: f32) {
        self.cost.hint = complexity;
    }

    pub fn set_display(&mut self, claimed: Option<Rate>) {
        let claimed = claimed.and_then(claim::corrected);
        if self.refresh.as_ref().is_none_or(|refresh| refresh.claimed() != claimed) {
            self.refresh = Some(RefreshEstimator::new(claimed));
            self.compositor = CompositorLead::default();
            self.chosen_for = None;
        }
    }

    /// Takes in a vblank from the window system. Beside a blocking present it is needed only while a
    /// queue keeps that present from waiting.
    pub fn vblank(&mut self, at: RealInstant, count: Option<u64>) {
        let is_needed = || {
            self.queue.is_suspected()
                && !self.present.last_waited()
                && self.refresh.as_ref().is_none_or(|refresh| refresh.is_new(at))
        };
        if !self.blocking || is_needed() {
            self.add_vblank(at, count, false);
        }
    }

    fn add_vblank(&mut self, at: RealInstant, count: Option<u64>, is_from_present: bool) {
        let refresh = self.refresh.get_or_insert_with(|| RefreshEstimator::new(None));
        let stride = self.period.div_duration_f64(refresh.rate().period()) + 0.5;
        refresh.add(at, count, (stride as u32).max(1), is_from_present);
        self.chosen_for = None;
    }

    /// Hears how long a picture took from being ready to being shown.
    pub fn picture_shown(&mut self, delay: Duration) {
        if let Some(refresh) = self.refresh.as_ref().filter(|_| self.ends_just_in_time()) {
            self.compositor.add(delay, refresh.period());
        }
    }

    /// Whether frames are aimed to end as late as they can for their vblanks.
    #[inline]
    fn ends_just_in_time(&self) -> bool {
        self.low_latency && matches!(&self.mode, Mode::Synced(synced) if synced.is_timed())
    }

    pub fn presented(&mut self, now: RealInstant) {
        self.blocking = true;
        self.presented = true;
        self.chosen_for = None;
        let expects_short_wait = self.ends_just_in_time() && !self.queue.is_suspected();
        let refresh = self.refresh.get_or_insert_with(|| RefreshEstimator::new(None));
        let claimed = refresh.claimed().map(Rate::period);
        let measured = refresh.measured().map(Rate::period);
        let period = refresh.period();
        if self.present.returned(now, claimed, measured, expects_short_wait) {
            self.present_waited(now, period);
        } else {
            self.present_did_not_wait(now, period);
        }
    }

    fn present_waited(&mut self, now: RealInstant, period: Duration) {
        self.add_vblank(now, None, true);
        let wait = self.ends_just_in_time().then(|| self.queue.explain_wait());
        let Mode::Synced(synced) = &mut self.mode else { return };
        synced.end(Some(now));
        match wait {
            None => {}
            Some(Wait::OwnVblank) => self.compositor.add(now - self.present.frame_end, period),
            // If no lead keeps the queue empty, emptying it would only lose more frames.
            Some(Wait::BacklogAgain) if !self.compositor.raise(period) => {}
            Some(Wait::Backlog | Wait::BacklogAgain) => synced.skip_to(now + period * MAX_BACKLOG),
        }
    }

    fn present_did_not_wait(&mut self, now: RealInstant, period: Duration) {
        let (could_have_waited, is_off_grid) = match &self.mode {
            Mode::Synced(synced) if synced.is_timed() => {
                (now + period / 4 < synced.due(), now > synced.due() + period / 8)
            }
            Mode::Synced(_) => (true, !self.present.last_was_early()),
            _ => (true, false),
        };
        self.queue.note_no_wait(could_have_waited);
        if let Some(refresh) = self.refresh.as_mut().filter(|_| is_off_grid) {
            refresh.add_miss(now);
        }
    }

    /// Whether the waiting can be left to a blocking present.
    #[inline]
    fn present_sets_pace(&self) -> bool {
        self.blocking && !self.present.has_stopped_waiting()
    }

    /// Chooses how frames are spaced from now on, if anything that bears on it has changed.
    #[inline]
    pub fn choose(&mut self, wanted: PaceRequest, now: RealInstant) {
        if self.chosen_for != Some(wanted) {
            self.choose_mode(wanted, now);
        }
    }

    fn choose_mode(&mut self, wanted: PaceRequest, now: RealInstant) {
        self.chosen_for = Some(wanted);
        let display = self.refresh.as_ref().map_or(wanted.tick_rate, RefreshEstimator::rate);
        let mut pace = self.pace(wanted.frame_rate, display);
        let follows_display = matches!(pace, Pace::Divided(_));
        let refresh = self.refresh.as_ref();
        self.variable = follows_display && refresh.is_some_and(|it| !it.seems_fixed());
        let waits = self.present_sets_pace();
        if follows_display && waits && refresh.is_some_and(RefreshEstimator::is_unknown) {
            // A present carries no refresh count, so measuring the period needs one on every refresh.
            pace = EVERY_REFRESH;
        }
        if wanted.throttled && pace.period(display) < Inactive::THROTTLED.period() {
            pace = Pace::Fixed(Inactive::THROTTLED);
        }
        self.rate = pace.rate(display);
        self.period = pace.period(display);
        self.low_latency = wanted.low_latency;
        let synced = match (pace, &self.refresh) {
            (Pace::Divided(divisor), Some(refresh)) => {
                let can_follow = refresh.is_locked() || (waits && pace == EVERY_REFRESH);
                can_follow.then_some((divisor, refresh))
            }
            _ => None,
        };
        match (&mut self.mode, synced, self.rate) {
            (Mode::Synced(synced), Some((divisor, _)), _) => synced.divisor = divisor,
            (_, Some((divisor, refresh)), _) => {
                self.mode = Mode::Synced(Synced::new(divisor, self.time, refresh));
            }
            (Mode::Fixed(fixed), None, Some(rate)) if fixed.rate() == rate => {}
            (_, None, rate) => {
                self.mode =
                    rate.map_or(Mode::Free, |rate| Mode::Fixed(FixedRate::new(self.time, rate)));
                self.planned &= self.deadline() > now;
            }
        }
    }

    fn pace(&mut self, frame_rate: FrameRate, display: Rate) -> Pace {
        let governor = self.governor.take();
        self.below_minimum = false;
        match frame_rate {
            FrameRate::Display | FrameRate::OnDemand => EVERY_REFRESH,
            FrameRate::DisplayDivided(divisor) => Pace::Divided(divisor),
            FrameRate::Uncapped if self.blocking => EVERY_REFRESH,
            FrameRate::Uncapped => Pace::Free,
            FrameRate::Fixed(rate) => {
                // A fixed rate close to that of a blocking present would drift in and out of phase
                // with it and stutter, so it follows the display instead.
                let ratio = (display.as_hz() / rate.as_hz()).max(1.0);
                let divisor = NonZeroU32::new((ratio + 0.5) as u32);
                let near =
                    |divisor: &NonZeroU32| (ratio / f64::from(divisor.get()) - 1.0).abs() < 0.01;
                divisor
                    .filter(|it| self.blocking && near(it))
                    .map_or(Pace::Fixed(rate), Pace::Divided)
            }
            FrameRate::Calibrated(range, calibration) => {
                let levels = range.levels(display);
                let level = levels.fit(calibration.worst());
                self.below_minimum = level.is_none();
                levels.pace(level.unwrap_or(levels.slowest()))
            }
            FrameRate::Adaptive(range) => {
                let levels = range.levels(display);
                let governor = governor.filter(|governor| governor.levels == levels);
                let governor = self.governor.insert(governor.unwrap_or(Governor::new(levels)));
                self.below_minimum = governor.below_minimum;
                governor.pace()
            }
        }
    }

    /// When the next frame should start.
    #[inline]
    pub fn deadline(&self) -> RealInstant {
        match &self.mode {
            Mode::Free => self.time,
            Mode::Fixed(fixed) => fixed.deadline(),
            Mode::Synced(synced) => synced.deadline,
        }
    }

    /// When the frame in progress should be done, if it matters.
    #[inline]
    pub fn due(&self) -> Option<RealInstant> {
        match &self.mode {
            Mode::Free => None,
            Mode::Fixed(fixed) => Some(fixed.deadline()),
            Mode::Synced(synced) => Some(synced.due()),
        }
    }

    /// How long the frame in progress is likely to last.
    #[inline]
    pub fn forecast(&self) -> Duration {
        let cost = self.cost.typical();
        match (&self.mode, &self.refresh) {
            (Mode::Synced(synced), Some(refresh)) if refresh.seems_fixed() => {
                let period = nanos(refresh.period()).max(1);
                let refreshes = nanos(cost).div_ceil(period).max(synced.divisor.get().into());
                Duration::from_nanos(period.saturating_mul(refreshes))
            }
            _ => cost.max(self.period),
        }
    }

    /// Drops the next frame's deadline. That frame is never late, and later deadlines count from it.
    pub fn rest(&mut self) {
        self.planned = false;
    }

    /// Starts afresh from `now`, which may lie before the last frame if the clock stepped back.
    pub fn restart(&mut self, now: RealInstant) {
        self.time = now;
        self.planned = false;
        if let Some(refresh) = &mut self.refresh {
            *refresh = RefreshEstimator::new(refresh.claimed());
            self.chosen_for = None;
        }
    }

    /// Starts a frame. One that is slightly late takes its deadline as its time, but never a time
    /// before `earliest`.
    #[inline]
    pub fn begin(&mut self, now: RealInstant, earliest: RealInstant) -> Start {
        if self.blocking && !self.presented {
            self.blocking = false;
            self.chosen_for = None;
        }
        self.presented = false;
        let mut start = Start::unplanned(now);
        // A variable-refresh display shows a slow frame at once, so there is no grid to get back on.
        let off_grid = self.variable && self.overran;
        match (&mut self.mode, &self.refresh, core::mem::replace(&mut self.planned, true)) {
            (Mode::Fixed(fixed), _, true) if !off_grid => start = fixed.begin(now),
            (Mode::Fixed(fixed), _, _) => *fixed = FixedRate::new(now, fixed.rate()),
            (Mode::Synced(synced), Some(refresh), true) => {
                let slack = match self.keeps_close {
                    true if synced.is_timed() && !self.low_latency => Slack::Narrow,
                    true => Slack::LittleLag,
                    false => Slack::Wide,
                };
                start = synced.begin(self.time, now, refresh, slack)
            }
            (Mode::Synced(synced), Some(refresh), false) => {
                *synced = Synced::new(synced.divisor, now, refresh)
            }
            _ => {}
        }
        self.time = start.time.max(self.time).max(earliest.min(now));
        Start { time: self.time, ..start }
    }

    /// Ends a frame whose necessary work took `cost`, and says whether it ended too late.
    #[inline]
    pub fn end(&mut self, now: RealInstant, cost: Duration) -> bool {
        self.overran = self.due().is_some_and(|due| now > due);
        self.cost.add(cost);
        self.worked_until(now);
        if let Some(governor) = &mut self.governor {
            governor.add(cost);
            self.chosen_for = None;
        }
        if let Mode::Synced(synced) = &mut self.mode {
            synced.end(None);
        }
        if self.ends_just_in_time() {
            self.make_way_for_late_picture(now);
        }
        self.overran
    }

    /// A picture that has missed its vblank takes the next one. Where a later picture cannot replace
    /// it, the next frame gives that vblank up, or all that follow would be a refresh late.
    fn make_way_for_late_picture(&mut self, now: RealInstant) {
        let (Mode::Synced(synced), Some(refresh)) = (&mut self.mode, &self.refresh) else { return };
        let lead = self.compositor.value();
        let holds_up_others = (self.blocking && self.queue.is_suspected()) || !lead.is_zero();
        if holds_up_others && self.cost.typical() < refresh.period() {
            synced.skip_to(refresh.after(now + lead + TIMING_ERROR));
        }
    }

    /// Says whether a slice of spare-time work that ended at `now` has made the next frame late.
    pub fn overrun_by_slice(&mut self, now: RealInstant) -> bool {
        let is_timed = self.planned && !self.blocking;
        let is_to_blame = is_timed && !self.overran && now > self.deadline();
        self.overran |= is_to_blame;
        is_to_blame
    }

    /// Plans the next frame, once the last has ended and the pace has been chosen.
    #[inline]
    pub fn plan(&mut self, now: RealInstant) {
        let present_sets_pace = self.present_sets_pace();
        let (Mode::Synced(synced), Some(refresh)) = (&mut self.mode, &self.refresh) else { return };
        let starts_late = self.low_latency || synced.divisor.get() > 1;
        if present_sets_pace && !(starts_late && refresh.is_locked()) {
            synced.follow_present(self.time, now, refresh);
        } else {
            synced.aim(now, refresh, &self.cost, self.low_latency, self.compositor.value());
        }
    }

    /// Brings frames at a fixed rate into phase with the ticks; see [`FixedRate::align`].
    #[inline]
    pub fn align(&mut self, ticks: Rate, around: impl FnOnce(Duration) -> (Duration, Duration)) {
        if let Mode::Fixed(fixed) = &mut self.mode {
            fixed.align(self.time, ticks, around);
        }
    }
}
