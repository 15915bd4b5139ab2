//! Redraws that a renderer asks for itself, as a user interface does while the game rests.

use std::fmt;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tickwell_core::RealInstant;
use tickwell_core::host::Wake;

/// If a frame is due this soon, it is used instead of a redraw. With vsync, an extra picture would
/// delay that frame.
const FRAME_SERVES: Duration = Duration::from_millis(50);

/// Shared between the window and the clones of its `Surface`, on any thread.
pub(in crate::host) struct Redraws(Mutex<Requests>);

struct Requests {
    wanted_at: Option<RealInstant>,
    last_picture: RealInstant,
    wake: Box<dyn Fn() + Send>,
}

impl Redraws {
    pub fn new(wake: impl Fn() + Send + 'static) -> Self {
        let wake = Box::new(wake);
        Self(Mutex::new(Requests { wanted_at: None, last_picture: RealInstant::ZERO, wake }))
    }

    pub fn request(&self, at: RealInstant) {
        let mut requests = self.lock();
        if requests.wanted_at.is_none_or(|earlier| at < earlier) {
            requests.wanted_at = Some(at);
            (requests.wake)();
        }
    }

    /// A picture serves all the requests that were made before it began.
    pub fn begin_picture(&self, now: RealInstant) {
        let mut requests = self.lock();
        requests.wanted_at = None;
        requests.last_picture = now;
    }

    /// When a redraw is due outside the frames, if at all. There is at most one in each refresh.
    pub fn due(&self, frame: Wake, refresh: Duration, now: RealInstant) -> Option<RealInstant> {
        let requests = self.lock();
        let due = requests.wanted_at?.max(requests.last_picture + refresh);
        let is_served = matches!(frame, Wake::At(frame) if frame <= due.max(now) + FRAME_SERVES);
        (!is_served).then_some(due)
    }

    fn lock(&self) -> MutexGuard<'_, Requests> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl fmt::Debug for Redraws {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Redraws").field(&self.lock().wanted_at).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::super::tests::{REFRESH, ms};
    use super::*;

    #[test]
    fn a_resting_loop_draws_at_the_earliest_wish_but_once_a_refresh_at_most() {
        let redraws = Redraws::new(|| {});
        [500, 300, 900].into_iter().for_each(|at| redraws.request(ms(at)));
        assert_eq!(redraws.due(Wake::OnArrival, REFRESH, ms(100)), Some(ms(300)));
        redraws.begin_picture(ms(300));
        assert_eq!(redraws.due(Wake::OnArrival, REFRESH, ms(301)), None);
        redraws.request(ms(301));
        assert_eq!(redraws.due(Wake::OnArrival, REFRESH, ms(301)), Some(ms(320)));
    }

    #[test]
    fn a_frame_that_is_near_saves_the_picture_and_a_far_timer_does_not() {
        let redraws = Redraws::new(|| {});
        redraws.request(ms(100));
        assert_eq!(redraws.due(Wake::At(ms(133)), REFRESH, ms(100)), None);
        assert_eq!(redraws.due(Wake::At(ms(5000)), REFRESH, ms(100)), Some(ms(100)));
    }
}
