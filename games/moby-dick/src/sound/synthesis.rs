//! Makes each sound from tones and noise, so that the game needs no sound files.

use std::f32::consts::{PI, TAU};
use std::num::NonZeroU32;

use tickwell::Random;

use super::Cue;

/// Samples a second.
pub const SAMPLE_RATE: NonZeroU32 = NonZeroU32::new(24_000).unwrap();

/// A timbre, as three partials: each a multiple of the pitch, and an amplitude.
type Voice = [(f32, f32); 3];
const BRONZE: Voice = [(1.0, 0.6), (2.4, 0.3), (4.1, 0.1)];
const REED: Voice = [(1.0, 0.6), (2.0, 0.25), (3.0, 0.15)];

impl Cue {
    /// The sound, in one channel at [`SAMPLE_RATE`].
    pub fn samples(self) -> Vec<f32> {
        match self {
            Self::Bell => tune(BRONZE, &[880.0, 880.0], 0.22, 1.0),
            Self::Wash => noise(0.2, 0.06, 0.35),
            Self::Blow => noise(0.8, 0.35, 0.4),
            Self::NearMiss => tune(REED, &[147.0, 139.0], 0.09, 0.2),
            Self::Win => tune(REED, &[392.0, 494.0, 587.0, 784.0], 0.12, 0.7),
            Self::Loss => tune(REED, &[294.0, 262.0, 233.0, 220.0], 0.28, 0.9),
        }
    }
}

fn sample_count(seconds: f32) -> usize {
    (seconds * SAMPLE_RATE.get() as f32) as usize
}

/// Strikes a note every `step` seconds, each of which fades over `ring` seconds.
fn tune(voice: Voice, pitches: &[f32], step: f32, ring: f32) -> Vec<f32> {
    let mut samples = vec![0.0; sample_count(step) * (pitches.len() - 1) + sample_count(ring)];
    for (note, pitch) in pitches.iter().enumerate() {
        for (index, sample) in
            samples[sample_count(step) * note..][..sample_count(ring)].iter_mut().enumerate()
        {
            let time = index as f32 / SAMPLE_RATE.get() as f32;
            // A note that began or ended at once would click.
            let loudness = 0.25 * (time * 200.0).min(1.0) * (1.0 - time / ring).powi(3);
            let partial = |(multiple, strength)| strength * f32::sin(TAU * pitch * multiple * time);
            *sample += loudness * voice.map(partial).iter().sum::<f32>();
        }
    }
    samples
}

/// Noise that swells and dies away. `brightness`, from 0 to 1, is how much of its hiss is kept.
fn noise(seconds: f32, brightness: f32, loudness: f32) -> Vec<f32> {
    let mut random = Random::new(0);
    let mut level = 0.0;
    let sample = |index| {
        level += brightness * (random.fraction() * 2.0 - 1.0 - level);
        let share = index as f32 / sample_count(seconds) as f32;
        loudness * level * (PI * share.sqrt()).sin().powi(2)
    };
    (0..sample_count(seconds)).map(sample).collect()
}
