//! Plays a recording: where it stands, when its frames are due, and how it ends.

use alloc::string::String;
use core::time::Duration;

use super::course::{Course, Intent, Target};
use super::open_frame::OpenFrame;
use super::planner::Wake;
use crate::failure::Failure;
use crate::replay::{Command, Diverged, End, Ending, OnDivergence, Playback, Replay, Timeline};
use crate::time::{RealInstant, nanos, span};
use crate::world::{Context, LoopState};

/// A replay that is catching up draws, and lets its host take events, at least this often.
const LONGEST_BURST: Duration = Duration::from_millis(25);
/// A seek shows no picture of the way, unless it takes longer than this.
const LONGEST_SEEK_BURST: Duration = Duration::from_millis(120);
/// A seek compares the checksums of its last ticks again, which finds a faulty `Clone`.
const TICKS_COMPARED_AGAIN: u64 = 2;
/// A frame with more ticks than this is played in parts, so that even an endless one can be quit.
const TICKS_AT_ONCE: u64 = 1024;

pub(super) struct Player {
    pub replay: Replay,
    pub course: Course,
    pub timeline: Option<Timeline>,
    /// Whether the timeline is being dragged.
    pub is_dragged: bool,
    on_divergence: OnDivergence,
    /// How many of the recording's frames have been begun.
    pub frames: u64,
    /// The most ticks that have been played, and so compared with the recording.
    compared_ticks: u64,
    /// The frame in which the game first differed.
    diverged_in: Option<u64>,
    /// The field in which it did.
    diverged_field: Option<String>,
    /// The moment at which the latest recorded frame was due.
    anchor: RealInstant,
    /// A frame that stopped between two of its ticks.
    unfinished: Option<OpenFrame>,
    /// Whether the picture is out of date, though no recorded frame may be due.
    wants_picture: bool,
    /// Whether the host calls the phases itself, and so plays one recorded frame at a time.
    is_played_singly: bool,
}

/// How the end of a replay compares with that of the recorded run.
pub(super) struct Verdict {
    /// How the recorded run ended, if all of it was played.
    pub ending: Option<Ending>,
    pub failure: Option<Failure>,
}

impl Player {
    pub fn new(mut replay: Replay, is_in_memory: bool, on_divergence: OnDivergence) -> Self {
        Self {
            timeline: is_in_memory.then(|| Timeline::of(&mut replay)).flatten(),
            replay,
            course: Course::default(),
            is_dragged: false,
            on_divergence,
            frames: 0,
            compared_ticks: 0,
            diverged_in: None,
            diverged_field: None,
            anchor: RealInstant::ZERO,
            unfinished: None,
            wants_picture: false,
            is_played_singly: false,
        }
    }

    #[inline]
    pub fn playback(&self) -> Playback {
        self.course.playback
    }

    pub fn is_within_frame(&self) -> bool {
        self.unfinished.is_some()
    }

    #[inline]
    pub fn is_ready_to_go_live(&self) -> bool {
        self.course.intent == Intent::TakeOver
            && self.unfinished.is_none()
            && !self.course.is_seeking()
    }

    pub fn ask_for_picture(&mut self) {
        self.wants_picture = true;
    }

    pub fn steer(&mut self, command: Command, state: &LoopState, now: RealInstant) {
        self.course.steer(command, state.ticks(), state.steps.rate());
        if let (Command::RepeatTicks(..), Some(timeline)) = (command, &mut self.timeline) {
            timeline.repeat_edges = [None; 2];
        }
        self.anchor = now;
        self.wants_picture = true;
    }

    /// When the host should next run a frame. A fast replay draws no sooner than `next_picture`,
    /// which is as often as the game would.
    pub fn next_frame<G>(
        &self,
        cx: &Context<G>,
        now: RealInstant,
        next_picture: RealInstant,
        time_limit: Option<RealInstant>,
    ) -> Wake {
        if !self.can_play(cx) && !self.stays_open(cx) {
            return Wake::Never;
        }
        if self.wants_picture || self.course.is_seeking() {
            return Wake::At(now);
        }
        let is_fast = self.playback().speed.is_some_and(|speed| speed.factor() > 1.0);
        let earliest = if is_fast && self.course.target.is_none() && !self.is_played_singly {
            next_picture
        } else {
            RealInstant::ZERO
        };
        let due = self.due_at(cx, now).map(|due| due.max(earliest));
        due.into_iter().chain(time_limit).min().map_or(Wake::OnArrival, Wake::At)
    }

