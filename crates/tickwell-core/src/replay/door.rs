//! Holds the record of the frame in progress, and writes it to a recording.
//!
//! In a live frame the loop's decisions are noted in the record. In a replayed one they are read
//! from it.

use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::vec::Vec;

use super::format::Encoder;
use super::{
    About, Bookmark, Diverged, End, FrameRecord, Header, Recorder, Replay, ReplayError,
    RollingJournal, Rules, TickSum,
};
use crate::saves::Saves;
use crate::state::{Fields, Storage};
use crate::tasks::Threads;

/// What a replay does when the game's checksum is not the recorded one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnDivergence {
    /// It ends with [`Diverged`](crate::Diverged).
    #[default]
    Fail,
    /// It pauses after that tick. Unless the player takes over, it still fails when it ends.
    Pause,
    /// It plays on, as a changed game must to be given the old input.
    Ignore,
}

/// What a run of check mode writes down.
#[derive(Default)]
pub(crate) struct CheckLog {
    /// The game's checksum after each tick.
    pub checksums: Vec<Option<u64>>,
    /// After how many ticks to take the game's fields.
    pub fields_after: Option<u64>,
    pub fields: Option<Fields>,
}

/// What is to be done with the game's checksum after a tick.
pub(crate) enum Task {
    /// Check mode wants it.
    Log,
    Write,
    Compare(TickSum),
}

type Writer = (Encoder, Box<dyn Recorder>);

/// Says whether a loop is recorded, and whether it replays a recording.
///
/// All that a game can observe passes through here.
///
/// ```
/// use tickwell_core::host::{Door, Journal, Loop};
/// use tickwell_core::{ManualClock, Replay, Settings};
/// # struct Pong;
/// # impl tickwell_core::Game for Pong {}
///
/// let journal = Journal::new();
/// let door = Door::new().record(journal.clone());
/// let mut live = Loop::start_with(Pong, ManualClock::new(), Settings::new(), door)?;
/// live.frame(|_, _| {});
/// live.finish();
///
/// let door = Door::new().replay(Replay::from_bytes(journal.to_bytes())?);
/// let again = Loop::start_with(Pong, ManualClock::new(), Settings::new(), door)?;
/// # Ok::<(), tickwell_core::Failure>(())
/// ```
#[derive(Default)]
#[doc(alias("Recording", "InputSource"))]
#[must_use]
pub struct Door {
    /// These two wait here until the loop starts.
    replay: Option<Box<Replay>>,
    recorder: Option<Box<dyn Recorder>>,
    /// There from the header on, until the end has been written.
    writer: Option<Writer>,
    /// The writer waits here during a replay that can go back, which leaves open what is kept.
    waiting_writer: Option<Writer>,
    rolling: Option<RollingJournal>,
    /// Where a replay that is held in memory has the start hook's record.
    pub(crate) replay_start: Option<Bookmark>,
    is_seekable: bool,
    pub(crate) on_divergence: OnDivergence,
    /// A checksum that has differed, until the loop takes note of it.
    pub(crate) divergence: Option<Diverged>,
    rules: Option<Rules>,
    /// These wait here until the loop starts.
    pub(crate) saves: Saves,
    /// Whether checksums are neither compared nor written, for now.
    pub(crate) skips_checksums: bool,
    pub(crate) skips_history: bool,
    /// This waits here until the start hook has run.
    pub(crate) first_save: Option<Vec<u8>>,
    /// The frame in progress, or else the latest one. At first it is the start hook's record.
    pub(crate) record: FrameRecord,
    origin: Origin,
    pub(crate) check_log: Option<CheckLog>,
}

/// Where a frame's record came from.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Origin {
    #[default]
    Live,
    Replayed,
}

impl Origin {
    #[inline]
    fn stops(self, cut: &mut Option<u64>, count: u64, run_out: bool) -> bool {
        if run_out && self == Self::Live {
            *cut = Some(count);
        }
        *cut == Some(count)
    }
}

impl Door {
    /// A door for a live run that is not recorded.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records the run. A replay can be recorded too, with what is played after a take-over.
    pub fn record(mut self, recorder: impl Recorder + 'static) -> Self {
        self.recorder = Some(Box::new(recorder));
        self
    }

    /// Gives the game just what the recorded one got, with its seed and its tick rate.
    ///
    /// The frames come as fast as they are run, until a [`Command`](crate::Command) sets a speed.
    /// Commands and keys now steer the replay, and the game sees none of them.
    pub fn replay(mut self, replay: Replay) -> Self {
        self.replay = Some(Box::new(replay));
        self
    }

    /// Holds the whole replay in memory, which gives it a [`Timeline`](crate::Timeline), and lets it
    /// go back if the game has declared its [`State`](crate::State).
    pub fn seekable(mut self) -> Self {
        self.is_seekable = true;
        self
    }

    /// Says what the replay does if the game differs from the recorded one.
    pub fn on_divergence(mut self, on_divergence: OnDivergence) -> Self {
        self.on_divergence = on_divergence;
        self
    }

