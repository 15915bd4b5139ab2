//! Tells the keeper of an audio queue how the game runs, and steers game time as it asks.

use alloc::boxed::Box;
use core::time::Duration;

use super::Loop;
use crate::audio::{AudioQueue, AudioSync, LevelKeeper, Production};
use crate::pace::TickSync;
use crate::replay::Arrival;
use crate::time::Speed;
use crate::world::Game;

impl<G: Game> Loop<G> {
    /// Holds the level of the queue that the game pushes its sound to, from now on.
    ///
    /// The sound waits while the game stands still, and is back at its delay just after a stall. The
    /// [`Report`](crate::Report) tells of underruns, and of a card that has stopped.
    pub fn audio(&mut self, queue: AudioQueue, sync: AudioSync) {
        self.planner.follows_card = sync == AudioSync::FollowCard;
        if sync == AudioSync::Resample {
            self.settings.tick_sync = TickSync::Locked;
        }
        self.audio = Some(Box::new(LevelKeeper::new(queue, sync)));
    }

    /// Runs after each frame.
    #[inline]
    pub(super) fn keep_audio_level(&mut self) {
        let Some(mut keeper) = self.audio.take() else { return };
        let (span, period) = (self.world.cx.state.frame.raw_delta, self.planner.pacer.period());
        if let Some(nanos) = keeper.update(self.production(), span, period, &mut self.meter.report)
        {
            self.source.push(self.meter.mark, Arrival::Nudge(nanos));
        }
        self.audio = Some(keeper);
    }

    fn production(&self) -> Option<Production> {
        let state = &self.world.cx.state;
        let replay_speed = match self.playback() {
            Some(playback) => playback.speed.filter(|_| !playback.paused)?,
            None => Speed::NORMAL,
        };
        let asked = state.clock.speed().factor() * replay_speed.factor();
        let speed = asked * state.lock_ratio.unwrap_or(1.0);
        let is_moving = state.clock.is_running() && !state.flow.stands_still() && speed > 0.0;
        let (tick, into_tick) =
            (state.steps.rate().period(), state.clock.now() - state.steps.last_end());
        let in_real_time = |span: Duration| {
            Duration::try_from_secs_f64(span.as_secs_f64() / speed)
                .unwrap_or_default()
                .min(Duration::from_secs(1))
        };
        (is_moving && !self.planner.is_resting()).then(|| Production {
            speed,
            owed: in_real_time(into_tick.min(tick)),
            tick: in_real_time(tick),
            may_nudge: self.playback().is_none() && asked == 1.0,
        })
    }
}
