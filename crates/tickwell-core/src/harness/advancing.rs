//! How a test lets time pass.

use core::time::Duration;

use super::Harness;
use crate::game_loop::Wake;
use crate::stats::FrameReport;
use crate::time::{Clock, RealInstant};
use crate::world::Game;

/// Uncapped frames that cost nothing would never let time pass.
const UNCAPPED_FRAME: Duration = Duration::from_millis(1);
/// A paused game can have frames for ever, so the wait for one tick needs a bound.
const LONGEST_TICK: Duration = Duration::from_secs(600);

/// Time. Frames, ticks, timers and spare-time work all run as they would under a host.
impl<G: Game> Harness<G> {
    /// Lets `span` of real time pass, or a little more if work is under way at its end. That is
    /// also allowed while the game is paused, or after it has ended.
    #[track_caller]
    pub fn advance(&mut self, span: Duration) {
        let end = self.clock.now() + span;
        while self.frame_by(end).is_some() {}
        self.clock.set(end.max(self.clock.now()));
        self.expect_no_failure();
    }

    /// Runs frames until `count` more ticks have run. Where a frame holds several ticks, the last
    /// one may go past that.
    ///
    /// # Panics
    ///
    /// If the game ends first, or stays paused: it is at rest, or has no tick in ten minutes.
    #[track_caller]
    pub fn advance_ticks(&mut self, count: u64) {
        let before = self.report().ticks;
        let mut limit = self.clock.now() + LONGEST_TICK;
        while let done = self.report().ticks - before
            && done < count
        {
            match self.frame_by(limit) {
                Some(frame) if frame.ticks > 0 => limit = self.clock.now() + LONGEST_TICK,
                Some(_) => {}
                None => {
                    self.expect_no_failure();
                    let why = self.why_no_frames().unwrap_or("game time stands still");
                    panic!("only {done} of {count} ticks ran: {why}");
                }
            }
        }
        self.expect_no_failure();
    }

    /// Runs `count` frames, each when it is due.
    ///
    /// # Panics
    ///
    /// If the game ends first, or the loop comes to rest.
    #[track_caller]
    pub fn advance_frames(&mut self, count: u64) {
        for done in 0..count {
            let frame = self.frame_by(RealInstant::MAX);
            self.expect_no_failure();
            if frame.is_none() {
                let why = self.why_no_frames().unwrap_or_default();
                panic!("only {done} of {count} frames ran: {why}");
            }
        }
    }

    /// Runs frames until `condition` holds, and returns the real time that this took. It is asked
    /// at once, and then after each frame.
    ///
    /// # Panics
    ///
    /// If it does not come to hold within `limit`.
    #[track_caller]
    pub fn advance_until(
        &mut self,
        limit: Duration,
        mut condition: impl FnMut(&G) -> bool,
    ) -> Duration {
        let start = self.clock.now();
        let before = self.report().ticks;
        while !condition(self.game()) {
            let frame = self.frame_by(start + limit);
            self.expect_no_failure();
            if frame.is_none() {
                let ticks = self.report().ticks - before;
                let why = self.why_no_frames().unwrap_or("the time ran out");
                panic!("the condition did not hold within {limit:?} ({ticks} ticks ran): {why}");
            }
        }
        self.clock.now() - start
    }

    /// Lets `span` of real time pass in which nothing runs, as when the system takes the processor
    /// away. The next frame comes that late.
    pub fn stall(&mut self, span: Duration) {
        self.clock.advance(span);
    }

    /// Uses the spare time before the next frame, and runs that frame if it starts by `end`.
    pub(super) fn frame_by(&mut self, end: RealInstant) -> Option<FrameReport> {
        self.costs.set_spare_time(true);
        while self.clock.now() < end && self.running.run_slice() {}
        self.costs.set_spare_time(false);
        let Wake::At(deadline) = self.running.next_frame() else { return None };
        let start = deadline.max(self.not_before).max(self.clock.now());
        (start <= end).then(|| {
            self.clock.set(start);
            #[cfg(target_has_atomic = "ptr")]
            self.play_sound();
            self.running.frame(|_, frame| {
                if frame.rate().is_none() && frame.playback().is_none() {
                    self.not_before = start + UNCAPPED_FRAME;
                }
            })
        })
    }

    /// Why no more frames come, if none do.
    fn why_no_frames(&self) -> Option<&'static str> {
        match self.running.next_frame() {
            Wake::At(_) => None,
            Wake::Never => Some("the game has ended"),
            Wake::OnArrival => Some(
                "the loop is at rest (paused, without focus or on demand), and waits for input",
            ),
        }
    }
}