    /// Hears that a frame of the host's begins, in which any number of recorded ones may be played.
    pub fn begin_host_frame(&mut self, now: RealInstant, is_first: bool, is_out_of_time: bool) {
        if is_first {
            self.anchor = now;
        } else if is_out_of_time {
            self.course.intent = Intent::Quit;
        }
        self.wants_picture = false;
        self.is_played_singly = false;
    }

    pub fn end_host_frame(&mut self) {
        if self.course.intent == Intent::QuitAfterSeek {
            self.course.intent = Intent::Quit;
        }
    }

    /// Hears that only one recorded frame is played in this frame of the host's.
    pub fn note_single_frame(&mut self, now: RealInstant) {
        self.is_played_singly = true;
        self.anchor = self.anchor.max(now - LONGEST_BURST);
    }

    /// Says whether a recorded frame, or the rest of one, is due by `now`. If so it must be played.
    pub fn take_due<G>(&mut self, cx: &Context<G>, now: RealInstant) -> bool {
        let due = self.due_at(cx, now).filter(|due| *due <= now);
        self.anchor = due.unwrap_or(self.anchor);
        due.is_some()
    }

    /// Says whether to stop playing recorded frames and draw. The host's frame `began` at that moment.
    pub fn ends_burst(&mut self, began: RealInstant, now: RealInstant) -> bool {
        let is_unpaced = self.playback().speed.is_none() && self.course.target.is_none();
        let longest = if self.course.is_seeking() { LONGEST_SEEK_BURST } else { LONGEST_BURST };
        let ends = is_unpaced || now - began >= longest;
        if ends {
            // A machine that cannot keep up plays slowly, and owes nothing for it.
            self.anchor = now;
        }
        ends
    }

    /// The number of the last tick to play in one go, now that `ticks` have run.
    pub fn last_tick(&self, ticks: u64) -> u64 {
        let target = match self.course.target {
            _ if self.is_finishing_frame() => None,
            Some((Target::Tick(tick), _)) => Some(tick),
            _ => self.course.end_of_repeat(),
        };
        target.unwrap_or(u64::MAX).min(ticks.saturating_add(TICKS_AT_ONCE))
    }

    /// Whether the checksums of the coming frame are of no use, now that `ticks` have run.
    pub fn needs_no_checksums(&self, ticks: u64) -> bool {
        let is_far = match self.course.target {
            Some((Target::Tick(tick), _)) => ticks.saturating_add(TICKS_COMPARED_AGAIN) < tick,
            Some((Target::Frame(frame), _)) => self.frames + TICKS_COMPARED_AGAIN < frame,
            None => false,
        };
        self.course.is_seeking() && is_far && ticks < self.compared_ticks
    }

    /// Hears that the game differs after `tick`, and says whether the replay has paused for that.
    pub fn note_divergence(&mut self, Diverged { tick, field }: Diverged) -> bool {
        let pauses = match self.playback().diverged_at {
            Some(first) if tick == first => !self.course.is_seeking(),
            first => first.is_none_or(|first| tick < first),
        };
        if pauses {
            self.course.playback.diverged_at = Some(tick);
            self.diverged_in = Some(self.frames);
            self.diverged_field = field;
            self.course.halt();
        }
        pauses
    }