    /// Keeps the last part of the run in `journal`, unless the run begins as a replay.
    pub fn record_rolling(mut self, journal: RollingJournal) -> Self {
        self.rolling = Some(journal);
        self
    }

    /// Keeps the player's saves in `storage`. Without one they are kept in memory, until the loop ends.
    pub fn storage(mut self, storage: Box<dyn Storage>) -> Self {
        self.saves.set_storage(storage);
        self
    }

    /// Writes to the storage on one of these `threads`, and not in the frame that asks. They should not
    /// be the workers', which a game can keep busy.
    pub fn write_saves_on(mut self, threads: impl Threads + 'static) -> Self {
        self.saves.set_threads(Box::new(threads));
        self
    }

    /// Gives a number that changes with each build of the program. A save with the same number is
    /// loaded as it is. Any other that this run has not written is first checked against the code.
    pub fn build(mut self, number: u64) -> Self {
        self.saves.build = Some(number);
        self
    }

    /// Loads this save in the first frame of a live run, which fails if it cannot. A recording holds the
    /// save. No rolling journal is kept, since the text that was typed into the save could not be masked.
    pub fn from_save(mut self, save: Vec<u8>) -> Self {
        self.first_save = Some(save);
        self
    }

    /// Keeps no history, which makes ticks far cheaper. The run is the true one until the game
    /// [misses its history](crate::host::Loop::has_missed_history), so do not record it.
    pub fn without_history(mut self) -> Self {
        self.skips_history = true;
        self
    }

    /// For check mode: the game takes the run for a replay, and its checksums are logged and not
    /// compared. Unless there is a replay, it gets the recorded values and the saves of `values`.
    pub(crate) fn for_check_mode(mut self, values: FrameRecord, fields_after: Option<u64>) -> Self {
        self.check_log = Some(CheckLog { fields_after, ..CheckLog::default() });
        self.record = values;
        self
    }

    /// For check mode: runs by the rules of the recording whose values it is given.
    pub(crate) fn with_rules(mut self, rules: Rules) -> Self {
        self.rules = Some(rules);
        self
    }

    /// Gets ready for the start hook of the game that is `about` to run. Says how to start it, and
    /// hands over the replay if there is one.
    pub(crate) fn begin(
        &mut self,
        mut about: About,
    ) -> Result<(Header, Option<Box<Replay>>), ReplayError> {
        if let Some(recorded) = self.replay.as_deref().map(Replay::about) {
            recorded.check_game(&about.game)?;
            about = About { version: about.version, tickwell: about.tickwell, ..recorded.clone() };
        }
        let mut replay = self.replay.take();
        let rules =
            replay.as_ref().map(|replay| replay.rules).or(self.rules).unwrap_or(Rules::CURRENT);

        if let Some(replay) = &mut replay {
            if self.is_seekable {
                replay.read_to_end();
                self.replay_start = replay.bookmark();
            }
            self.rolling = None;
            self.read_from(replay);
        }
        self.rolling.take_if(|_| self.first_save.is_some());
        self.rolling.iter().for_each(|rolling| rolling.begin(&about));
        if let Some(mut recorder) = self.recorder.take() {
            let mut encoder = Encoder::default();
            recorder.append(encoder.about(&about, rules));
            self.writer = Some((encoder, recorder));
        }
        let About { seed, tick_rate, delivery, .. } = about;
        Ok((Header { seed, tick_rate, delivery, rules }, replay))
    }

    /// Moves all that records to a door of its own, for an online match. It is `None` for a replay.
    pub(crate) fn take_recorders(&mut self) -> Option<Self> {
        let mut door = Self::new();
        (door.recorder, door.rolling) = (self.recorder.take(), self.rolling.take());
        self.replay.is_none().then_some(door)
    }

    pub(crate) fn is_seekable(&self) -> bool {
        self.is_seekable && self.replay.is_some()
    }

    /// Writes no frame until [`write_played`](Self::write_played).
    pub(crate) fn hold_writer(&mut self) {
        self.waiting_writer = self.writer.take();
    }

    /// Writes the first `frames` of the replay, if the writer has been held. Only the first
    /// `agreeing` of them keep their checksums. The replay is left after those frames.
    pub(crate) fn write_played(&mut self, replay: &mut Replay, frames: u64, agreeing: u64) {
        let Some(start) = self.replay_start.as_ref().filter(|_| self.waiting_writer.is_some())
        else {
            return;
        };
        replay.go_to(start);
        self.writer = self.waiting_writer.take();
        self.read_from(replay);
        for frame in 1..=frames {
            self.open_replayed(replay);
            if frame > agreeing {
                self.record.checksums.clear();
            }
        }
    }

    #[inline]
    pub(crate) fn rolling(&self) -> Option<&RollingJournal> {
        self.rolling.as_ref()
    }

    /// Tells the rolling journal how the frame has gone so far, since that can be read at any time.
    #[inline]
    pub(crate) fn close_rolling(&self) {
        self.rolling.iter().for_each(|rolling| rolling.close(&self.record));
    }

    /// Begins a live frame, whose record `fill` writes.
    #[inline]
    pub(crate) fn open_live(&mut self, fill: impl FnOnce(&mut FrameRecord)) {
        self.close();
        self.origin = Origin::Live;
        self.record.clear();
        fill(&mut self.record);
        self.write_opening();
    }

