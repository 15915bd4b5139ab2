//! Plays a recording: when its frames are due, and how commands steer it.

use core::time::Duration;

use super::open_frame::OpenFrame;
use super::planner::Wake;
use crate::failure::Failure;
use crate::replay::{Command, Diverged, End, Ending, Playback, Replay};
use crate::time::{RealInstant, nanos, span};
use crate::world::{Context, State};

/// A replay that is catching up draws, and lets its host take events, at least this often.
const LONGEST_BURST: Duration = Duration::from_millis(25);
/// A frame with more ticks than this is played in parts, so that even an endless one can be quit.
const TICKS_AT_ONCE: u64 = 1024;

/// What the viewer wants of the replay. It only ever moves down this list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Intent {
    Watch,
    /// The game goes live at the end of the recorded frame in progress.
    TakeOver,
    Quit,
}

pub(super) struct Player {
    pub replay: Replay,
    playback: Playback,
    intent: Intent,
    /// The tick to hurry to.
    target: Option<u64>,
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
    pub fn new(replay: Replay) -> Self {
        Self {
            replay,
            playback: Playback::default(),
            intent: Intent::Watch,
            target: None,
            anchor: RealInstant::ZERO,
            unfinished: None,
            wants_picture: false,
            is_played_singly: false,
        }
    }

    #[inline]
    pub fn playback(&self) -> Playback {
        self.playback
    }

    pub fn is_within_frame(&self) -> bool {
        self.unfinished.is_some()
    }

    #[inline]
    pub fn is_ready_to_go_live(&self) -> bool {
        self.intent == Intent::TakeOver && self.unfinished.is_none()
    }

    pub fn ask_for_picture(&mut self) {
        self.wants_picture = true;
    }

    pub fn steer(&mut self, command: Command, state: &State, now: RealInstant) {
        let ticks = state.ticks();
        let reached = self.target.unwrap_or(ticks);
        let mut stop_at = |tick: u64| {
            self.playback.paused = true;
            self.target = Some(tick).filter(|tick| *tick > ticks);
        };
        match command {
            Command::Pause => stop_at(0),
            Command::RunToTick(tick) => stop_at(tick),
            Command::StepTicks(count) => stop_at(reached.saturating_add(count.into())),
            Command::Step(time) => {
                let count = nanos(time) / nanos(state.steps.rate().period()).max(1);
                stop_at(reached.saturating_add(count));
            }
            Command::Resume => {
                self.playback.paused = false;
                self.target = None;
            }
            Command::SetSpeed(speed) => self.playback.speed = Some(speed),
            Command::TakeOver => self.intent = self.intent.max(Intent::TakeOver),
            Command::Exit => self.intent = Intent::Quit,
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
        if !self.can_play(cx) {
            return Wake::Never;
        }
        if self.wants_picture {
            return Wake::At(now);
        }
        let is_fast = self.playback.speed.is_some_and(|speed| speed.factor() > 1.0);
        let earliest = if is_fast && self.target.is_none() && !self.is_played_singly {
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
            self.intent = Intent::Quit;
        }
        self.wants_picture = false;
        self.is_played_singly = false;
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
        let is_unpaced = self.playback.speed.is_none() && self.target.is_none();
        let ends = is_unpaced || now - began >= LONGEST_BURST;
        if ends {
            // A machine that cannot keep up plays slowly, and owes nothing for it.
            self.anchor = now;
        }
        ends
    }

    /// The number of the last tick to play in one go, now that `ticks` have run.
    pub fn last_tick(&self, ticks: u64) -> u64 {
        let target = self.target.filter(|_| self.intent != Intent::TakeOver);
        target.unwrap_or(u64::MAX).min(ticks.saturating_add(TICKS_AT_ONCE))
    }

    pub fn note_ticks(&mut self, ticks: u64) {
        self.target.take_if(|target| ticks >= *target);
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
        let recorded = match self.replay.into_end() {
            Ok(recorded) => recorded,
            Err(error) => return Verdict { ending: None, failure: Some(error.into()) },
        };
        let End::Finished { ticks, checksum } = ours else {
            return Verdict { ending: None, failure: None };
        };
        let diverged_at = match recorded {
            Some((_, End::Finished { ticks: its_ticks, checksum: its_checksum })) => {
                let differ = checksum.zip(its_checksum).is_some_and(|(now, then)| now != then);
                (ticks != its_ticks || differ).then_some(ticks.min(its_ticks))
            }
            Some((_, End::Abandoned)) => None,
            None => has_ended.then_some(ticks),
        };
        Verdict {
            ending: recorded.map(|(ending, _)| ending),
            failure: diverged_at.map(|tick| Diverged { tick }.into()),
        }
    }

    fn can_play<G>(&self, cx: &Context<G>) -> bool {
        match self.unfinished {
            _ if self.intent == Intent::Quit => false,
            Some(_) => cx.failure.is_none(),
            None => !cx.state.has_ended() && self.replay.next_gap().is_some(),
        }
    }

    /// When to play the next recorded frame, or the rest of this one, if at all.
    fn due_at<G>(&self, cx: &Context<G>, now: RealInstant) -> Option<RealInstant> {
        if !self.can_play(cx) {
            return None;
        }
        if self.intent == Intent::TakeOver {
            return self.is_within_frame().then_some(now);
        }
        match self.playback.speed {
            _ if self.target.is_some() || cx.state.frame.number == 0 => Some(now),
            _ if self.playback.paused => None,
            Some(speed) if !self.is_within_frame() => {
                Some(self.anchor + span(speed.real_time_for(nanos(self.replay.next_gap()?))?))
            }
            _ => Some(now),
        }
    }
}
