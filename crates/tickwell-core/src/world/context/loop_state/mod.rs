//! The part of a game's context that is plain data: time, messages, random numbers and requests.

mod flow;
mod jumps;
mod randoms;
mod stepping;

use core::time::Duration;

pub(crate) use self::flow::Picture;
use self::flow::TimeFlow;
pub(super) use self::jumps::{Timeline, TimelineOfVersion1};
use self::randoms::Randoms;
use self::stepping::Stepping;
use super::Wishes;
use crate::message::Messages;
use crate::pace::FrameRate;

use crate::replay::{Command, Header, Rules};
use crate::settings::Settings;
use crate::tasks::Load;
use crate::time::{GameClock, GameInstant, RealInstant, Span, SpeedLayer, Steps};

/// Which of the game's hooks is running, or ran last.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Start,
    /// `at` is the event's moment, which decides the tick that it goes to.
    Claim {
        at: GameInstant,
    },
    /// The hook before a tick. If that `has_rewound`, the tick does not run.
    BeforeTick {
        has_rewound: bool,
    },
    /// A tick and its timers. A step runs while the clock is paused already, so the clock alone
    /// cannot tell whether this tick `has_paused` the game.
    Tick {
        has_paused: bool,
    },
    /// The frame hook, and the tasks that follow it.
    Frame,
    Exit,
}

/// How near the run is to its end. It only ever moves down this list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lifecycle {
    Alive,
    /// The host or the player has asked to end it. The frame in progress runs to its end.
    Closing,
    /// The game has ended it. No more ticks run.
    Exiting,
}

/// What the game asks of the pacing of its frames.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Pacing {
    pub frame_rate: FrameRate,
    pub low_latency: bool,
    pub complexity: f32,
    pub frame_requested: bool,
    pub look_ahead: bool,
    pub run_ahead: u32,
    /// Whether the game has ever nudged its ticks, whose phase is then its own affair.
    pub has_nudged: bool,
    /// Whether the latest run of `Game::frame` has said that it changed nothing.
    pub keeps_prediction: bool,
}

/// The latest frame's place in time.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct FrameTime {
    pub number: u64,
    pub now: GameInstant,
    pub delta: Duration,
    pub real_now: RealInstant,
    pub raw_delta: Duration,
    pub smoothed_delta: Duration,
    pub predicted_delta: Duration,
    /// The sum of all predicted deltas so far.
    pub predicted_now: GameInstant,
    pub dropped: Duration,
}

#[derive(Clone)]
pub(crate) struct LoopState {
    pub rules: Rules,
    /// Whether these are the ticks of an online match, live or replayed. No hook can then change their
    /// pace or their order, and in a replay each frame has just one.
    pub is_match: bool,
    pub phase: Phase,
    pub lifecycle: Lifecycle,
    pub clock: GameClock,
    pub steps: Steps,
    /// The ticks that the loop has begun. Unlike the game's own count in `steps` it never jumps, and
    /// includes the ticks of hit-stop and of rewinding.
    pub ticks_begun: u64,
    pub flow: TimeFlow,
    /// Game time as the running hook sees it.
    pub now: GameInstant,
    pub frame: FrameTime,
    pub stepping: Stepping,
    /// A tick whose timers did not all fire in the last frame.
    pub unfinished_tick: Option<Span>,
    pub messages: Messages,
    pub randoms: Randoms,
    pub load: Load,
    pub lock_ratio: Option<f64>,
    pub pacing: Pacing,
    pub wishes: Wishes,
}

impl LoopState {
    pub fn new(header: Header, settings: &Settings) -> Self {
        Self {
            rules: header.rules,
            is_match: false,
            phase: Phase::Start,
            lifecycle: Lifecycle::Alive,
            clock: GameClock::default(),
            steps: Steps::new(header.tick_rate),
            ticks_begun: 0,
            flow: TimeFlow::default(),
            now: GameInstant::ZERO,
            frame: FrameTime::default(),
            stepping: Stepping::default(),
            unfinished_tick: None,
            messages: Messages::default(),
            randoms: Randoms::new(header.seed),
            load: Load::default(),
            lock_ratio: None,

            pacing: Pacing {
                frame_rate: settings.frame_rate,
                low_latency: settings.low_latency,
                complexity: 0.0,
                frame_requested: false,
                look_ahead: settings.look_ahead,
                run_ahead: settings.run_ahead,
                has_nudged: false,
                keeps_prediction: false,
            },
            wishes: Wishes::default(),
        }
    }

