//! Matches winit's events, which have no times, with the copies that a second listener has heard.

use std::collections::VecDeque;
use std::time::Duration;

use tickwell_core::RealInstant;

use super::{ButtonChange, MAX_AGE_MS};

/// The changes that have been heard, and that winit has yet to tell of.
#[derive(Default)]
pub struct Stamps {
    /// Each with its time, in milliseconds of `CLOCK_MONOTONIC` that wrap.
    heard: VecDeque<(ButtonChange, u32)>,
    /// How many of them had been heard when the last batch of winit's events ended.
    from_last_batch: usize,
    /// The last change that winit told of before it was heard, and when. Its copy is of no more use.
    missed: Option<(ButtonChange, RealInstant)>,
}

impl Stamps {
    pub fn hear(&mut self, change: ButtonChange, millis: u32) {
        let is_missed = |&mut (its, at): &mut _| its == change && made_at(millis, at).is_some();
        if self.missed.take_if(is_missed).is_none() {
            self.heard.push_back((change, millis));
        }
    }

    /// When a change that winit tells of `now` was made.
    pub fn take(&mut self, change: ButtonChange, now: RealInstant) -> Option<RealInstant> {
        let Some(place) = self.heard.iter().position(|(heard, _)| *heard == change) else {
            self.missed = Some((change, now));
            return None;
        };
        self.from_last_batch = self.from_last_batch.saturating_sub(place + 1);
        made_at(self.heard.drain(..=place).next_back()?.1, now)
    }

    /// Forgets what winit has left out for a whole batch, such as a click on another window.
    pub fn end_batch(&mut self) {
        self.heard.drain(..self.from_last_batch);
        self.from_last_batch = self.heard.len();
    }
}

/// The end of the millisecond that a stamp names, or `now` if that is sooner.
fn made_at(millis: u32, now: RealInstant) -> Option<RealInstant> {
    let now_ms = now.as_nanos() / 1_000_000;
    let age = (now_ms as u32).wrapping_sub(millis);
    let end = RealInstant::ZERO + Duration::from_millis((now_ms + 1).checked_sub(age.into())?);
    (age <= MAX_AGE_MS).then_some(end.min(now))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DOWN: ButtonChange = ButtonChange::Key { code: 30, is_down: true };
    const UP: ButtonChange = ButtonChange::Key { code: 30, is_down: false };

    fn at(millis: u64) -> RealInstant {
        RealInstant::ZERO + Duration::from_millis(millis)
    }

    #[test]
    fn changes_are_matched_in_order_past_those_that_winit_leaves_out() {
        let mut stamps = Stamps::default();
        let click = ButtonChange::Mouse { is_down: true };
        for (change, millis) in [(DOWN, 10), (click, 15), (UP, 20), (DOWN, 30)] {
            stamps.hear(change, millis);
        }
        let found = [DOWN, UP, DOWN, click].map(|change| stamps.take(change, at(100)));
        assert_eq!(found, [Some(at(11)), Some(at(21)), Some(at(31)), None]);
    }

    #[test]
    fn a_copy_that_comes_late_or_is_never_asked_for_does_not_stamp_a_later_press() {
        let mut stamps = Stamps::default();
        assert_eq!(stamps.take(DOWN, at(10)), None);
        stamps.hear(DOWN, 10);
        stamps.hear(DOWN, 50);
        assert_eq!(stamps.take(DOWN, at(100)), Some(at(51)));
        stamps.hear(UP, 110);
        (0..2).for_each(|_| stamps.end_batch());
        stamps.hear(UP, 150);
        stamps.end_batch();
        assert_eq!(stamps.take(UP, at(200)), Some(at(151)));
    }

    #[test]
    fn a_stamp_survives_the_wrap_and_one_from_another_clock_is_not_used() {
        let wrap = 1 << 32;
        assert_eq!(made_at(u32::MAX - 4, at(wrap + 5)), Some(at(wrap - 4)));
        assert_eq!([0, 99_000].map(|millis| made_at(millis, at(50_000))), [None, None]);
    }
}
