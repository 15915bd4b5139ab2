//! Moves an adaptive frame rate up and down its ladder, without flapping.

use core::time::Duration;

use super::rate_range::{Ladder, Pace};

/// Frames are judged together, this much time of them at once.
const WINDOW: Duration = Duration::from_secs(1);
/// Good windows in a row before speeding up, at first and at most.
const PATIENCE: u32 = 2;
const MOST_PATIENCE: u32 = 64;

#[derive(Clone, Debug)]
pub(super) struct Governor {
    pub ladder: Ladder,
    rung: u32,
    window: Window,
    good_windows: u32,
    patience: u32,
    /// Windows since it last sped up, unless it has slowed down since.
    on_trial: Option<u32>,
    pub below_minimum: bool,
}

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    length: Duration,
    frames: u32,
    missed: u32,
    missed_cost: Duration,
    worst: Duration,
    /// One hiccup a second is the system's, and should not keep a game slow for ever.
    second_worst: Duration,
}

impl Governor {
    pub fn new(ladder: Ladder) -> Self {
        Self {
            ladder,
            rung: 0,
            window: Window::default(),
            good_windows: 0,
            patience: PATIENCE,
            on_trial: None,
            below_minimum: false,
        }
    }

    pub fn pace(&self) -> Pace {
        self.ladder.pace(self.rung)
    }

    pub fn add(&mut self, cost: Duration) {
        let (period, window) = (self.ladder.period(self.rung), &mut self.window);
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
            self.judge(window);
        }
    }

    fn judge(&mut self, window: Window) {
        let (lowest, struggling) =
            (self.ladder.lowest(), window.missed > (window.frames / 10).max(1));
        self.below_minimum = struggling && self.rung == lowest;
        self.on_trial = self.on_trial.map(|windows| windows.saturating_add(1));
        let has_room = self.ladder.fit(window.second_worst).is_some_and(|rung| rung < self.rung);
        self.good_windows = if has_room { self.good_windows + 1 } else { 0 };
        if struggling {
            if let Some(windows) = self.on_trial.take() {
                // A faster rate that soon failed is tried less eagerly next time.
                let failed_soon = windows <= 10;
                self.patience =
                    if failed_soon { MOST_PATIENCE.min(self.patience * 2) } else { PATIENCE };
            }
            let fitting = self.ladder.fit(window.missed_cost / window.missed);
            self.rung = fitting.unwrap_or(lowest).max(self.rung + 1).min(lowest);
        } else if self.good_windows >= self.patience {
            (self.rung, self.good_windows, self.on_trial) = (self.rung - 1, 0, Some(0));
        }
    }
}
