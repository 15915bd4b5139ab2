//! What the viewer wants of a replay: where it is to go, how fast, and what it repeats.

use crate::replay::{Command, Playback};
use crate::time::{Rate, nanos};

/// A place in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Target {
    /// Just after the tick with this number.
    Tick(u64),
    /// The end of the recording's frame with this number.
    Frame(u64),
}

/// A replay's way to its target.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Travel {
    /// Forwards only, and with the effects of each tick.
    Run,
    /// A seek whose starting point has not been chosen yet.
    NewSeek,
    Seek,
}

/// What is to become of the replay. It only ever moves down this list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Intent {
    #[default]
    Watch,
    /// The game goes live at the end of the seek, and of the recorded frame in progress.
    TakeOver,
    /// A seek gets one more frame of the host's, so that a quick ← and Esc end where they should.
    QuitAfterSeek,
    Quit,
}

#[derive(Default)]
pub(super) struct Course {
    pub playback: Playback,
    pub intent: Intent,
    /// The place to hurry to.
    pub target: Option<(Target, Travel)>,
    /// Whether the replay stays open at its end, while it is paused there.
    pub stays_at_end: bool,
    /// The tick at which the stretch to repeat is to begin.
    pub in_point: u64,
}

impl Course {
    #[inline]
    pub fn is_seeking(&self) -> bool {
        self.target.is_some_and(|(_, travel)| travel != Travel::Run)
    }

    /// The tick that the replay is on its way to, or else stands at, now that `ticks` have run.
    pub fn heading_for(&self, ticks: u64) -> u64 {
        if let Some((Target::Tick(tick), _)) = self.target { tick } else { ticks }
    }

    pub fn steer(&mut self, command: Command, ticks: u64, tick_rate: Rate) {
        let reached = self.heading_for(ticks);
        self.playback.cannot_go_back = false;
        match command {
            Command::Pause if self.is_seeking() => self.playback.paused = true,
            Command::Pause => self.run_to(0, ticks),
            Command::RunToTick(tick) => self.run_to(tick, ticks),
            Command::StepTicks(count) => self.run_to(reached.saturating_add(count.into()), ticks),
            Command::Step(time) => {
                let count = nanos(time) / nanos(tick_rate.period()).max(1);
                self.run_to(reached.saturating_add(count), ticks);
            }
            Command::Resume => {
                self.playback.paused = false;
                self.target.take_if(|(_, travel)| *travel == Travel::Run);
            }
            Command::SetSpeed(speed) => self.playback.speed = Some(speed),
            Command::TakeOver => self.intent = self.intent.max(Intent::TakeOver),
            Command::Exit if self.is_seeking() && self.intent < Intent::QuitAfterSeek => {
                self.intent = Intent::QuitAfterSeek;
            }
            Command::Exit => self.intent = Intent::Quit,
            Command::SeekTick(tick) => self.seek(Target::Tick(tick)),
            Command::SeekFrame(frame) => self.seek(Target::Frame(frame.max(1))),
            Command::RepeatTicks(from, to) => {
                self.playback.repeats = (from < to).then_some((from, to));
                self.repeat();
            }
        }
    }

    /// Goes back to the beginning of the stretch that is repeated, if there is one, and plays it.
    pub fn repeat(&mut self) {
        if let Some((from, _)) = self.playback.repeats {
            self.seek(Target::Tick(from));
            self.playback.paused = false;
        }
    }

    /// The tick after which the stretch that is being repeated begins again.
    pub fn end_of_repeat(&self) -> Option<u64> {
        let is_playing = !self.playback.paused && self.target.is_none();
        let (_, end) = self.playback.repeats?;
        (is_playing && self.intent == Intent::Watch).then_some(end)
    }

    /// Has the replay find its way to this tick anew, or to its target if it has one. It stays paused or
    /// playing.
    pub fn play_again_to(&mut self, tick: u64) {
        self.target =
            Some((self.target.map_or(Target::Tick(tick), |(target, _)| target), Travel::NewSeek));
    }

    /// Pauses where the replay stands, and stays there even if that is its end.
    pub fn halt(&mut self) {
        self.target = None;
        self.playback.paused = true;
        self.stays_at_end = true;
    }

    fn seek(&mut self, target: Target) {
        self.halt();
        self.target = Some((target, Travel::NewSeek));
    }

    fn run_to(&mut self, tick: u64, ticks: u64) {
        // The replay may be far from the place that a step is counted from.
        if self.is_seeking() {
            return self.seek(Target::Tick(tick));
        }
        self.playback.paused = true;
        self.target = (tick > ticks).then_some((Target::Tick(tick), Travel::Run));
    }
}
