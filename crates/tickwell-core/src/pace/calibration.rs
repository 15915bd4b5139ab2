//! Times a game's worst scene before it starts, to choose a frame rate that will hold.

use core::time::Duration;

use super::RateRange;
use crate::time::{Clock, Rate};

/// Enough runs to see past a hiccup, in a time that a player does not notice.
const RUNS: usize = 16;
const MIN_RUNS: usize = 3;
const TIME_LIMIT: Duration = Duration::from_millis(500);

/// What a game's worst scene costs on this machine.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Calibration, FrameRate, ManualClock, Rate, RateRange};
///
/// let clock = ManualClock::new();
/// let worst_scene = || clock.advance(Duration::from_millis(25));
/// let calibration = Calibration::measure(&clock, worst_scene);
/// assert_eq!(calibration.worst(), Duration::from_millis(25));
///
/// let range = RateRange::new(Rate::hz(25), Rate::hz(60));
/// assert_eq!(calibration.choose(range, Rate::hz(90)), Some(Rate::hz(30)));
/// let frame_rate = FrameRate::Calibrated(range, calibration);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Calibration {
    worst: Duration,
}

impl Calibration {
    /// Times `scene`, which should do a whole frame's work off screen.
    ///
    /// It runs once to warm up, and then 16 times, or at least 3 and for half a second. The slowest
    /// run is put down to the system, and the next slowest counts.
    pub fn measure(clock: &impl Clock, mut scene: impl FnMut()) -> Self {
        scene();
        let began = clock.now();
        let mut costs = [Duration::ZERO; RUNS];
        for (run, cost) in costs.iter_mut().enumerate() {
            let before = clock.now();
            if run >= MIN_RUNS && before - began >= TIME_LIMIT {
                break;
            }
            scene();
            *cost = clock.now() - before;
        }
        costs.sort_unstable();
        Self { worst: costs[RUNS - 2] }
    }

    /// The cost of the scene.
    pub fn worst(self) -> Duration {
        self.worst
    }

    /// The rate that [`FrameRate::Calibrated`](super::FrameRate::Calibrated) picks on `display`,
    /// with a margin of 10% and 0.5 ms. `None` means that this machine cannot reach the minimum.
    pub fn choose(self, range: RateRange, display: Rate) -> Option<Rate> {
        let levels = range.levels(display);
        levels.pace(levels.fit(self.worst)?).rate(display)
    }
}
