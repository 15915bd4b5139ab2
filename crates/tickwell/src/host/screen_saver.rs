//! Decides when the screen is kept on. The system does not count a gamepad's use as input.

use std::time::Duration;

use tickwell_core::host::{Loop, Wake};
use tickwell_core::{Game, RealInstant};

/// X11 must be told again before its saver's time is up, and that can be as short as a second.
const RENEWAL: Duration = Duration::from_millis(500);

#[derive(Debug, Default)]
pub(super) struct ScreenSaver {
    /// When the system was last asked to keep the screen on, unless that has been taken back.
    asked_at: Option<RealInstant>,
}

impl ScreenSaver {
    /// Whether to keep the screen on, if that is to be said to the system now. A window is
    /// `in_front` if it is visible and has focus.
    pub fn update<G: Game>(&mut self, game: &Loop<G>, in_front: bool) -> Option<bool> {
        let is_running = !game.is_paused() && matches!(game.next_frame(), Wake::At(_));
        self.set(in_front && is_running && !game.wishes().allows_screen_saver, game.now())
    }

    fn set(&mut self, on: bool, now: RealInstant) -> Option<bool> {
        let is_news = self.asked_at.map_or(on, |at| !on || now - at >= RENEWAL);
        if is_news {
            self.asked_at = on.then_some(now);
        }
        is_news.then_some(on)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_wish_is_renewed_twice_a_second_and_taken_back_once() {
        let mut saver = ScreenSaver::default();
        let story = [(0, false), (10, true), (500, true), (510, true), (520, false), (2000, false)];
        let said =
            story.map(|(ms, on)| saver.set(on, RealInstant::ZERO + Duration::from_millis(ms)));
        assert_eq!(said, [None, Some(true), None, Some(true), Some(false), None]);
    }
}
