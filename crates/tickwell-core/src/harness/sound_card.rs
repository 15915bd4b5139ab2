//! A sound card that plays on the harness's clock.

use alloc::collections::VecDeque;
use alloc::vec;
use alloc::vec::Vec;
use core::time::Duration;

use super::Harness;
use crate::audio::{AudioQueue, AudioSync};
use crate::time::{Clock, RealInstant};
use crate::world::Game;

/// As with 512 samples at 48 kHz, which is no divisor of a frame.
const BUFFER_SECONDS: f64 = 512.0 / 48_000.0;
const KEPT_SECONDS: usize = 10;

pub(super) struct SoundCard {
    queue: AudioQueue,
    speed: f64,
    played_until: RealInstant,
    /// The values that it has had time for, and has not taken yet.
    due: f64,
    buffer: Vec<f32>,
    heard: VecDeque<f32>,
}

impl SoundCard {
    fn play_until(&mut self, now: RealInstant) {
        let a_second = self.queue.sample_rate() as usize * self.queue.channels();
        let passed: Duration = now - core::mem::replace(&mut self.played_until, now);
        self.due += passed.as_secs_f64() * self.speed * a_second as f64;
        while self.due >= self.buffer.len() as f64 {
            self.due -= self.buffer.len() as f64;
            self.queue.fill(&mut self.buffer);
            self.heard.extend(&self.buffer);
            self.heard.drain(..self.heard.len().saturating_sub(KEPT_SECONDS * a_second));
        }
    }
}

/// Sound.
impl<G: Game> Harness<G> {
    /// Holds the queue's level as a host does, and plays it on a simulated card. The card takes
    /// 10.7 ms at a time, also during a [stall](Self::stall).
    pub fn audio(&mut self, queue: AudioQueue, sync: AudioSync) {
        self.running.audio(queue.clone(), sync);
        let samples = ((f64::from(queue.sample_rate()) * BUFFER_SECONDS + 0.5) as usize).max(1);
        self.sound_card = Some(SoundCard {
            buffer: vec![0.0; samples * queue.channels()],
            queue,
            speed: 1.0,
            played_until: self.clock.now(),
            due: 0.0,
            heard: VecDeque::new(),
        });
    }

    /// Sets the pace of the card's clock: at 1.005 it is 0.5% fast, and at 0 it has stopped.
    ///
    /// # Panics
    ///
    /// If [`audio`](Self::audio) has not been called, or the speed is not within 0 to 2.
    #[track_caller]
    pub fn set_sound_card_speed(&mut self, speed: f64) {
        assert!((0.0..=2.0).contains(&speed), "a sound card's speed is 0 to 2, and not {speed}");
        self.sound_card().speed = speed;
    }

    /// Takes what the card has played, up to the last ten seconds.
    ///
    /// # Panics
    ///
    /// If [`audio`](Self::audio) has not been called.
    #[track_caller]
    pub fn take_sound(&mut self) -> Vec<f32> {
        self.sound_card().heard.drain(..).collect()
    }

    /// Lets the card catch up with the clock.
    pub(super) fn play_sound(&mut self) {
        let now = self.clock.now();
        self.sound_card.iter_mut().for_each(|card| card.play_until(now));
    }

    #[track_caller]
    fn sound_card(&mut self) -> &mut SoundCard {
        self.play_sound();
        self.sound_card.as_mut().expect("there is no sound card: call `audio` first")
    }
}
