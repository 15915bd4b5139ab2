//! Plays an audio queue on the system's sound device, through cpal, and follows that when it changes.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, Device, ErrorKind, Stream, StreamConfig};
use tickwell::{AudioQueue, Failure};

/// The pause before each try to open a device again.
const RETRY_PERIOD: Duration = Duration::from_millis(250);

enum Notice {
    /// The stream has ended. On Windows it does so when headphones are plugged in or unplugged.
    Failed,
    Stop,
}

/// It plays until it is dropped.
pub struct Speaker {
    pub queue: AudioQueue,
    notices: SyncSender<Notice>,
    thread: Option<JoinHandle<()>>,
}

pub fn open() -> Result<Speaker, Failure> {
    let config = default_device()?.default_output_config()?.config();
    let queue = AudioQueue::new(config.sample_rate, config.channels, Duration::from_millis(60));
    let (notices, inbox) = mpsc::sync_channel(1);
    let (card, on_failure) = (queue.clone(), notices.clone());
    let open = move || play(card.clone(), on_failure.clone());
    let stream = open()?;
    let thread = thread::Builder::new().spawn(move || keep_playing(stream, &inbox, open))?;
    Ok(Speaker { queue, notices, thread: Some(thread) })
}

impl Drop for Speaker {
    fn drop(&mut self) {
        let _ = self.notices.send(Notice::Stop);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}

fn default_device() -> Result<Device, Failure> {
    Ok(cpal::default_host().default_output_device().ok_or("no device was found")?)
}

/// A later device may prefer another format than the queue's. The system then converts the sound.
fn play(queue: AudioQueue, notices: SyncSender<Notice>) -> Result<Stream, Failure> {
    let config = StreamConfig {
        channels: queue.channels().try_into()?,
        sample_rate: queue.sample_rate(),
        buffer_size: BufferSize::Default,
    };
    let on_error = move |error: cpal::Error| {
        use ErrorKind::{DeviceChanged, RealtimeDenied, Xrun};
        if !matches!(error.kind(), DeviceChanged | RealtimeDenied | Xrun) {
            let _ = notices.try_send(Notice::Failed);
        }
    };
    let stream = default_device()?.build_output_stream(
        config,
        move |out, _| queue.fill(out),
        on_error,
        None,
    )?;
    stream.play()?;
    Ok(stream)
}

/// Replaces each stream that fails. While there is none, the loop goes on without sound, and says so.
fn keep_playing<S>(
    first: S,
    notices: &Receiver<Notice>,
    mut open: impl FnMut() -> Result<S, Failure>,
) {
    let mut stream = Some(first);
    loop {
        let notice = match stream {
            Some(_) => notices.recv().map_err(RecvTimeoutError::from),
            None => notices.recv_timeout(RETRY_PERIOD),
        };
        stream = match notice {
            Ok(Notice::Failed) => None,
            Err(RecvTimeoutError::Timeout) => open().ok(),
            Ok(Notice::Stop) | Err(RecvTimeoutError::Disconnected) => return,
        };
    }
}

#[test]
fn a_stream_that_fails_is_opened_again_as_soon_as_there_is_a_device() {
    let (notices, inbox) = mpsc::sync_channel(1);
    notices.send(Notice::Failed).unwrap();
    let mut tries = 0;
    keep_playing((), &inbox, || {
        tries += 1;
        if tries < 3 { Err("unplugged".into()) } else { Ok(notices.send(Notice::Stop)?) }
    });
    assert_eq!(tries, 3);
}
