//! Measures the time from each press to the present of the first picture that can show it.

use alloc::collections::VecDeque;

use crate::stats::Meter;
use crate::time::RealInstant;

/// Further presses that wait are not measured.
const MAX_WAITING: usize = 64;

#[derive(Default)]
pub(super) struct PressDelays {
    /// When each was made, from the oldest.
    presses: VecDeque<RealInstant>,
    /// How many of them are in the latest picture.
    drawn: usize,
}

impl PressDelays {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.presses.is_empty()
    }

    pub fn add(&mut self, at: RealInstant) {
        if self.presses.len() < MAX_WAITING {
            self.presses.reserve(MAX_WAITING - self.presses.len());
            self.presses.push_back(at);
        }
    }

    /// Hears of a picture that has all presses but the last `unseen`.
    pub fn note_picture(&mut self, unseen: usize) {
        self.drawn = self.drawn.max(self.presses.len().saturating_sub(unseen));
    }

    /// Gives up on the presses that wait, since a pause would count as their delay.
    pub fn forget_undrawn(&mut self) {
        self.presses.truncate(self.drawn);
    }

    #[inline]
    pub fn note_present(&mut self, at: RealInstant, meter: &mut Meter) {
        for made in self.presses.drain(..core::mem::take(&mut self.drawn)) {
            meter.report.press_to_present.record(at - made);
            meter.tracers.iter_mut().for_each(|tracer| tracer.press_presented(made..at.max(made)));
        }
    }
}
