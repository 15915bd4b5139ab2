//! Passes on the game's request for fullscreen, and finds out whether it took effect.

use std::time::Duration;

use tickwell_core::RealInstant;

/// No event tells of fullscreen, and a window manager may note it only after it has resized.
const CHECK_AGAIN: Duration = Duration::from_millis(250);
/// A request that has had no effect for this long was refused.
const TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Debug, Default)]
pub(super) struct Fullscreen {
    /// What the game was last told.
    told: bool,
    /// The request that is still open, and when it was made.
    request: Option<(bool, RealInstant)>,
    check_at: Option<RealInstant>,
    check_twice: bool,
}

impl Fullscreen {
    /// Takes what the game wants after a frame, and says whether the system must be asked.
    pub fn must_request(&mut self, wish: bool, now: RealInstant) -> bool {
        let is_new = wish != self.request.map_or(self.told, |(on, _)| on);
        if is_new {
            self.request = Some((wish, now));
            self.check_at = Some(now + CHECK_AGAIN);
        }
        is_new
    }

    /// Makes a check due at once.
    pub fn resized(&mut self) {
        self.check_at = Some(RealInstant::ZERO);
        self.check_twice = true;
    }

    /// When the real state should next be passed to [`checked`](Self::checked).
    pub fn check_at(&self) -> Option<RealInstant> {
        self.check_at
    }

    /// Takes the window's real state, and says whether the game must be told.
    pub fn checked(&mut self, real: bool, now: RealInstant) -> bool {
        let is_open = self.request.is_some_and(|(on, at)| on != real && now - at < TIMEOUT);
        let again = std::mem::take(&mut self.check_twice) || is_open;
        self.check_at = again.then_some(now + CHECK_AGAIN);
        !is_open
            && (self.request.take().is_some() | (std::mem::replace(&mut self.told, real) != real))
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::ms;
    use super::*;

    #[test]
    fn a_refused_request_is_made_once_and_answered_once() {
        let mut screen = Fullscreen::default();
        assert!(screen.must_request(true, ms(0)));
        assert!(!screen.checked(false, ms(250)) && !screen.must_request(true, ms(260)));
        assert!(screen.checked(false, ms(2000)));
        assert_eq!(screen.check_at(), None);
        assert!(!screen.must_request(false, ms(2010)));
    }

    #[test]
    fn a_change_that_is_noted_after_its_resize_is_still_found_and_not_undone() {
        let mut screen = Fullscreen::default();
        screen.resized();
        assert!(!screen.checked(false, ms(0)));
        assert_eq!(screen.check_at(), Some(ms(250)));
        assert!(screen.checked(true, ms(250)));
        assert!(!screen.must_request(true, ms(260)));
    }
}
