//! Plans each frame's start, and says what moment a frame that has started stands for.

use core::time::Duration;

use crate::time::{Grid, Rate, RealInstant, nanos};

/// A frame that starts more than this early was not the planned one.
const EARLIEST: Duration = Duration::from_micros(1500);
/// Frames are kept this far behind their ticks, so that rounding never puts one just before.
const TICK_LEAD: u64 = 16;
/// A frame that lies within this many nanoseconds after a tick's end is in phase with it.
const IN_PHASE: u64 = 1000;

/// How a frame's start compares with the plan.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Start {
    /// The moment that the frame stands for: the planned one, if it started close to that.
    pub time: RealInstant,
    pub lateness: Option<Duration>,
    pub woke_late: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pacer {
    /// Stands at the latest frame's slot. `None` when uncapped.
    grid: Option<Grid<RealInstant>>,
    period: Duration,
    /// The moment that the latest frame stood for.
    time: RealInstant,
    /// Whether the next frame has a deadline that it could be expected to keep.
    planned: bool,
    overran: bool,
}

impl Pacer {
    pub fn rate(&self) -> Option<Rate> {
        self.grid.map(|grid| grid.rate())
    }

    /// The planned time between frames. Zero when uncapped.
    pub fn period(&self) -> Duration {
        self.period
    }

    pub fn time(&self) -> RealInstant {
        self.time
    }

    pub fn set_rate(&mut self, rate: Option<Rate>, now: RealInstant) {
        if rate != self.rate() {
            self.grid = rate.map(|rate| Grid::new(self.time, rate));
            self.period = rate.map_or(Duration::ZERO, Rate::period);
            self.planned &= self.deadline() > now;
        }
    }

    /// When the next frame should start.
    #[inline]
    pub fn deadline(&self) -> RealInstant {
        self.grid.map_or(self.time, |grid| grid.next())
    }

    /// Lets the next frame come whenever it will, and start a new grid.
    pub fn rest(&mut self) {
        self.planned = false;
    }

    /// Starts afresh from `now`, which may lie before the last frame if the clock stepped back.
    pub fn restart(&mut self, now: RealInstant) {
        self.time = now;
        self.planned = false;
    }

    #[inline]
    pub fn begin(&mut self, now: RealInstant) -> Start {
        let mut start = Start { time: now, lateness: None, woke_late: false };
        if let Some(grid) = &mut self.grid {
            let (deadline, slack) = (grid.next(), self.period / 4);
            if !self.planned {
                *grid = Grid::new(now, grid.rate());
            } else if now > deadline + slack {
                // Give up the slots that have passed, or nearly so: to make them up would be a burst.
                grid.skip_to(now + slack);
                (start.lateness, start.woke_late) = (Some(now - deadline), !self.overran);
            } else if now + slack.min(EARLIEST) >= deadline {
                grid.step();
                (start.time, start.lateness) =
                    (deadline, Some((now - deadline).max(deadline - now)));
            }
        }
        self.planned = true;
        self.time = start.time.max(self.time);
        Start { time: self.time, ..start }
    }

    /// Ends a frame, and says whether it ran past the next one's deadline.
    #[inline]
    pub fn end(&mut self, now: RealInstant) -> bool {
        self.overran = self.grid.is_some() && now > self.deadline();
        self.overran
    }

    /// Where one rate is a multiple of the other, shifts the frames so that each tick ends just as
    /// a frame starts. Input then waits no longer than it must. `around` is given a span from the
    /// latest frame, and says how far that moment lies from the start and the end of its tick.
    #[inline]
    pub fn align(&mut self, ticks: Rate, around: impl FnOnce(Duration) -> (Duration, Duration)) {
        let Some(grid) = &mut self.grid else { return };
        let frames = grid.rate();
        let cell = if ticks == frames || frames.is_multiple_of(ticks) {
            self.period
        } else if ticks.is_multiple_of(frames) {
            ticks.period()
        } else {
            return;
        };
        let ahead = grid.next() - self.time;
        let (into_tick, tick_left) = around(ahead);
        let (cell, tick_left) = (nanos(cell), nanos(tick_left));
        let phase = nanos(into_tick) % cell;
        let point = grid.point().as_nanos();
        let origin = if tick_left <= IN_PHASE {
            // The two grids round differently, and this frame would just miss its tick.
            point + tick_left
        } else if phase <= IN_PHASE {
            return;
        } else if phase < cell / 2 && phase + IN_PHASE < nanos(ahead) {
            point.saturating_sub(phase)
        } else {
            point + (cell - phase)
        };
        *grid = Grid::new(RealInstant::from_nanos(origin + TICK_LEAD), frames);
    }
}
