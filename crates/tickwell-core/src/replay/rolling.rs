//! A recording of only the last part of a run, in bounded memory.
//!
//! A recording cannot lose its beginning, since each frame is encoded against those before. So two
//! are kept at once, each from a keyframe. The newer replaces the older once it is long enough, and
//! once no rewind can reach back to before its keyframe, which holds no history.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::vec::Vec;
use core::cell::RefCell;
use core::fmt;
use core::ops::Range;
use core::time::Duration;

use super::redaction::{MaskSave, Redaction, Seen, Typing};
use super::{About, Arrival, Encoder, End, FrameRecord, Rules, Tape};
use crate::input::Event;
use crate::state::{MAX_SAVE_BYTES, TypedText};

/// A recording that grows beyond this is given up. It is many hours of play at a keyboard.
const MAX_BYTES: usize = 32 << 20;
/// A keyframe must fit in one record, together with its frame.
const MAX_KEYFRAME_BYTES: usize = MAX_SAVE_BYTES + (12 << 20);
/// A keyframe that a rewind has made useless is not replaced sooner than this.
const PAUSE_AFTER_KEYFRAME: Duration = Duration::from_secs(5);
/// A game that could not be saved is asked again after this long.
const RETRY: Duration = Duration::from_millis(250);

/// The last part of a run, as a recording in memory. Its clones share it.
///
/// For a game that has declared its [`State`](crate::State), it holds between one and two times its
/// length, or the history's if that is longer. Otherwise it holds the run from its start, until that
/// is over 32 MiB. It also grows for as long as the game cannot be saved, as while a job is under
/// way. Unless it is to keep text, a state that may hold typed text is used only once the recording
/// has outgrown those 32 MiB, and is then masked.
#[derive(Clone)]
pub struct RollingJournal(Rc<RefCell<Rolling>>);

struct Rolling {
    length: Duration,
    has_text: bool,
    /// The names of the messages that are left out with the text.
    text_messages: Vec<&'static str>,
    about: Option<About>,
    typed: TypedText,
    /// The times of text entry that reach into the recordings. One that goes on has no end.
    typings: VecDeque<Typing>,
    /// The text entry that look-ahead has begun, while its tick runs. That tick may panic.
    guessed_typing: Option<Typing>,
    /// How many presses the run has had.
    presses: u64,
    mask_save: MaskSave,
    /// The start hook's record, with which each recording begins.
    start: Option<FrameRecord>,
    /// At most two, the older first.
    recordings: VecDeque<Recording>,
    /// The time until a game that could not be saved is asked again.
    until_retry: Duration,
    /// Whether the encoders hold the closing of the latest frame.
    is_closed: bool,
}

struct Recording {
    encoder: Encoder,
    tape: Tape,
    bytes: usize,
    /// Its length in real time.
    age: Duration,
    /// How many ticks had begun before its keyframe.
    after_tick: u64,
    /// It waits here for the first frame.
    keyframe: Option<Vec<u8>>,
    /// The number of its first press.
    first_press: u64,
    /// Whether its keyframe has been masked.
    is_masked: bool,
}

/// What a game depends on besides its keyframes.
#[derive(Clone, Copy)]
pub(crate) struct Reach {
    pub ticks_begun: u64,
    /// The ticks in which the oldest state of the history was made, and the oldest that a rewind has
    /// reached in the last frame.
    pub oldest_state: Option<u64>,
    pub deepest_rewind: Option<u64>,
    /// Whether a keyframe is known to hold all of the game. If not, the recording from the start of
    /// the run is kept until it outgrows its bound, and only then does one from a keyframe replace it.
    pub keyframes_are_whole: bool,
    /// Whether the state may hold typed text. A keyframe must then be masked, which can change the
    /// replay. So the older recording is kept until it outgrows its bound.
    pub may_hold_text: bool,
}

impl RollingJournal {
    /// An empty one that keeps at least the last `length` of real time.
    ///
    /// What is typed during text entry is left out: each character becomes an `x`, and the keys that
    /// made it are dropped. It is also masked wherever three of its characters stand in a row in a
    /// message, a recorded value or a loaded save, even one of an earlier run. A save of format 1 does
    /// not say what was typed, so all its text counts as that, and one that is not JSON is left out.
    /// Text that the game has hashed, compressed or kept since an earlier run in a file of its own cannot
    /// be recognised.
    pub fn new(length: Duration) -> Self {
        Self(Rc::new(RefCell::new(Rolling {
            length,
            has_text: false,
            text_messages: Vec::new(),
            about: None,
            typed: TypedText::default(),
            typings: VecDeque::new(),
            guessed_typing: None,
            presses: 0,
            mask_save: |_, _| Ok(Some(Vec::new())),
            start: None,
            recordings: VecDeque::new(),
            until_retry: Duration::ZERO,
            is_closed: false,
        })))
    }

