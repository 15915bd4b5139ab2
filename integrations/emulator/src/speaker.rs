//! Plays an audio queue on the system's sound device, through cpal.

use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use tickwell::{AudioQueue, Failure};

pub struct Speaker {
    pub queue: AudioQueue,
    _stream: cpal::Stream,
}

pub fn open() -> Result<Speaker, Failure> {
    let device = cpal::default_host().default_output_device().ok_or("no device was found")?;
    let config = device.default_output_config()?.config();
    let queue = AudioQueue::new(config.sample_rate, config.channels, Duration::from_millis(60));
    let card = queue.clone();
    // The loop notices a device that has stopped, and says so.
    let stream = device.build_output_stream(config, move |out, _| card.fill(out), drop, None)?;
    stream.play()?;
    Ok(Speaker { queue, _stream: stream })
}
