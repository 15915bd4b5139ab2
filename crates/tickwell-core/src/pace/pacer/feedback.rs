//! Takes in what the host learns of the display: its rate, its vblanks, and presents that return.

use core::time::Duration;

use super::Pacer;
use super::mode::Mode;
use crate::pace::queue::{MAX_BACKLOG, Wait};
use crate::time::{Rate, RealInstant};

impl Pacer {
    pub fn measured_refresh(&self) -> Option<Rate> {
        self.display.refresh().filter(|_| !self.display.variable.is_found())?.measured()
    }

    pub fn set_display(&mut self, claimed: Option<Rate>) {
        if self.display.set_claimed(claimed) {
            self.choice.expire();
        }
    }

    /// Takes in a vblank from the window system. If presents block, they give the vblanks, and this
    /// one is used only while a queue keeps them from waiting.
    pub fn vblank(&mut self, at: RealInstant, count: Option<u64>) {
        if self.display.watch_vblank(at, count, self.presents.blocks()) {
            self.choice.expire();
        }
        let is_needed = || {
            self.presents.queue.is_suspected()
                && !self.presents.monitor.last_waited()
                && self.display.refresh().is_none_or(|refresh| refresh.is_new(at))
        };
        if !self.presents.blocks() || is_needed() {
            self.add_vblank(at, count, false);
        }
    }

    fn add_vblank(&mut self, at: RealInstant, count: Option<u64>, is_from_present: bool) {
        let refresh = self.display.refresh_mut();
        let stride = self.choice.period().div_duration_f64(refresh.rate().period()) + 0.5;
        refresh.add(at, count, (stride as u32).max(1), is_from_present);
        self.choice.expire();
    }

    /// Takes in how long a picture took from being ready to being shown.
    pub fn picture_shown(&mut self, delay: Duration) {
        if let Some(refresh) = self.display.refresh().filter(|_| self.ends_just_in_time()) {
            let period = refresh.period();
            self.display.compositor.add(delay.saturating_sub(self.gpu.typical()), period);
        }
    }

    /// Takes in how long the GPU worked on a picture.
    pub fn gpu_took(&mut self, cost: Duration) {
        self.gpu.add(cost);
    }

    /// Whether a present that blocks is still to come for the latest frame.
    pub fn awaits_present(&self) -> bool {
        self.presents.is_awaited()
    }

    /// Notes that work has gone on until `now`, so that it is not mistaken for the present's wait.
    pub fn worked_until(&mut self, now: RealInstant) {
        self.presents.monitor.frame_end = now;
    }

    /// Notes that a blocking present has returned at `now`.
    pub fn presented(&mut self, now: RealInstant) {
        self.presents.note_return();
        self.choice.expire();
        let expects_short_wait = self.ends_just_in_time() && !self.presents.queue.is_suspected();
        let refresh = self.display.refresh_mut();
        let claimed = refresh.claimed().map(Rate::period);
        let measured = refresh.measured().map(Rate::period);
        let period = refresh.period();
        if self.presents.monitor.returned(now, claimed, measured, expects_short_wait) {
            self.present_waited(now, period);
        } else {
            self.present_did_not_wait(now, period);
        }
    }

    fn present_waited(&mut self, now: RealInstant, period: Duration) {
        self.add_vblank(now, None, true);
        let wait = self.ends_just_in_time().then(|| self.presents.queue.explain_wait());
        let Mode::Synced(synced) = &mut self.mode else { return };
        synced.end(Some(now));
        let compositor = &mut self.display.compositor;
        match wait {
            None => {}
            Some(Wait::OwnVblank) => {
                let ready = self.presents.monitor.frame_end + self.gpu.typical();
                compositor.add(now - ready, period);
            }
            // If no lead keeps the queue empty, emptying it would only lose more frames.
            Some(Wait::BacklogAgain) if !compositor.raise(period) => {}
            Some(Wait::Backlog | Wait::BacklogAgain) => synced.skip_to(now + period * MAX_BACKLOG),
        }
    }

    fn present_did_not_wait(&mut self, now: RealInstant, period: Duration) {
        let (could_have_waited, is_off_grid) = match &self.mode {
            Mode::Synced(synced) if synced.is_timed() => {
                (now + period / 4 < synced.due(), now > synced.due() + period / 8)
            }
            Mode::Synced(_) => (true, !self.presents.monitor.last_was_early()),
            _ => (true, false),
        };
        self.presents.queue.note_no_wait(could_have_waited);
        if is_off_grid {
            self.display.refresh_mut().add_miss(now);
        }
    }
}
