//! Holds the record of the frame in progress, and writes it to a recording.
//!
//! In a live frame the loop's decisions are noted in the record. In a replayed one they are read
//! from it.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::format::Encoder;
use super::{About, Cuts, End, FrameRecord, Header, Recorder, Replay, ReplayError, Rules};

/// The most ticks of a last frame whose recording does not say how many it ran.
const MOST_UNRECORDED_TICKS: u64 = 1024;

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
    writer: Option<(Encoder, Box<dyn Recorder>)>,
    /// The frame in progress, or else the latest one. At first it is the start hook's record.
    pub(crate) record: FrameRecord,
    origin: Origin,
    /// In a run of check mode, the game's checksum after each tick.
    pub(crate) checksum_log: Option<Vec<Option<u64>>>,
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

    /// For check mode: the game takes the run for a replay, and its checksums are logged and not
    /// compared. Unless there is a replay, `values` are all that `Context::recorded` will give.
    pub(crate) fn for_check_mode(mut self, values: &[u8]) -> Self {
        self.checksum_log = Some(Vec::new());
        self.record.readings = values.to_vec();
        self
    }

    /// Gets ready for the start hook of the game that is `about` to run. Says how to start it, and
    /// hands over the replay if there is one.
    pub(crate) fn begin(
        &mut self,
        mut about: About,
    ) -> Result<(Header, Option<Box<Replay>>), ReplayError> {
        if let Some(recorded) = self.replay.as_deref().map(Replay::about) {
            if recorded.game != about.game {
                let recorded = recorded.game.clone();
                return Err(ReplayError::OtherGame { recorded, running: about.game });
            }
            about = About { version: about.version, tickwell: about.tickwell, ..recorded.clone() };
        }
        let mut replay = self.replay.take();
        let rules = replay.as_ref().map_or(Rules::CURRENT, |replay| replay.rules);
        if let Some(replay) = &mut replay {
            self.read_from(replay);
        }
        if let Some(mut recorder) = self.recorder.take() {
            let mut encoder = Encoder::default();
            recorder.append(encoder.about(&about, rules));
            self.writer = Some((encoder, recorder));
        }
        let About { seed, tick_rate, delivery, .. } = about;
        Ok((Header { seed, tick_rate, delivery, rules }, replay))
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
    pub(crate) fn note_values(&mut self, bytes: &[u8]) {
        if self.writer.is_some() {
            self.record.readings.extend_from_slice(bytes);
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
        if !has_room && self.writer.is_some() {
            self.record.skipped.push(index);
        }
        has_room
    }

    /// Writes down that a spare-time job is about to have a slice.
    pub(crate) fn note_slice(&mut self, job: u64) {
        let Some((encoder, recorder)) = &mut self.writer else { return };
        // A frame is closed only when the next one opens, which is too late if this slice aborts.
        if self.record.slices.is_empty() {
            recorder.hold_for_crash(encoder.draft(&self.record));
        }
        recorder.hold_for_crash(encoder.draft_slice(job));
        self.record.add_slice(job);
    }

    /// Writes down the game's checksum after the frame's `nth` tick, or compares it in a replay.
    #[inline]
    pub(crate) fn agrees(&mut self, nth: usize, checksum: impl FnOnce() -> Option<u64>) -> bool {
        if let Some(checksums) = &mut self.checksum_log {
            checksums.push(checksum());
            return true;
        }
        let fold = |sum: u64| (sum ^ sum >> 32) as u32;
        if self.origin == Origin::Replayed {
            let Some(&Some(recorded)) = self.record.checksums.get(nth) else { return true };
            return checksum().is_none_or(|now| recorded == fold(now));
        }
        if self.writer.is_some()
            && let Some(sum) = checksum()
        {
            self.record.checksums.resize(nth, None);
            self.record.checksums.push(Some(fold(sum)));
        }
        true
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
        let last = self.record.cuts;
        if replay.next(&mut self.record) && replay.has_stopped_short() {
            // A game that could not keep up owes far more ticks than it ran.
            let ticks = last.ticks.or(Some(MOST_UNRECORDED_TICKS));
            // The crash may have come in a firing beyond the number that the frame before reached.
            let widen = |cut: Option<u64>| cut.map(|count| count.saturating_mul(4));
            let (repeats, real_firings) = (widen(last.repeats), widen(last.real_firings));
            self.record.cuts = Cuts { ticks, repeats, real_firings };
        }
    }

    #[inline]
    fn write_opening(&mut self) {
        if let Some((encoder, recorder)) = &mut self.writer {
            recorder.append(encoder.open(&self.record));
        }
    }

    #[inline]
    fn close(&mut self) {
        if let Some((encoder, _)) = &mut self.writer {
            encoder.close(&self.record);
        }
    }
}

/// A loop that is dropped without being finished, as in a panic, still completes its recording.
impl Drop for Door {
    fn drop(&mut self) {
        self.end_recording(End::Abandoned);
    }
}