    /// Gets ready for a hook, which will see `now` as the game time.
    #[inline]
    pub fn enter(&mut self, phase: Phase, now: GameInstant) {
        self.phase = phase;
        self.now = now;
    }

    #[inline]
    pub fn is_in_tick(&self) -> bool {
        matches!(self.phase, Phase::BeforeTick { .. } | Phase::Tick { .. })
    }

    /// Whether the running hook may change how the ticks go. In a match, only ticks may.
    pub fn may_steer_ticks(&self) -> bool {
        !self.is_match || self.is_in_tick()
    }

    pub fn set_paused(&mut self, paused: bool) {
        if self.is_match && self.is_in_tick() {
            return;
        }
        self.clock.paused = paused;
        if let Phase::Tick { has_paused } = &mut self.phase {
            *has_paused = paused;
        }
    }

    #[inline]
    pub fn owes_ticks(&self) -> bool {
        self.steps.is_due(self.clock.now()) || self.unfinished_tick.is_some()
    }

    /// The end of the last tick that manual steps are owed.
    pub fn end_of_stepped_time(&self) -> GameInstant {
        self.stepping.end_of_time_owed(&self.steps, self.clock.now())
    }

    /// How many of the loop's ticks have run to their end.
    #[inline]
    pub fn ticks(&self) -> u64 {
        self.ticks_begun - u64::from(self.unfinished_tick.is_some())
    }

    /// The game's own number for the last tick that has run to its end.
    #[inline]
    pub fn tick_number(&self) -> u64 {
        self.steps.count() - u64::from(self.unfinished_tick.is_some())
    }

    /// Whether the game is paused, by itself or by the window's policy. A speed of 0 is no pause.
    #[inline]
    pub fn is_paused(&self) -> bool {
        self.clock.paused || self.clock.suspended
    }

    /// Whether input that is made now is for the ticks, and not for a pause's menu.
    #[inline]
    pub fn is_in_play(&self) -> bool {
        self.clock.is_running() || (!self.is_paused() && self.rules.keeps_input_at_speed_zero())
    }

    pub fn end(&mut self, how: Lifecycle) {
        self.lifecycle = self.lifecycle.max(how);
    }

    #[inline]
    pub fn has_ended(&self) -> bool {
        self.lifecycle != Lifecycle::Alive
    }

    pub fn obey(&mut self, command: Command) {
        match command {
            Command::Exit => self.end(Lifecycle::Closing),
            Command::Pause => self.set_paused(true),
            Command::Resume => self.set_paused(false),
            Command::SetSpeed(speed) => self.clock.set_speed(SpeedLayer::Base, speed),
            Command::StepTicks(count) => self.stepping.add_ticks(count),
            Command::Step(span) => self.stepping.add_time(span),
            Command::RunToTick(tick) => {
                self.set_paused(true);
                let ahead = tick.saturating_sub(self.ticks_begun).min(u32::MAX.into());
                let end = self.steps.ahead_of(self.steps.last_end(), ahead as u32);
                self.stepping.add_time(end - self.clock.now());
                // Ticks on the way that are overdue are part of the step, or the pause would drop them.
                let overdue = self.steps.floor(end.min(self.clock.now())) - self.steps.last_end();
                self.stepping.time_owed = self.stepping.time_owed.max(overdue);
            }
            Command::TakeOver
            | Command::SeekTick(_)
            | Command::SeekFrame(_)
            | Command::RepeatTicks(..) => {}
        }
    }

    /// Works out the deltas that the frame hook sees, for a frame that will last about `forecast`.
    #[inline]
    pub fn enter_frame(&mut self, forecast: Duration) {
        let stands_still = self.flow.stands_still();
        // Time that is still owed to ticks has not happened yet, and may be dropped.
        let latest = if stands_still { self.steps.last_end() } else { self.steps.next_end() };
        let frame = &mut self.frame;
        let now = self.clock.now().min(latest).max(frame.now);
        frame.delta = now - frame.now;
        frame.now = now;
        frame.dropped = self.clock.dropped();
        let ahead = self.clock.ahead(forecast) - self.clock.now();
        let predicted = if stands_still { now } else { now + ahead };
        frame.predicted_delta = predicted - frame.predicted_now;
        frame.predicted_now = frame.predicted_now.max(predicted);
        self.messages.release(GameInstant::MAX);
        self.enter(Phase::Frame, now);
    }
}