    /// Keeps typed text too.
    #[must_use]
    pub fn with_text(self) -> Self {
        self.0.borrow_mut().has_text = true;
        self
    }

    /// Leaves out the messages with this [name](crate::Message::NAME) too, unless text is kept. That is for
    /// those that hold typed text in a form which cannot be recognised.
    #[must_use]
    pub fn without_text_in(self, message: &'static str) -> Self {
        self.0.borrow_mut().text_messages.push(message);
        self
    }

    /// The recording, as a file would hold it. A panic hook may call this. It is `None` before the
    /// start hook has ended, and once a run that cannot be saved has grown too long.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        self.ended_with(End::Abandoned)
    }

    /// As [`to_bytes`](Self::to_bytes), between two frames of a run that goes on. The recording then
    /// ends as an [`Excerpt`](crate::Ending::Excerpt), and is not taken for that of a crash.
    pub fn excerpt(&self) -> Option<Vec<u8>> {
        self.ended_with(End::Excerpt)
    }

    fn ended_with(&self, end: End) -> Option<Vec<u8>> {
        let rolling = self.0.try_borrow().ok()?;
        let oldest = rolling.recordings.front().filter(|it| it.keyframe.is_none())?;
        let mut tape = oldest.tape.copy();
        if rolling.is_closed {
            tape.append(oldest.encoder.clone().end(end)).ok()?;
        }
        let mut bytes = Vec::new();
        tape.take(&mut bytes);
        if rolling.has_text {
            return Some(bytes);
        }
        let mut seen = Seen::default();
        seen.has_text = oldest.is_masked;
        let mut typings = rolling.typings.clone();
        rolling.guessed_typing.iter().for_each(|it| it.clone().add_to(&mut typings));
        let redaction = Redaction {
            typings,
            press: oldest.first_press,
            typed: &rolling.typed,
            text_messages: &rolling.text_messages,
            mask_save: rolling.mask_save,
            has_changed: oldest.is_masked,
            seen,
        };
        redaction.apply(bytes)
    }

    /// Hears of text from an earlier run, which a save has brought.
    pub(crate) fn note_typed(&self, typed: &TypedText) {
        self.0.borrow_mut().typed.add(typed);
    }

    pub(crate) fn mask_saves_with(&self, mask_save: MaskSave) {
        self.0.borrow_mut().mask_save = mask_save;
    }

    /// Hears that the game wants text, perhaps because of one of these presses.
    pub(crate) fn begin_typing(&self, fresh_presses: Range<u64>) {
        let Rolling { typings, recordings, .. } = &mut *self.0.borrow_mut();
        let oldest = recordings.front().map_or(0, |it| it.first_press);
        while typings.front().is_some_and(|it| it.presses.end <= oldest) {
            typings.pop_front();
        }
        Typing::after(fresh_presses).add_to(typings);
    }

    /// Hears the same of a tick that is only guessed. That holds until [`end_guess`](Self::end_guess).
    pub(crate) fn guess_typing(&self, fresh_presses: Range<u64>) {
        self.0.borrow_mut().guessed_typing.get_or_insert(Typing::after(fresh_presses));
    }

    pub(crate) fn end_guess(&self) {
        self.0.borrow_mut().guessed_typing = None;
    }

    /// Hears that it wants no more. All the presses of the present frame still count as typing.
    pub(crate) fn end_typing(&self) {
        let Rolling { typings, presses, .. } = &mut *self.0.borrow_mut();
        if let Some(place) = typings.iter().rposition(|it| it.presses.end == u64::MAX) {
            typings[place].presses.end = *presses;
            if typings[place].presses.is_empty() {
                typings.remove(place);
            }
        }
    }

    pub(super) fn begin(&self, about: &About) {
        self.0.borrow_mut().about = Some(about.clone());
    }

    /// Between two frames: lets go of the recordings that are of no more use, and begins a newer one
    /// if it is time and `keyframe` can make one. That is told whether to mask typed text.
    #[inline]
    pub(crate) fn renew(&self, reach: Reach, keyframe: impl FnOnce(bool) -> Option<Vec<u8>>) {
        if !self.0.borrow_mut().wants_keyframe(reach) {
            return;
        }
        let masks = self.0.borrow().masks(reach);
        // The game may panic in this, and the journal must then be free to read.
        let keyframe = keyframe(masks);
        let rolling = &mut *self.0.borrow_mut();
        rolling.until_retry =
            if keyframe.is_some() { rolling.length.min(PAUSE_AFTER_KEYFRAME) } else { RETRY };
        if keyframe.as_ref().is_some_and(|it| it.len() < MAX_KEYFRAME_BYTES) {
            rolling.add_recording(keyframe, reach.ticks_begun, masks);
        }
    }

    /// Hears how the latest frame has gone, in place of what it has heard before.
    pub(super) fn close(&self, frame: &FrameRecord) {
        let rolling = &mut *self.0.borrow_mut();
        rolling.is_closed = true;
        if rolling.start.is_none() {
            rolling.start = Some(frame.clone());
            return rolling.add_recording(None, 0, false);
        }
        for recording in rolling.recordings.iter_mut().filter(|it| it.keyframe.is_none()) {
            recording.encoder.close(frame);
        }
    }

    pub(super) fn open(&self, frame: &FrameRecord) {
        let rolling = &mut *self.0.borrow_mut();
        rolling.is_closed = false;
        for (_, arrival) in &frame.arrivals {
            if let Arrival::Input(event) = arrival {
                rolling.typed.note(event);
                rolling.presses += u64::from(matches!(event, Event::Pressed(_)));
            }
        }
        rolling.until_retry = rolling.until_retry.saturating_sub(frame.gap);
        rolling.recordings.retain_mut(|it| it.open(frame));
        if rolling.recordings.back().is_none_or(Recording::is_half_full) {
            rolling.until_retry = rolling.until_retry.min(RETRY);
        }
    }
}

