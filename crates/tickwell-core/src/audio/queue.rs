//! The ring of samples that the game, the loop and the sound card's thread share.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::fmt;
use core::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize};
use core::time::Duration;

/// The ring holds a second, which leaves room for the ticks that follow a stall.
pub(super) const LONGEST_DELAY: Duration = Duration::from_millis(400);

/// The most values in the ring, which is 128 MiB. That is still a second of 128 channels at 192 kHz.
const LONGEST_RING: usize = 1 << 25;

/// Carries samples from a game to a sound card, with a steady delay.
///
/// The game [pushes](Self::push) samples, the card's callback [fills](Self::fill) its buffer, and the
/// loop [holds the level](crate::host::Loop::audio) in between. It works with any audio library.
/// Clones are handles to one queue, for one thread at each end. Nothing locks or allocates.
///
/// ```
/// # use std::time::Duration;
/// # use tickwell_core::*;
/// struct Hum(AudioQueue);
///
/// impl Game for Hum {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         if tick.counts() {
///             let count = self.0.samples_for(tick.delta());
///             self.0.push(std::iter::repeat_n(0.25, count));
///         }
///     }
/// }
///
/// let queue = AudioQueue::new(48_000, 1, Duration::from_millis(60));
/// let mut play = Harness::new(Hum(queue.clone()));
/// play.audio(queue, AudioSync::Resample);
/// play.advance(Duration::from_secs(1));
/// assert_eq!(play.take_sound().last(), Some(&0.25));
/// assert_eq!(play.report().audio_underruns, 0);
/// ```
#[derive(Clone)]
pub struct AudioQueue(Arc<Shared>);

struct Shared {
    sample_rate: u32,
    channels: usize,
    delay: Duration,
    /// The bits of each value. Its length is a power of two, so that the counts below can wrap.
    ring: Box<[AtomicU32]>,
    written: AtomicUsize,
    read: AtomicUsize,
    /// While this is false, the card gets silence and the samples stay in the ring.
    is_playing: AtomicBool,
    fills: AtomicU32,
    /// How many values the card last asked for.
    last_fill: AtomicUsize,
    underruns: AtomicU32,
    /// An `f32`, stored as its bits. So is `carry`.
    ratio: AtomicU32,
    /// The fraction of a sample that `samples_for` has rounded off.
    carry: AtomicU32,
}

impl AudioQueue {
    /// An empty queue, for the device's own sample rate and number of channels. Zero counts as one.
    ///
    /// `delay` is the time from a moment of the game until the card takes its sample. It is raised
    /// to a frame, a tick and two of the card's buffers where that is more, up to 400 ms.
    pub fn new(sample_rate: u32, channels: u16, delay: Duration) -> Self {
        let sample_rate = sample_rate.max(1);
        let channels = usize::from(channels.max(1));
        let second = (sample_rate as usize).saturating_mul(channels);
        let length = second.min(LONGEST_RING).next_power_of_two();
        Self(Arc::new(Shared {
            sample_rate,
            channels,
            delay,
            ring: (0..length).map(|_| AtomicU32::new(0)).collect(),
            written: AtomicUsize::new(0),
            read: AtomicUsize::new(0),
            is_playing: AtomicBool::new(false),
            fills: AtomicU32::new(0),
            last_fill: AtomicUsize::new(0),
            underruns: AtomicU32::new(0),
            ratio: AtomicU32::new(1.0_f32.to_bits()),
            carry: AtomicU32::new(0),
        }))
    }

    /// Samples a second, in each channel.
    pub fn sample_rate(&self) -> u32 {
        self.0.sample_rate
    }

    /// How many channels are interleaved.
    pub fn channels(&self) -> usize {
        self.0.channels
    }

    /// How many samples to push for each that the game's own time has. It is near 1, but it also
    /// makes up for the game's speed: at double speed it is near a half.
    ///
    /// It differs from run to run, so let it change nothing but the sound.
    pub fn ratio(&self) -> f64 {
        f32::from_bits(self.0.ratio.load(Relaxed)).into()
    }

    /// How many samples to push in each channel for `span` of game time, at the present
    /// [ratio](Self::ratio). Fractions carry over to the next call.
    pub fn samples_for(&self, span: Duration) -> usize {
        let carry = f64::from(f32::from_bits(self.0.carry.load(Relaxed)));
        let rate = f64::from(self.0.sample_rate);
        let exact = (span.as_secs_f64() * self.ratio() * rate + carry).min(rate);
        self.0.carry.store(((exact % 1.0) as f32).to_bits(), Relaxed);
        exact as usize
    }

