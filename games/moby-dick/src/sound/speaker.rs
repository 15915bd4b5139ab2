//! Plays cues on the system's default device, and follows that when it changes.

use std::num::NonZero;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rodio::buffer::SamplesBuffer;
use rodio::cpal::{self, ErrorKind};
use rodio::{DeviceSinkBuilder, MixerDeviceSink};
use tickwell::Failure;

use super::{Cue, SAMPLE_RATE};

/// Opening a device holds up a frame, so it is tried no more often than this.
const RETRY_PERIOD: Duration = Duration::from_secs(1);

/// Returns a function that starts a cue and does not wait for it, or says why there is no sound.
pub fn open_speaker() -> Result<impl FnMut(Cue), Failure> {
    let mut output = Some(Output::open()?);
    let mut retry_at = Instant::now();
    let sounds =
        Cue::ALL.map(|cue| SamplesBuffer::new(NonZero::<u16>::MIN, SAMPLE_RATE, cue.samples()));
    Ok(move |cue: Cue| {
        output.take_if(|output| output.has_failed.load(Ordering::Relaxed));
        if output.is_none() && Instant::now() >= retry_at {
            output = Output::open().ok();
            retry_at = Instant::now() + RETRY_PERIOD;
        }
        output.iter().for_each(|output| output.sink.mixer().add(sounds[cue as usize].clone()));
    })
}

/// A stream to one device. On Windows it ends when headphones are plugged in or unplugged.
struct Output {
    sink: MixerDeviceSink,
    has_failed: Arc<AtomicBool>,
}

impl Output {
    fn open() -> Result<Self, Failure> {
        let has_failed = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&has_failed);
        let on_error = move |error: cpal::Error| {
            use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
            let plays_on = matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun);
            flag.fetch_or(!plays_on, Ordering::Relaxed);
        };
        let device = DeviceSinkBuilder::from_default_device()?.with_error_callback(on_error);
        let mut sink = device.open_sink_or_fallback()?;
        sink.log_on_drop(false);
        Ok(Self { sink, has_failed })
    }
}