impl Rolling {
    #[inline]
    fn wants_keyframe(&mut self, reach: Reach) -> bool {
        let Reach { oldest_state, deepest_rewind, keyframes_are_whole, .. } = reach;
        let lacks =
            |it: &Recording, state: Option<u64>| state.is_some_and(|tick| tick <= it.after_tick);
        self.recordings.retain(|it| !lacks(it, deepest_rewind));
        let length = self.length;
        let is_long = |it: &Recording| it.age >= length && keyframes_are_whole;
        let replaces = |it: &Recording| is_long(it) && !it.is_masked && !lacks(it, oldest_state);
        if self.recordings.get(1).is_some_and(replaces) {
            self.recordings.pop_front();
        }
        let is_due = |it: &Recording| (is_long(it) && !self.masks(reach)) || it.is_half_full();
        self.recordings.back().is_none_or(is_due)
            && self.recordings.len() < 2
            && self.start.is_some()
            && self.until_retry.is_zero()
    }

    fn masks(&self, reach: Reach) -> bool {
        reach.may_hold_text && !self.has_text
    }

    fn add_recording(&mut self, keyframe: Option<Vec<u8>>, after_tick: u64, is_masked: bool) {
        let Some((about, start)) = self.about.as_ref().zip(self.start.as_ref()) else {
            return;
        };
        let mut encoder = Encoder::default();
        let mut tape = Tape::default();
        if tape.append(encoder.about(about, Rules::CURRENT)).is_ok() {
            encoder.close(start);
            self.recordings.push_back(Recording {
                encoder,
                tape,
                bytes: 0,
                age: Duration::ZERO,
                after_tick,
                keyframe,
                first_press: self.presses,
                is_masked,
            });
        }
    }
}

impl Recording {
    fn is_half_full(&self) -> bool {
        self.bytes > MAX_BYTES / 2
    }

    /// Returns false if it has grown too long.
    fn open(&mut self, frame: &FrameRecord) -> bool {
        let first = self.keyframe.take().map(|keyframe| {
            let mut first = frame.clone();
            first.arrivals.insert(0, (Duration::ZERO, Arrival::Keyframe(keyframe)));
            first
        });
        let record = self.encoder.open(first.as_ref().unwrap_or(frame));
        self.bytes += if first.is_some() { 0 } else { record.len() };
        self.age = self.age.saturating_add(frame.gap);
        self.bytes <= MAX_BYTES && self.tape.append(record).is_ok()
    }
}

impl fmt::Debug for RollingJournal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RollingJournal").finish_non_exhaustive()
    }
}
