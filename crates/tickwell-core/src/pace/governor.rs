//! Raises and lowers an adaptive frame rate, with hysteresis so that it does not oscillate.

use core::time::Duration;

use super::rate_range::{Pace, RateLevels};

/// The rate is reconsidered after each window of frames, which lasts this long.
const WINDOW: Duration = Duration::from_secs(1);
/// How many good windows in a row are needed before speeding up: at first, and at most.
const MIN_GOOD_WINDOWS: u32 = 2;
const MAX_GOOD_WINDOWS: u32 = 64;

#[derive(Clone, Debug)]
pub(super) struct Governor {
    pub levels: RateLevels,
    level: u32,
    window: Window,
    good_windows: u32,
    good_windows_needed: u32,
    /// Windows since it last sped up, unless it has slowed down since.
    windows_since_speed_up: Option<u32>,
    pub below_minimum: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    length: Duration,
    frames: u32,
    missed: u32,
    missed_cost: Duration,
    worst: Duration,
    /// Speeding up goes by the second worst frame, so that one system hiccup a second cannot keep a
    /// game slow for ever.
    second_worst: Duration,
}

impl Governor {
    pub fn new(levels: RateLevels) -> Self {
        Self {
            levels,
            level: 0,
            window: Window::default(),
            good_windows: 0,
            good_windows_needed: MIN_GOOD_WINDOWS,
            windows_since_speed_up: None,
            below_minimum: false,
        }
    }

    pub fn pace(&self) -> Pace {
        self.levels.pace(self.level)
    }

    pub fn add(&mut self, cost: Duration) {
        let period = self.levels.period(self.level);
        let window = &mut self.window;
        window.length += cost.max(period);
        window.frames += 1;
        if cost > period {
            window.missed += 1;
            window.missed_cost += cost;
        }
        window.second_worst = window.second_worst.max(cost.min(window.worst));
        window.worst = window.worst.max(cost);
        if window.length >= WINDOW && window.frames > 1 {
            let window = core::mem::take(window);
            self.end_window(window);
        }
    }

    fn end_window(&mut self, window: Window) {
        let slowest = self.levels.slowest();
        let struggling = window.missed > (window.frames / 10).max(1);
        self.below_minimum = struggling && self.level == slowest;
        self.windows_since_speed_up =
            self.windows_since_speed_up.map(|windows| windows.saturating_add(1));
        let has_room = self.levels.fit(window.second_worst).is_some_and(|level| level < self.level);
        self.good_windows = if has_room { self.good_windows + 1 } else { 0 };
        if struggling {
            if let Some(windows) = self.windows_since_speed_up.take() {
                // A faster rate that soon failed is tried less eagerly next time.
                let failed_soon = windows <= 10;
                self.good_windows_needed = if failed_soon {
                    MAX_GOOD_WINDOWS.min(self.good_windows_needed * 2)
                } else {
                    MIN_GOOD_WINDOWS
                };
            }
            let fitting = self.levels.fit(window.missed_cost / window.missed);
            self.level = fitting.unwrap_or(slowest).max(self.level + 1).min(slowest);
        } else if self.good_windows >= self.good_windows_needed {
            self.level -= 1;
            self.good_windows = 0;
            self.windows_since_speed_up = Some(0);
        }
    }
}
