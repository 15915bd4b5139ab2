//! Decides what a window's display refreshes at, and when to ask the system again.

use std::time::Duration;

use tickwell_core::{Rate, RealInstant};

/// Asking can take a call into the display driver, so it is done no more often than this.
const BETWEEN_QUESTIONS: Duration = Duration::from_millis(250);
/// Windows says 0 or 1 for "the hardware's default". The loop ignores such rates too.
const MIN_RATE: Rate = Rate::hz(20);

#[derive(Debug, Default)]
pub(super) struct DisplayRate {
    /// What winit says, which on Windows is whole hertz.
    claimed: Option<Rate>,
    /// What the source of vblanks says.
    exact: Option<Rate>,
    /// False if the window may have moved to another display since the system was last asked.
    is_current: bool,
    next_question: RealInstant,
}

impl DisplayRate {
    pub fn rate(&self) -> Option<Rate> {
        self.exact.or(self.claimed)
    }

    /// Notes that the window may be on another display now.
    pub fn mark_stale(&mut self) {
        self.is_current = false;
    }

    /// Asks for the claimed rate if that is needed and due, and says whether the loop should be told
    /// of the display. On Wayland a window has no display until its first picture has been shown.
    pub fn update(&mut self, now: RealInstant, ask: impl FnOnce() -> Option<Rate>) -> bool {
        if now < self.next_question || (self.is_current && self.rate().is_some()) {
            return false;
        }
        self.next_question = now + BETWEEN_QUESTIONS;
        let was_current = std::mem::replace(&mut self.is_current, true);
        let claimed = ask().filter(|rate| *rate >= MIN_RATE);
        if std::mem::replace(&mut self.claimed, claimed) != claimed {
            self.exact = None;
        }
        !was_current || claimed.is_some()
    }

    /// Takes the rate that came with a vblank, and says whether that vblank is of this display.
    pub fn accept_vblank(&mut self, rate: Option<Rate>) -> bool {
        let Some(rate) = rate.filter(|rate| *rate >= MIN_RATE) else { return true };
        let differs = |ours: Rate| (ours.as_hz() - rate.as_hz()).abs() > 1.0;
        if self.claimed.is_some_and(differs) {
            // Either the window has moved unannounced, or these are another monitor's vblanks.
            self.mark_stale();
            return false;
        }
        if self.exact.is_none_or(differs) {
            self.exact = Some(rate);
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(millis: u64) -> RealInstant {
        RealInstant::from_nanos(millis * 1_000_000)
    }

    /// How often the system is asked in a second of frames, whose vblanks come with a rate.
    fn questions(claimed: u32, of_vblanks: u32) -> u32 {
        let mut display = DisplayRate::default();
        let mut questions = 0;
        for frame in 0..100 {
            display.update(ms(frame * 10), || {
                questions += 1;
                Some(Rate::hz(claimed))
            });
            display.accept_vblank(Some(Rate::hz(of_vblanks)));
        }
        questions
    }

    #[test]
    fn another_monitors_vblanks_do_not_cause_a_question_in_every_frame() {
        assert_eq!(questions(144, 60), 4);
        assert_eq!(questions(60, 60), 1);
    }

    #[test]
    fn a_rate_that_is_unknown_at_first_is_asked_for_again() {
        let mut display = DisplayRate::default();
        assert!(display.update(ms(0), || None));
        assert!(!display.update(ms(250), || None), "there is nothing new to tell");
        assert!(display.update(ms(500), || Some(Rate::hz(144))));
        assert_eq!(display.rate(), Some(Rate::hz(144)));
    }

    #[test]
    fn a_claim_of_1_hz_does_not_shut_out_the_true_vblanks() {
        let mut display = DisplayRate::default();
        display.update(ms(0), || Some(Rate::hz(1)));
        assert_eq!(display.rate(), None);
        assert!(display.accept_vblank(Some(Rate::hz(75))));
        assert_eq!(display.rate(), Some(Rate::hz(75)));
    }

    #[test]
    fn a_move_just_after_a_question_is_not_forgotten() {
        let mut display = DisplayRate::default();
        display.update(ms(0), || Some(Rate::hz(59)));
        assert!(display.accept_vblank(Rate::new(60_000, 1001).ok()));
        display.mark_stale();
        assert!(!display.update(ms(10), || Some(Rate::hz(120))));
        assert!(display.update(ms(250), || Some(Rate::hz(120))));
        assert_eq!(display.rate(), Some(Rate::hz(120)));
    }
}