    /// Takes stock, after some or all of a frame's ticks.
    pub fn note_progress<G>(&mut self, cx: &Context<G>) {
        let ticks = cx.state.ticks();
        self.compared_ticks = self.compared_ticks.max(ticks);
        let is_between_frames = self.unfinished.is_none();
        let is_at_end = is_between_frames && !self.has_frames(cx);
        let has_ended_early = is_at_end && cx.failure.is_none() && self.replay.next_gap().is_some();
        if has_ended_early && self.on_divergence == OnDivergence::Pause {
            self.note_divergence(Diverged { tick: ticks, field: None });
        }
        let was_seeking = self.course.is_seeking();
        self.course.target.take_if(|(target, _)| match *target {
            _ if is_at_end => true,
            Target::Tick(tick) => ticks >= tick && self.frames > 0,
            Target::Frame(frame) => self.frames >= frame && is_between_frames,
        });
        if let Some(timeline) = &mut self.timeline {
            timeline.played = self.frames;
            timeline.divergence = self.diverged_in;
            let edges = self.course.playback.repeats.into_iter().flat_map(<[u64; 2]>::from);
            for (tick, edge) in edges.zip(&mut timeline.repeat_edges) {
                *edge = edge.or((ticks == tick).then_some(self.frames));
            }
        }
        match self.course.end_of_repeat() {
            // The whole stretch lies beyond the recording.
            Some(_) if was_seeking && is_at_end => self.course.halt(),
            Some(end) if ticks >= end || is_at_end => self.course.repeat(),
            _ => {}
        }
    }

    /// How many of the frames so far have the checksums that this game would give.
    pub fn agreeing_frames(&self) -> u64 {
        match self.on_divergence {
            OnDivergence::Ignore => 0,
            _ => self.diverged_in.map_or(u64::MAX, |frame| frame.saturating_sub(1)),
        }
    }

    /// Keeps a frame that has stopped between two of its ticks.
    pub fn keep_unfinished(&mut self, open: OpenFrame) {
        self.unfinished = Some(open);
    }

    pub fn take_unfinished(&mut self) -> Option<OpenFrame> {
        self.unfinished.take()
    }

    /// Ends the replay. `ours` is where it stands, and `has_ended` whether its game has exited.
    pub fn finish(self, ours: End, has_ended: bool) -> Verdict {
        let diverged = |tick| Diverged { tick, field: self.diverged_field }.into();
        let recorded = match self.replay.into_end() {
            Ok(recorded) => recorded,
            Err(error) => return Verdict { ending: None, failure: Some(error.into()) },
        };
        let met = self.course.playback.diverged_at;
        let End::Finished { ticks, .. } = ours else {
            return Verdict { ending: None, failure: met.map(diverged) };
        };
        let diverged_at = match recorded {
            _ if met.is_some() || self.on_divergence == OnDivergence::Ignore => met,
            Some((_, end @ End::Finished { ticks: its_ticks, .. })) => {
                ours.differs_from(end).then_some(ticks.min(its_ticks))
            }
            Some((_, End::Abandoned | End::Excerpt)) => None,
            None => has_ended.then_some(ticks),
        };
        Verdict { ending: recorded.map(|(ending, _)| ending), failure: diverged_at.map(diverged) }
    }

    fn can_play<G>(&self, cx: &Context<G>) -> bool {
        match self.unfinished {
            _ if self.course.intent == Intent::Quit => false,
            Some(_) => cx.failure.is_none(),
            None => self.has_frames(cx),
        }
    }

    fn has_frames<G>(&self, cx: &Context<G>) -> bool {
        !cx.state.has_ended() && self.replay.next_gap().is_some()
    }

    /// Whether a replay that has no more to play waits for the viewer to go back or take over.
    fn stays_open<G>(&self, cx: &Context<G>) -> bool {
        let Course { intent, stays_at_end, playback, .. } = self.course;
        let is_wanted = self.course.is_seeking() || (stays_at_end && playback.paused);
        is_wanted && intent != Intent::Quit && cx.failure.is_none()
    }

    /// Whether all that is left to play before a take-over is the frame in progress.
    fn is_finishing_frame(&self) -> bool {
        self.course.intent == Intent::TakeOver && !self.course.is_seeking()
    }

    /// When to play the next recorded frame, or the rest of this one, if at all.
    fn due_at<G>(&self, cx: &Context<G>, now: RealInstant) -> Option<RealInstant> {
        if !self.can_play(cx) {
            return None;
        }
        if self.is_finishing_frame() {
            return self.is_within_frame().then_some(now);
        }
        match self.playback().speed {
            _ if self.course.target.is_some() || self.frames == 0 => Some(now),
            _ if self.playback().paused => None,
            Some(speed) if !self.is_within_frame() => {
                Some(self.anchor + span(speed.real_time_for(nanos(self.replay.next_gap()?))?))
            }
            _ => Some(now),
        }
    }
}
