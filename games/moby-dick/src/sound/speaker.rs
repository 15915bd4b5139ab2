//! Plays cues on the system's default device.

use std::num::NonZero;

use rodio::DeviceSinkBuilder;
use rodio::buffer::SamplesBuffer;
use tickwell::Failure;

use super::{Cue, SAMPLE_RATE};

/// Returns a function that starts a cue and does not wait for it, or says why there is no sound.
pub fn open_speaker() -> Result<impl FnMut(Cue), Failure> {
    // Errors are ignored, because a device that is unplugged or falls behind would print one for
    // each buffer.
    let device = DeviceSinkBuilder::from_default_device()?.with_error_callback(|_| {});
    let mut sink = device.open_sink_or_fallback()?;
    sink.log_on_drop(false);
    let sounds =
        Cue::ALL.map(|cue| SamplesBuffer::new(NonZero::<u16>::MIN, SAMPLE_RATE, cue.samples()));
    Ok(move |cue: Cue| sink.mixer().add(sounds[cue as usize].clone()))
}
