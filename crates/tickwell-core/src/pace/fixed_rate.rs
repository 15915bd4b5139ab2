//! Frames at a fixed rate, on a grid of absolute deadlines.

use core::time::Duration;

use crate::time::{Grid, Rate, RealInstant, nanos, span};

/// A frame that starts more than this early was not the planned one.
const MAX_EARLY: Duration = Duration::from_micros(1500);
/// Frames start this many nanoseconds after a tick ends, so that rounding never puts one just before.
pub(super) const TICK_LEAD: u64 = 16;
/// A frame that lies within this many nanoseconds after a tick's end is in phase with it.
pub(super) const PHASE_TOLERANCE: u64 = 1000;

/// How a frame's start compares with the plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    /// The moment that the frame stands for: the planned one, if it started close to that.
    pub time: RealInstant,
    /// `None` if this was not a planned frame.
    pub lateness: Option<Duration>,
    /// Whether it started more than a quarter of a period late.
    pub late: bool,
}

impl Start {
    pub fn unplanned(now: RealInstant) -> Self {
        Self { time: now, lateness: None, late: false }
    }

    #[inline]
    pub fn against(deadline: RealInstant, period: Duration, now: RealInstant) -> Self {
        let slack = span(nanos(period) / 4);
        if now > deadline + slack {
            Self { time: now, lateness: Some(now - deadline), late: true }
        } else if now + slack.min(MAX_EARLY) >= deadline {
            let lateness = Some((now - deadline).max(deadline - now));
            Self { time: deadline, lateness, late: false }
        } else {
            Self::unplanned(now)
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct FixedRate {
    /// The grid's current point is the latest frame's deadline.
    grid: Grid<RealInstant>,
    period: Duration,
}

impl FixedRate {
    /// Starts the grid as if a frame had begun at `origin`.
    pub fn new(origin: RealInstant, rate: Rate) -> Self {
        Self { grid: Grid::new(origin, rate), period: rate.period() }
    }

    pub fn rate(&self) -> Rate {
        self.grid.rate()
    }

    #[inline]
    pub fn deadline(&self) -> RealInstant {
        self.grid.next()
    }

    #[inline]
    pub fn begin(&mut self, now: RealInstant) -> Start {
        let start = Start::against(self.deadline(), self.period, now);
        if start.late {
            // Skip the deadlines that have passed or are close. Catching up would cause a burst.
            self.grid.skip_to(now + self.period / 4);
        } else if start.lateness.is_some() {
            self.grid.step();
        }
        start
    }

    /// The shorter of a frame and a tick, if one rate is a multiple of the other.
    #[inline]
    pub fn shared_period(&self, ticks: Rate) -> Option<Duration> {
        let frames = self.rate();
        if ticks == frames || frames.is_multiple_of(ticks) {
            Some(self.period)
        } else {
            ticks.is_multiple_of(frames).then(|| ticks.period())
        }
    }

    /// Where one rate is a multiple of the other, shifts the frames so that each tick ends just as
    /// a frame starts. Input then waits no longer than it must. `around` is given a span from the
    /// latest frame's `time`, and says how far that moment lies from the start and the end of its tick.
    #[inline]
    pub fn align(
        &mut self,
        time: RealInstant,
        ticks: Rate,
        around: impl FnOnce(Duration) -> (Duration, Duration),
    ) {
        let Some(shorter_period) = self.shared_period(ticks) else { return };
        let grid = &mut self.grid;
        let frames = grid.rate();
        let ahead = grid.next() - time;
        let (into_tick, tick_left) = around(ahead);
        let shorter_period = nanos(shorter_period);
        let tick_left = nanos(tick_left);
        let into_tick = nanos(into_tick);
        let phase = if into_tick < shorter_period { into_tick } else { into_tick % shorter_period };
        let point = grid.point().as_nanos();
        let origin = if tick_left <= PHASE_TOLERANCE {
            // The two grids round differently, and this frame would just miss its tick.
            point + tick_left
        } else if phase <= PHASE_TOLERANCE {
            return;
        } else if phase < shorter_period / 2 && phase + PHASE_TOLERANCE < nanos(ahead) {
            point.saturating_sub(phase)
        } else {
            point + (shorter_period - phase)
        };
        *grid = Grid::new(RealInstant::from_nanos(origin + TICK_LEAD), frames);
    }
}
