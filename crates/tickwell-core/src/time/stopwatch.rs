//! Measures time on either timeline, with laps.

use core::time::Duration;

use super::{GameInstant, Instant};

/// A stopwatch with laps. It is plain data: each call is told what time it is.
///
/// On game time it stops whenever the game does, and can be part of a snapshot.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{GameInstant, Stopwatch};
///
/// let at = |seconds| GameInstant::ZERO + Duration::from_secs(seconds);
/// let mut race = Stopwatch::started(at(10));
/// assert_eq!(race.lap(at(40)).as_secs(), 30);
/// race.stop(at(50));
/// race.start(at(90));
/// assert_eq!(race.lap(at(105)).as_secs(), 25);
/// assert_eq!(race.elapsed(at(105)).as_secs(), 55);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Stopwatch<I = GameInstant> {
    running_since: Option<I>,
    accumulated: Duration,
    last_lap: Duration,
}

impl<I: Instant> Stopwatch<I> {
    /// A stopwatch that runs from `now`. [`Stopwatch::default`] is one that is stopped at zero.
    pub fn started(now: I) -> Self {
        Self { running_since: Some(now), ..Self::default() }
    }

    /// Goes on from where it stopped. A running stopwatch is left as it is.
    pub fn start(&mut self, now: I) {
        self.running_since.get_or_insert(now);
    }

    /// Stops, and keeps the time measured so far.
    pub fn stop(&mut self, now: I) {
        self.accumulated = self.elapsed(now);
        self.running_since = None;
    }

    /// Whether it is counting.
    pub fn is_running(&self) -> bool {
        self.running_since.is_some()
    }

    /// All the time that it has counted.
    pub fn elapsed(&self, now: I) -> Duration {
        self.accumulated + self.running_since.map_or(Duration::ZERO, |since| now - since)
    }

    /// Ends a lap, and returns the time counted since the last one ended.
    pub fn lap(&mut self, now: I) -> Duration {
        let total = self.elapsed(now);
        total.saturating_sub(core::mem::replace(&mut self.last_lap, total))
    }
}
