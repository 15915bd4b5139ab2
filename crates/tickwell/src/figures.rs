//! The overlay's figures as plain data, for any renderer.

mod tasks;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod text;

use std::collections::VecDeque;
use std::time::Duration;

use tickwell_core::{Frame, FrameReport, NetworkReport, Rate, Report};

pub use self::tasks::TaskFigures;
use self::tasks::TaskHistory;

/// How many frames are remembered.
pub(crate) const RECENT: usize = 256;
/// Numbers that change more often than this cannot be read.
const REFRESH_INTERVAL: Duration = Duration::from_millis(250);

/// How the last few seconds have gone: all that the overlay shows, as plain data.
///
/// [`update`](Self::update) it in each frame. Its size does not grow with the length of the run,
/// and a steady frame allocates nothing. Percentiles and tasks change four times a second, so that
/// they can be read. `Display` gives a small table.
///
/// After 1,024 task names, further ones share the row `(others)`.
#[derive(Clone, Debug, Default)]
pub struct Figures {
    frames: VecDeque<FrameReport>,
    /// How many frames of the run have been taken in.
    seen: u64,
    /// The last frame, by its number, that may have had a pause before it.
    after_pause: u64,
    /// When the numbers are next refreshed, as a value of the report's `elapsed`.
    refresh_at: Duration,
    budget: Option<Duration>,
    dropped: Duration,
    gaps: Percentiles,
    costs: Percentiles,
    /// `None` until a press has been shown.
    press_to_present: Option<Percentiles>,
    is_look_ahead_too_costly: bool,
    network: Option<NetworkReport>,
    ticks_per_frame: f64,
    most_ticks: u64,
    task_history: TaskHistory,
}

/// The spread of some times. All are zero if there were none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Percentiles {
    /// The median.
    pub p50: Duration,
    /// 95% were no longer.
    pub p95: Duration,
    /// 99% were no longer.
    pub p99: Duration,
    /// The longest.
    pub max: Duration,
}

impl Figures {
    /// Empty figures. Use a new value for each run.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the frames that have ended since the last call. No frame is counted twice, so a redraw
    /// may call this too.
    pub fn update(&mut self, frame: &Frame) {
        let report = frame.report();
        let is_paused = frame.is_paused() || frame.playback().is_some_and(|it| it.paused);
        self.budget = frame.rate().map(Rate::period);
        self.dropped = report.dropped;
        self.is_look_ahead_too_costly = report.look_ahead_too_costly;
        if report.frames > self.seen {
            self.take_frames(report);
            let is_due = report.elapsed >= self.refresh_at;
            // While paused, no later frame may come to bring the numbers up to date.
            if is_due || is_paused {
                self.refresh(report);
                self.task_history.read(report);
            }
            if is_due {
                self.refresh_at = report.elapsed + REFRESH_INTERVAL;
                self.task_history.take_snapshot(report);
            }
        }
        if is_paused {
            // The report lacks the frame that is being drawn, and the pause comes after that one.
            self.after_pause = report.frames + 2;
        }
    }

    /// The last 256 frames, oldest first. The first after a pause has a `gap` of zero.
    pub fn frames(&self) -> impl DoubleEndedIterator<Item = &FrameReport> + ExactSizeIterator {
        self.frames.iter()
    }

    /// The time that a frame has, unless frames are uncapped.
    pub fn budget(&self) -> Option<Duration> {
        self.budget
    }

    /// The time from one frame's start to the next, over the last 256 frames, without pauses.
    pub fn gaps(&self) -> Percentiles {
        self.gaps
    }

    /// The time that the work of a frame took, over the last 256 frames.
    pub fn costs(&self) -> Percentiles {
        self.costs
    }

    /// The time [from a press to its present](Report::press_to_present), over the whole run. It is
    /// zero before the first.
    pub fn press_to_present(&self) -> Percentiles {
        self.press_to_present.unwrap_or_default()
    }

    /// The mean over the last 256 frames.
    pub fn ticks_per_frame(&self) -> f64 {
        self.ticks_per_frame
    }

    /// The most ticks that one of the last 256 frames ran.
    pub fn most_ticks(&self) -> u64 {
        self.most_ticks
    }

    /// The game time given up in the whole run, to stalls and to ticks that could not keep up.
    pub fn dropped(&self) -> Duration {
        self.dropped
    }

    /// How the online match is going, if this is one.
    pub fn network(&self) -> Option<NetworkReport> {
        self.network
    }

    /// The ticks, the frame hook, drawing and each named task, costliest first.
    pub fn tasks(&self) -> &[TaskFigures] {
        self.task_history.tasks()
    }

    fn take_frames(&mut self, report: &Report) {
        self.frames.reserve_exact(RECENT - self.frames.len());
        let kept = report.recent().len();
        let new = (report.frames - self.seen).min(kept as u64);
        let numbers = report.frames - new + 1..;
        for (number, mut frame) in numbers.zip(report.recent().skip(kept - new as usize).copied()) {
            // A paused game may go on drawing, and then its frames are planned like any other.
            if number <= self.after_pause && frame.lateness.is_none() {
                frame.gap = Duration::ZERO;
            }
            if self.frames.len() == RECENT {
                self.frames.pop_front();
            }
            self.frames.push_back(frame);
        }
        self.seen = report.frames;
    }

    fn refresh(&mut self, report: &Report) {
        self.network = report.network;
        let delays = &report.press_to_present;
        let [p50, p95, p99, max] = [50.0, 95.0, 99.0, 100.0].map(|it| delays.percentile(it));
        self.press_to_present = (delays.count() > 0).then_some(Percentiles { p50, p95, p99, max });
        self.gaps = Percentiles::of(self.frames().map(|it| it.gap).filter(|gap| !gap.is_zero()));
        self.costs = Percentiles::of(self.frames().map(|it| it.cost));
        let ticks = || self.frames.iter().map(|it| it.ticks);
        self.most_ticks = ticks().max().unwrap_or(0);
        self.ticks_per_frame = ticks().sum::<u64>() as f64 / self.frames.len() as f64;
    }
}

impl Percentiles {
    fn of(times: impl Iterator<Item = Duration>) -> Self {
        let mut sorted = [Duration::ZERO; RECENT];
        let count = sorted.iter_mut().zip(times).map(|(slot, time)| *slot = time).count();
        sorted[..count].sort_unstable();
        let [p50, p95, p99, max] =
            [50, 95, 99, 100].map(|percent| sorted[(count * percent).div_ceil(100).max(1) - 1]);
        Self { p50, p95, p99, max }
    }
}