    /// Begins the next frame of a replay, which must have one.
    #[inline]
    pub(crate) fn open_replayed(&mut self, replay: &mut Replay) {
        self.close();
        self.read_from(replay);
        self.write_opening();
    }

    /// Adds values that the game has read with `Context::recorded` to the frame's record.
    pub(crate) fn note_values(&mut self, bytes: &[u8], saves: &[Rc<[u8]>]) {
        if self.is_recording() {
            self.record.readings.extend_from_slice(bytes);
            self.record.saves.extend_from_slice(saves);
        }
    }

    /// Whether to stop catching up after `count` ticks, given whether real time has `run_out`.
    #[inline]
    pub(crate) fn stops_ticks_after(&mut self, count: u64, run_out: bool) -> bool {
        self.origin.stops(&mut self.record.cuts.ticks, count, run_out)
    }

    /// The same, for firings of game-time repeats that are due again in the same tick.
    #[inline]
    pub(crate) fn stops_repeats_after(&mut self, count: u64, run_out: bool) -> bool {
        self.origin.stops(&mut self.record.cuts.repeats, count, run_out)
    }

    /// The same, for firings of real-time timers.
    #[inline]
    pub(crate) fn stops_real_timers_after(&mut self, count: u64, run_out: bool) -> bool {
        self.origin.stops(&mut self.record.cuts.real_firings, count, run_out)
    }

    /// Whether the optional task at `index` runs, given whether the frame `has_room` for it.
    pub(crate) fn runs(&mut self, index: u32, has_room: bool) -> bool {
        if self.origin == Origin::Replayed {
            return self.record.skipped.binary_search(&index).is_err();
        }
        if !has_room && self.is_recording() {
            self.record.skipped.push(index);
        }
        has_room
    }

    /// Writes down that a spare-time job is about to have a slice.
    pub(crate) fn note_slice(&mut self, job: u64) {
        if let Some((encoder, recorder)) = &mut self.writer {
            // A frame is closed only when the next one opens, which is too late if this slice aborts.
            if self.record.slices.is_empty() {
                recorder.hold_for_crash(encoder.draft(&self.record));
            }
            recorder.hold_for_crash(encoder.draft_slice(job));
        }
        if self.is_recording() {
            self.record.add_slice(job);
            self.close_rolling();
        }
    }

    /// What the game's checksum after the frame's `nth` tick is needed for, if at all.
    #[inline]
    pub(crate) fn checksum_task(&self, nth: usize) -> Option<Task> {
        match self.origin {
            _ if self.check_log.is_some() => Some(Task::Log),
            _ if self.skips_checksums => None,
            Origin::Replayed => self.record.checksums.get(nth).copied()?.map(Task::Compare),
            Origin::Live => self.is_recording().then_some(Task::Write),
        }
    }

    pub(crate) fn log_checksum(
        &mut self,
        sum: Option<u64>,
        fields: impl FnOnce() -> Option<Fields>,
    ) {
        let Some(log) = &mut self.check_log else { return };
        log.checksums.push(sum);
        if log.fields_after == Some(log.checksums.len() as u64) {
            log.fields = fields();
        }
    }

    #[inline]
    pub(crate) fn write_checksum(&mut self, nth: usize, sum: TickSum) {
        let checksums = &mut self.record.checksums;
        checksums.resize(checksums.len().max(nth + 1), None);
        checksums[nth] = Some(sum);
    }

    pub(crate) fn minds_divergence(&self) -> bool {
        self.on_divergence != OnDivergence::Ignore
    }

    /// Hears that a checksum has differed, and hands that back if the replay is to fail.
    pub(crate) fn note_divergence(&mut self, diverged: Diverged) -> Option<Diverged> {
        if self.on_divergence == OnDivergence::Fail {
            return Some(diverged);
        }
        self.divergence = Some(diverged);
        None
    }

    pub(crate) fn end_recording(&mut self, end: End) {
        self.close();
        if let Some((mut encoder, mut recorder)) = self.writer.take() {
            recorder.append(encoder.end(end));
        }
    }

    #[inline]
    fn read_from(&mut self, replay: &mut Replay) {
        self.origin = Origin::Replayed;
        replay.next_to_play(&mut self.record);
    }

    #[inline]
    pub(crate) fn is_recording(&self) -> bool {
        self.writer.is_some() || self.rolling.is_some()
    }

    #[inline]
    fn write_opening(&mut self) {
        if let Some((encoder, recorder)) = &mut self.writer {
            recorder.append(encoder.open(&self.record));
        }
        self.rolling.iter().for_each(|rolling| rolling.open(&self.record));
    }

    #[inline]
    fn close(&mut self) {
        if let Some((encoder, _)) = &mut self.writer {
            encoder.close(&self.record);
        }
        self.close_rolling();
    }
}

/// A loop that is dropped without being finished, as in a panic, still completes its recording.
impl Drop for Door {
    fn drop(&mut self) {
        self.end_recording(End::Abandoned);
    }
}
