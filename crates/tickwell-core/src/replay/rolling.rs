//! A recording of only the last part of a run, in bounded memory.
//!
//! A recording cannot lose its beginning, since each frame is encoded against those before. So two
//! are kept at once, each from a keyframe. When the newer is long enough, it replaces the older.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;
use core::time::Duration;

use super::redaction::redact;
use super::{About, Arrival, Encoder, End, FrameRecord, Rules, Tape};

/// A recording that grows beyond this is given up. It is about eight hours of play at a keyboard.
const MAX_BYTES: usize = 16 << 20;
/// A game that could not be saved is asked again after this long.
const RETRY: Duration = Duration::from_millis(250);

/// The last part of a run, as a recording in memory. Its clones share it.
///
/// With [`Game::save_state`](crate::Game::save_state) it holds between one and two times its length.
/// Otherwise it holds the run from its start, until that is over 16 MiB. It also grows for as long as
/// the game cannot be saved: while a job is under way, text entry is on, a task's closure captures a
/// value, or the state is over 8 MiB.
#[derive(Clone)]
pub struct RollingJournal(Rc<RefCell<Rolling>>);

struct Rolling {
    length: Duration,
    has_text: bool,
    about: Option<About>,
    /// The start hook's record, with which each recording begins.
    start: Option<FrameRecord>,
    /// At most two, the older first.
    recordings: VecDeque<Recording>,
    until_keyframe: Duration,
    /// Whether the encoders hold the closing of the latest frame.
    is_closed: bool,
}

struct Recording {
    encoder: Encoder,
    tape: Tape,
    bytes: usize,
    /// It waits here for the first frame.
    keyframe: Option<Vec<u8>>,
    /// For each start of text entry, how many presses before it were typing already.
    early_presses: Vec<usize>,
}

impl RollingJournal {
    /// An empty one that keeps at least the last `length` of real time.
    ///
    /// What is typed during text entry is left out: each character becomes an `x`, and the keys that
    /// made it are dropped. The game's saved state, messages and recorded values are kept as they are.
    pub fn new(length: Duration) -> Self {
        Self(Rc::new(RefCell::new(Rolling {
            length,
            has_text: false,
            about: None,
            start: None,
            recordings: VecDeque::new(),
            until_keyframe: length,
            is_closed: false,
        })))
    }

    /// Keeps typed text too.
    #[must_use]
    pub fn with_text(self) -> Self {
        self.0.borrow_mut().has_text = true;
        self
    }

    /// The recording, as a file would hold it. A panic hook may call this. It is `None` before the
    /// start hook has ended, and once a run that cannot be saved has grown too long.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        let rolling = self.0.try_borrow().ok()?;
        let oldest = rolling.recordings.front().filter(|it| it.keyframe.is_none())?;
        let mut tape = oldest.tape.copy();
        if rolling.is_closed {
            tape.append(oldest.encoder.clone().end(End::Abandoned)).ok()?;
        }
        let mut bytes = Vec::new();
        tape.take(&mut bytes);
        if rolling.has_text || oldest.early_presses.is_empty() {
            return Some(bytes);
        }
        redact(bytes, &oldest.early_presses)
    }

    /// Hears that text entry begins, and how many of the latest presses were typing already.
    pub(crate) fn note_text_entry(&self, early_presses: usize) {
        for recording in &mut self.0.borrow_mut().recordings {
            recording.early_presses.push(early_presses);
        }
    }

    pub(super) fn begin(&self, about: &About) {
        self.0.borrow_mut().about = Some(about.clone());
    }

    /// Between two frames: begins a newer recording if it is time, and `keyframe` can make one.
    #[inline]
    pub(crate) fn renew(&self, keyframe: impl FnOnce() -> Option<Vec<u8>>) {
        if !self.0.borrow().until_keyframe.is_zero() {
            return;
        }
        // The game may panic in this, and the journal must then be free to read.
        let keyframe = keyframe();
        let rolling = &mut *self.0.borrow_mut();
        rolling.until_keyframe = if keyframe.is_some() { rolling.length } else { RETRY };
        if keyframe.as_ref().is_some_and(|it| it.len() < MAX_BYTES / 2) {
            rolling.recordings.drain(..rolling.recordings.len().saturating_sub(1));
            rolling.add_recording(keyframe);
        }
    }

    /// Hears how the latest frame has gone, in place of what it has heard before.
    pub(super) fn close(&self, frame: &FrameRecord) {
        let rolling = &mut *self.0.borrow_mut();
        rolling.is_closed = true;
        if rolling.start.is_none() {
            rolling.start = Some(frame.clone());
            return rolling.add_recording(None);
        }
        for recording in rolling.recordings.iter_mut().filter(|it| it.keyframe.is_none()) {
            recording.encoder.close(frame);
        }
    }

    pub(super) fn open(&self, frame: &FrameRecord) {
        let rolling = &mut *self.0.borrow_mut();
        rolling.is_closed = false;
        rolling.until_keyframe = rolling.until_keyframe.saturating_sub(frame.gap);
        rolling.recordings.retain_mut(|it| it.open(frame));
        if rolling.recordings.is_empty() {
            rolling.until_keyframe = rolling.until_keyframe.min(RETRY);
        }
    }
}

impl Rolling {
    fn add_recording(&mut self, keyframe: Option<Vec<u8>>) {
        let Some((about, start)) = self.about.as_ref().zip(self.start.as_ref()) else { return };
        let mut encoder = Encoder::default();
        let mut tape = Tape::default();
        if tape.append(encoder.about(about, Rules::CURRENT)).is_ok() {
            encoder.close(start);
            self.recordings.push_back(Recording {
                encoder,
                tape,
                bytes: 0,
                keyframe,
                early_presses: Vec::new(),
            });
        }
    }
}

impl Recording {
    /// Returns false if it has grown too long.
    fn open(&mut self, frame: &FrameRecord) -> bool {
        let first = self.keyframe.take().map(|keyframe| {
            let mut first = frame.clone();
            first.arrivals.insert(0, (Duration::ZERO, Arrival::Keyframe(keyframe)));
            first
        });
        let record = self.encoder.open(first.as_ref().unwrap_or(frame));
        self.bytes += record.len();
        self.bytes <= MAX_BYTES && self.tape.append(record).is_ok()
    }
}

impl fmt::Debug for RollingJournal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RollingJournal").finish_non_exhaustive()
    }
}
