//! The cloud that moves behind the settings, and a record of how late its thread wakes. It lets the
//! player see the effect of a priority.

use std::collections::VecDeque;
use std::time::Duration;

use tickwell::{GameInstant, Random};

use crate::rules::Cloud;

#[derive(Clone)]
pub(crate) struct CloudPreview {
    pub cloud: Cloud,
    /// How late each of the latest beats was, oldest first.
    pub lateness: VecDeque<Duration>,
    pub missed: u64,
}

impl CloudPreview {
    /// How many beats are kept, which is ten seconds' worth.
    pub const BEATS: usize = 40;
    /// A beat this late has lost a frame, and is drawn in red.
    pub const VISIBLY_LATE: Duration = Duration::from_millis(16);

    /// The height of a beat's bar, up to 1, on a logarithmic scale from 10 µs to 1 s.
    pub fn height_of(late: Duration) -> f32 {
        ((late.as_secs_f32() * 1e5).log10() / 5.0).clamp(0.03, 1.0)
    }

    pub fn new(now: GameInstant, random: &mut Random) -> Self {
        Self { cloud: Cloud::spawn(now, random), lateness: VecDeque::new(), missed: 0 }
    }

    pub fn record_beat(&mut self, late: Duration, missed: u64) {
        if self.lateness.len() == Self::BEATS {
            self.lateness.pop_front();
        }
        self.lateness.push_back(late);
        self.missed = self.missed.saturating_add(missed);
    }

    /// Starts afresh, so that the figures are those of a new priority alone.
    pub fn clear_beats(&mut self) {
        self.lateness.clear();
        self.missed = 0;
    }
}
