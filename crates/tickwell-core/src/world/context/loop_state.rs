//! The part of a game's context that is plain data: time, messages, random numbers and requests.

use core::time::Duration;

use super::Wishes;
use super::timeline::Picture;
use crate::message::Messages;
use crate::pace::FrameRate;
use crate::random::Random;
use crate::replay::{Command, Header, Rules};
use crate::settings::Settings;
use crate::tasks::Load;
use crate::time::{GameClock, GameInstant, RealInstant, Shift, Span, SpeedLayer, Steps};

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

/// Game time that has been asked for by hand, and that the next frame adds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct ManualStep {
    pub ticks: u32,
    pub time: Duration,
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
    pub phase: Phase,
    pub lifecycle: Lifecycle,
    pub clock: GameClock,
    pub steps: Steps,
    /// The ticks that the loop has begun. Unlike the game's own count in `steps` it never jumps, and
    /// includes the ticks of hit-stop and of rewinding.
    pub ticks_begun: u64,
    /// How many of the coming ticks are hit-stop.
    pub hit_stop: u32,
    pub slow_motion_ends: Option<GameInstant>,
    pub picture: Picture,
    /// A jump that the waiting input has not been moved by yet.
    pub shift: Option<Shift>,
    /// Game time as the running hook sees it.
    pub now: GameInstant,
    pub frame: FrameTime,
    pub manual_step: ManualStep,
    /// How much of the game time that ticks are owed came from manual steps, and not from real time.
    pub stepped_time_owed: Duration,
    /// A tick whose timers did not all fire in the last frame.
    pub unfinished_tick: Option<Span>,
    pub messages: Messages,
    pub seed: u64,
    pub(super) tick_random: Random,
    pub(super) frame_random: Random,
    pub load: Load,
    pub lock_ratio: Option<f64>,
    /// False once the game is known to have no `Game::frame` of its own, which could change it.
    pub has_frame_hook: bool,
    pub pacing: Pacing,
    pub wishes: Wishes,
}

impl LoopState {
    pub fn new(header: Header, settings: &Settings) -> Self {
        Self {
            rules: header.rules,
            phase: Phase::Start,
            lifecycle: Lifecycle::Alive,
            clock: GameClock::default(),
            steps: Steps::new(header.tick_rate),
            ticks_begun: 0,
            hit_stop: 0,
            slow_motion_ends: None,
            picture: Picture::Gliding,
            shift: None,
            now: GameInstant::ZERO,
            frame: FrameTime::default(),
            manual_step: ManualStep::default(),
            stepped_time_owed: Duration::ZERO,
            unfinished_tick: None,
            messages: Messages::default(),
            seed: header.seed,
            tick_random: Random::new(header.seed),
            frame_random: Random::on_stream(header.seed, 1),
            load: Load::default(),
            lock_ratio: None,
            has_frame_hook: true,
            pacing: Pacing {
                frame_rate: settings.frame_rate,
                low_latency: settings.low_latency,
                complexity: 0.0,
                frame_requested: false,
                look_ahead: settings.look_ahead,
                run_ahead: settings.run_ahead,
                has_nudged: false,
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
    pub fn random(&mut self) -> &mut Random {
        match self.phase {
            Phase::Start | Phase::BeforeTick { .. } | Phase::Tick { .. } => &mut self.tick_random,
            Phase::Claim { .. } | Phase::Frame | Phase::Exit => &mut self.frame_random,
        }
    }

    pub fn randoms(&self) -> [&Random; 2] {
        [&self.tick_random, &self.frame_random]
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.clock.paused = paused;
        if let Phase::Tick { has_paused } = &mut self.phase {
            *has_paused = paused;
        }
    }

    pub fn step_ticks(&mut self, count: u32) {
        self.manual_step.ticks = self.manual_step.ticks.saturating_add(count);
    }

    pub fn step_time(&mut self, span: Duration) {
        self.manual_step.time = self.manual_step.time.saturating_add(span);
    }

    #[inline]
    pub fn wants_step(&self) -> bool {
        self.manual_step != ManualStep::default()
    }

    #[inline]
    pub fn owes_ticks(&self) -> bool {
        self.steps.is_due(self.clock.now()) || self.unfinished_tick.is_some()
    }

    /// The end of the last tick that manual steps are owed.
    pub fn end_of_stepped_time(&self) -> GameInstant {
        let last_end = self.steps.last_end();
        if self.stepped_time_owed.is_zero() {
            return last_end;
        }
        // Rounded up, but for the nanoseconds by which the lengths of ticks differ.
        let nearly_a_tick = self.steps.rate().period() * 3 / 4;
        self.steps.floor((last_end + self.stepped_time_owed + nearly_a_tick).min(self.clock.now()))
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
            Command::StepTicks(count) => self.step_ticks(count),
            Command::Step(span) => self.step_time(span),
            Command::RunToTick(tick) => {
                self.set_paused(true);
                let ahead = tick.saturating_sub(self.ticks_begun).min(u32::MAX.into());
                let end = self.steps.ahead_of(self.steps.last_end(), ahead as u32);
                self.step_time(end - self.clock.now());
                // Ticks on the way that are overdue are part of the step, or the pause would drop them.
                let overdue = self.steps.floor(end.min(self.clock.now())) - self.steps.last_end();
                self.stepped_time_owed = self.stepped_time_owed.max(overdue);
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
        let stands_still = self.stands_still();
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
