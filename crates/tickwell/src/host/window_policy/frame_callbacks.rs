//! Wayland's frame callbacks: a window may present only once the callback for its last picture has come.
//!
//! To present sooner can block until the window is next seen. The lack of a callback is also the
//! only sign that the window is hidden.

use std::time::Duration;

use tickwell_core::RealInstant;

/// A picture that has had no callback for this long is not being shown. A compositor may hold one
/// back for 200 ms while it lays out its windows.
const TIMEOUT: Duration = Duration::from_millis(500);
/// The shortest time between two pictures that are skipped to bring drawing back in step with the
/// frames.
const BETWEEN_DROPS: Duration = Duration::from_secs(1);

#[derive(Debug, Default)]
pub(super) struct FrameCallbacks {
    /// When the picture whose callback has not come was presented.
    waiting_since: Option<RealInstant>,
    /// Whether one is overdue, which means that the window is hidden.
    have_stopped: bool,
    /// Whether there is something newer to show than the last picture.
    picture_is_stale: bool,
    last_deadline: RealInstant,
    /// Whether frames come faster than the display can show them.
    frames_outpace_display: bool,
    may_drop_at: RealInstant,
}

impl FrameCallbacks {
    pub fn may_draw(&self) -> bool {
        self.waiting_since.is_none()
    }

    pub fn have_stopped(&self) -> bool {
        self.have_stopped
    }

    pub fn presented(&mut self, now: RealInstant) {
        self.waiting_since = Some(now);
        self.picture_is_stale = false;
    }

    pub fn invalidate_picture(&mut self) {
        self.picture_is_stale = true;
    }

    /// Hears of a redraw request, which is how winit passes on a callback. Says whether to draw.
    ///
    /// Some compositors call a hidden window back now and then, so only a prompt callback shows
    /// that it is visible again.
    pub fn redraw_requested(&mut self, frame_is_near: bool, now: RealInstant) -> bool {
        let Some(since) = self.waiting_since.take() else { return true };
        self.have_stopped &= now - since >= TIMEOUT;
        // A picture drawn now would still await its callback when the next frame comes, and so
        // would each one after it: all a refresh late. Dropping one picture ends that, unless
        // frames are too slow to meet their callbacks at all.
        if self.picture_is_stale && !self.have_stopped && frame_is_near && now >= self.may_drop_at {
            self.may_drop_at = if self.frames_outpace_display { now } else { now + BETWEEN_DROPS };
            return false;
        }
        self.picture_is_stale || self.have_stopped
    }

    /// When to [`give_up`](Self::give_up), if no callback has come by then.
    pub fn overdue_at(&self) -> Option<RealInstant> {
        self.waiting_since.filter(|_| !self.have_stopped).map(|since| since + TIMEOUT)
    }

    pub fn give_up(&mut self) {
        self.have_stopped = true;
    }

    /// Until when a frame that is due should wait for the callback. Frames that keep in step with the
    /// display are due just before the callbacks come. Faster ones cannot all be drawn, and never wait.
    pub fn hold(
        &mut self,
        deadline: RealInstant,
        refresh: Duration,
        now: RealInstant,
    ) -> Option<RealInstant> {
        self.frames_outpace_display = deadline - self.last_deadline < refresh * 3 / 4;
        // A frame counts as late from a quarter of its period on.
        let until = deadline + refresh / 5;
        if self.overdue_at().is_some() && !self.frames_outpace_display && now < until {
            return Some(until);
        }
        self.last_deadline = deadline;
        None
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{REFRESH, ms};
    use super::*;

    #[test]
    fn a_callback_once_a_second_does_not_count_as_being_seen() {
        let mut callbacks = FrameCallbacks::default();
        callbacks.presented(ms(0));
        assert_eq!(callbacks.overdue_at(), Some(ms(500)));
        callbacks.give_up();
        assert!(callbacks.redraw_requested(false, ms(1000)) && callbacks.have_stopped());
        callbacks.presented(ms(1001));
        assert!(!callbacks.redraw_requested(false, ms(1017)) && !callbacks.have_stopped());
    }

    #[test]
    fn a_frame_waits_a_little_for_its_callback_and_is_drawn_later_if_it_misses_it() {
        let mut callbacks = FrameCallbacks::default();
        callbacks.presented(ms(2));
        assert_eq!(callbacks.hold(ms(20), REFRESH, ms(20)), Some(ms(24)));
        assert_eq!(callbacks.hold(ms(20), REFRESH, ms(24)), None);
        assert_eq!(callbacks.hold(ms(25), REFRESH, ms(25)), None, "it is faster than the display");
        assert!(!callbacks.may_draw());
        callbacks.invalidate_picture();
        assert!(callbacks.redraw_requested(false, ms(26)) && callbacks.may_draw());
    }

    #[test]
    fn frames_that_keep_missing_their_callbacks_lose_one_picture_a_second() {
        let mut callbacks = FrameCallbacks::default();
        let mut miss = |at| {
            callbacks.presented(ms(at));
            callbacks.invalidate_picture();
            callbacks.redraw_requested(true, ms(at + 20))
        };
        assert_eq!((0..100).filter(|frame| !miss(frame * 20)).count(), 2);
    }
}