    /// Adds samples, with their channels interleaved. What does not fit in a second is left out.
    ///
    /// Call it only from a tick that [counts](crate::Context::counts).
    pub fn push(&self, samples: impl IntoIterator<Item = f32>) {
        let Shared { ring, written, read, channels, .. } = &*self.0;
        let start = written.load(Relaxed);
        let room = (ring.len() / channels * channels)
            .saturating_sub(start.wrapping_sub(read.load(Acquire)));
        let mut end = start;
        for sample in samples.into_iter().take(room) {
            ring[end & (ring.len() - 1)].store(sample.to_bits(), Relaxed);
            end = end.wrapping_add(1);
        }
        written.store(end, Release);
    }

    /// Fills the card's buffer, from its callback. Where there is nothing to play, it gets silence.
    pub fn fill(&self, buffer: &mut [f32]) {
        let shared = &*self.0;
        shared.fills.fetch_add(1, Relaxed);
        shared.last_fill.store(buffer.len(), Relaxed);
        if !shared.is_playing.load(Acquire) {
            return buffer.fill(0.0);
        }
        let (start, waiting) = self.waiting();
        let (played, missing) = buffer.split_at_mut(waiting.min(buffer.len()));
        for (offset, sample) in played.iter_mut().enumerate() {
            let place = start.wrapping_add(offset) & (shared.ring.len() - 1);
            *sample = f32::from_bits(shared.ring[place].load(Relaxed));
        }
        // If this fails, the loop has skipped ahead in the meantime, and its position is kept.
        _ = shared.read.compare_exchange(start, start.wrapping_add(played.len()), AcqRel, Relaxed);
        missing.fill(0.0);
        if !missing.is_empty() && shared.is_playing.swap(false, AcqRel) {
            shared.underruns.fetch_add(1, Relaxed);
        }
    }

    /// How much sound waits for the card.
    pub fn level(&self) -> Duration {
        self.length_of(self.waiting().1)
    }

    /// Where the waiting values start, and how many of them make up whole samples.
    fn waiting(&self) -> (usize, usize) {
        let start = self.0.read.load(Acquire);
        let count = self.0.written.load(Acquire).wrapping_sub(start);
        (start, count - count % self.0.channels)
    }

    fn length_of(&self, values: usize) -> Duration {
        Duration::from_secs((values / self.0.channels) as u64) / self.0.sample_rate
    }

    /// Drops the oldest samples, so that no more than `level` is left.
    pub(super) fn skip_to(&self, level: Duration) {
        let samples = (level.as_secs_f64() * f64::from(self.0.sample_rate)) as usize;
        let kept = samples.saturating_mul(self.0.channels);
        let (start, waiting) = self.waiting();
        if waiting > kept {
            self.0.read.store(start.wrapping_add(waiting - kept), Release);
        }
    }

    pub(super) fn delay(&self) -> Duration {
        self.0.delay
    }

    pub(super) fn card_buffer(&self) -> Duration {
        self.length_of(self.0.last_fill.load(Relaxed))
    }

    pub(super) fn fills(&self) -> u32 {
        self.0.fills.load(Relaxed)
    }

    pub(super) fn underruns(&self) -> u32 {
        self.0.underruns.load(Relaxed)
    }

    pub(super) fn is_playing(&self) -> bool {
        self.0.is_playing.load(Acquire)
    }

    pub(super) fn set_playing(&self, is_playing: bool) {
        self.0.is_playing.store(is_playing, Release);
    }

    pub(super) fn set_ratio(&self, ratio: f64) {
        self.0.ratio.store((ratio as f32).to_bits(), Relaxed);
    }
}

impl fmt::Debug for AudioQueue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("AudioQueue")
            .field("level", &self.level())
            .field("ratio", &self.ratio())
            .finish_non_exhaustive()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_device_with_many_channels_or_a_high_rate_gets_each_sample_in_its_own_channel() {
        for (rate, channels) in [(48_000, 18), (768_000, 2)] {
            let queue = AudioQueue::new(rate, channels, Duration::ZERO);
            let count = queue.samples_for(Duration::from_millis(125));
            assert_eq!(count, rate as usize / 8);
            queue.push((0..count).flat_map(|_| (0..queue.channels()).map(|it| it as f32)));
            queue.set_playing(true);
            let mut buffer = alloc::vec![-1.0; usize::from(channels) * 4];
            queue.fill(&mut buffer);
            assert!(buffer.iter().zip((0..channels).cycle()).all(|(a, b)| *a == f32::from(b)));
        }
    }
}
