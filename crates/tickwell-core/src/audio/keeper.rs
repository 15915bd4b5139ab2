//! Holds an audio queue at its level.
//!
//! A small error is steered away, by a controller with a proportional and an integral part. A large
//! one, as after a stall, is put right at once: the card waits, or the oldest samples are skipped.

use core::time::Duration;

use super::queue::LONGEST_DELAY;
use super::{AudioQueue, AudioSync};
use crate::pace::RecentSamples;
use crate::stats::Report;

/// The level is averaged over this many seconds. The card takes whole buffers, so single readings are
/// coarse.
const SMOOTHING: f64 = 0.2;
/// The share of the error that is made up in a second.
const PROPORTIONAL_GAIN: f64 = 1.0;
/// A quarter of the square of the gain above is the most that does not overshoot.
const INTEGRAL_GAIN: f64 = 0.25;
/// How far a card's clock may be off.
const MAX_DRIFT: f64 = 0.01;
/// The most by which the sound's rate is changed. It shifts the pitch by a third of a semitone.
const MAX_CORRECTION: f64 = 0.02;
/// A card that asks for no samples while the game runs for this long has stopped.
const STOPPED_AFTER: Duration = Duration::from_secs(1);
/// The median as a rank in a thousand. It is used because a single stall does not move it.
const MEDIAN: usize = 500;

/// How the game has been making sound in a frame.
#[derive(Clone, Copy)]
pub(crate) struct Production {
    /// Game time for each second of real time.
    pub speed: f64,
    /// The real time that has passed since the last tick, whose sound is still to come.
    pub owed: Duration,
    /// The real time that a tick stands for.
    pub tick: Duration,
    /// Whether game time can be steered.
    pub may_nudge: bool,
}

pub(crate) struct LevelKeeper {
    queue: AudioQueue,
    sync: AudioSync,
    /// How many seconds the level has lately been too low.
    error: f64,
    /// How much faster the card runs than the loop's clock, as learnt so far.
    drift: f64,
    fills: u32,
    since_fill: Duration,
    frame: RecentSamples<5>,
    /// How much the card takes after a frame in which it took nothing. It may be many buffers.
    burst: RecentSamples<5>,
}

impl LevelKeeper {
    pub fn new(queue: AudioQueue, sync: AudioSync) -> Self {
        // The rings start full of zeros, so that the first one or two samples cannot become the
        // median.
        let mut zeros = RecentSamples::default();
        (0..5).for_each(|_| zeros.push(Duration::ZERO));
        Self {
            fills: queue.fills(),
            queue,
            sync,
            error: 0.0,
            drift: 0.0,
            since_fill: Duration::ZERO,
            frame: zeros.clone(),
            burst: zeros,
        }
    }

    /// After a frame that took `span` of real time, where `period` was planned. There is no
    /// `production` while the game stands still. Returns the nanoseconds that game time should gain in
    /// the next frame, if it is steered.
    pub fn update(
        &mut self,
        production: Option<Production>,
        span: Duration,
        period: Duration,
        report: &mut Report,
    ) -> Option<i64> {
        let frame = period.max(self.frame.exceeded_by(MEDIAN));
        if production.is_some() {
            self.frame.push(span);
        }
        // A stall may have held the card's thread up too.
        let span = span.min(frame * 2);
        self.watch_card(span, report);
        let Some(production) = production else {
            self.queue.set_playing(false);
            return None;
        };
        let correction = self.correction(production, frame, span.as_secs_f64());
        let nudges = self.sync == AudioSync::FollowCard && production.may_nudge;
        self.queue.set_ratio(if nudges { 1.0 } else { 1.0 + correction } / production.speed);
        nudges.then_some((correction * span.as_secs_f64() * 1e9) as i64)
    }

    fn watch_card(&mut self, span: Duration, report: &mut Report) {
        let fills = self.queue.fills();
        match fills.wrapping_sub(core::mem::replace(&mut self.fills, fills)) {
            0 => self.since_fill += span,
            _ if self.since_fill.is_zero() => self.burst.push(Duration::ZERO),
            new => {
                self.burst.push(self.queue.card_buffer().saturating_mul(new).min(LONGEST_DELAY));
                self.since_fill = Duration::ZERO;
            }
        }
        report.audio_stopped = self.since_fill >= STOPPED_AFTER;
        report.audio_underruns = self.queue.underruns().into();
    }

    /// The share of extra sound that is needed to bring the queue to its level. It may be negative.
    fn correction(&mut self, production: Production, frame: Duration, seconds: f64) -> f64 {
        let buffer = self.queue.card_buffer().max(self.burst.exceeded_by(MEDIAN));
        let longest_gap = frame + production.tick;
        let delay = self.queue.delay().max(longest_gap + buffer * 2).min(LONGEST_DELAY);
        let wanted = delay.saturating_sub(production.owed);
        let level = self.queue.level();
        let is_playing = self.queue.is_playing();
        if !is_playing || level > wanted + buffer + longest_gap / 2 {
            if level >= wanted {
                self.queue.skip_to(wanted);
                self.queue.set_playing(true);
            }
            self.error = 0.0;
        } else if self.since_fill <= buffer * 2 {
            let error = wanted.as_secs_f64() - level.as_secs_f64();
            self.error += (error - self.error) * (seconds / SMOOTHING).min(1.0);
            self.drift += self.error * INTEGRAL_GAIN * seconds;
            self.drift = self.drift.clamp(-MAX_DRIFT, MAX_DRIFT);
        }
        (self.drift + self.error * PROPORTIONAL_GAIN).clamp(-MAX_CORRECTION, MAX_CORRECTION)
    }
}
