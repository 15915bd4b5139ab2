//! How the squares move, and what the keys do.

use std::io::Write;
use std::num::NonZeroU32;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Clock, GameInstant, RateRange, Report, SystemClock};

/// How far a square travels from wall to wall.
pub const TRACK: f64 = 560.0;
const UNITS_PER_SECOND: f64 = 240.0;
const LOAD_STEP: Duration = Duration::from_millis(4);
const MAX_LOAD: Duration = Duration::from_millis(100);

const FRAME_RATES: &[(&str, FrameRate)] = &[
    ("display", FrameRate::Display),
    ("half display", FrameRate::DisplayDivided(NonZeroU32::new(2).unwrap())),
    ("adaptive", FrameRate::Adaptive(RateRange::new(Rate::hz(15), Rate::hz(240)))),
    ("fixed", FrameRate::Fixed(Rate::hz(50))),
    ("fixed", FrameRate::Fixed(Rate::hz(144))),
    ("uncapped", FrameRate::Uncapped),
];
const TICK_RATES: [Rate; 4] = [Rate::hz(10), Rate::hz(24), Rate::hz(60), Rate::hz(120)];

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Mode {
    Fixed,
    Variable,
}

/// A tick that has really run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LastTick {
    pub from: f64,
    pub to: f64,
    pub ended_at: GameInstant,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bounce {
    shows_fixed: bool,
    shows_variable: bool,
    is_headless: bool,
    /// The distance covered in ticks. It is turned into a position between the walls only when
    /// drawn, so that a bounce between two ticks is interpolated correctly.
    pub in_ticks: Interpolated<f64>,
    /// A guess leaves this alone, so the lanes without look-ahead are drawn from it.
    pub last_tick: LastTick,
    /// The distance covered in frames.
    pub in_frames: f64,
    /// How long each frame busy-waits, to imitate a heavy game.
    pub load: Duration,
    pub low_latency: bool,
    pub looks_ahead: bool,
    pub tick_rate: Rate,
    /// Which of `FRAME_RATES` the player has picked, if any.
    choice: Option<usize>,
}

impl Bounce {
    pub fn new(only: Option<Mode>, is_headless: bool) -> Self {
        Self {
            shows_fixed: only != Some(Mode::Variable),
            shows_variable: only != Some(Mode::Fixed),
            is_headless,
            in_ticks: Interpolated::new(0.0),
            in_frames: 0.0,
            load: Duration::ZERO,
            low_latency: false,
            looks_ahead: true,
            last_tick: LastTick::default(),
            tick_rate: TICK_RATES[0],
            choice: None,
        }
    }

    pub fn shows(&self, mode: Mode) -> bool {
        match mode {
            Mode::Fixed => self.shows_fixed,
            Mode::Variable => self.shows_variable,
        }
    }

    pub fn pacing(&self) -> &'static str {
        self.choice.map_or("paced", |choice| FRAME_RATES[choice].0)
    }

    fn press(&mut self, key: Key, cx: &mut Context<Self>) {
        let modifiers = cx.event_input().modifiers();
        match key {
            Key::Escape => cx.exit(),
            // On macOS, F11 shows the desktop.
            Key::KeyF if modifiers.ctrl && modifiers.meta => cx.set_fullscreen(!cx.is_fullscreen()),
            Key::KeyP | Key::Space if cx.is_paused() => cx.resume(),
            Key::KeyP | Key::Space => cx.pause(),
            Key::KeyS => {
                cx.pause();
                cx.step_ticks(1);
            }
            Key::KeyF => {
                let choice = (self.choice.unwrap_or(0) + 1) % FRAME_RATES.len();
                cx.set_frame_rate(FRAME_RATES[choice].1);
                self.choice = Some(choice);
            }
            Key::KeyT => {
                let faster = TICK_RATES.into_iter().find(|rate| *rate > self.tick_rate);
                self.tick_rate = faster.unwrap_or(TICK_RATES[0]);
                cx.set_tick_rate(self.tick_rate);
            }
            Key::KeyL => {
                self.low_latency = !self.low_latency;
                cx.set_low_latency(self.low_latency);
            }
            Key::KeyA => {
                self.looks_ahead = !self.looks_ahead;
                cx.set_look_ahead(self.looks_ahead);
            }
            Key::F11 => cx.set_fullscreen(!cx.is_fullscreen()),
            Key::ArrowUp => self.load = (self.load + LOAD_STEP).min(MAX_LOAD),
            Key::ArrowDown => self.load = self.load.saturating_sub(LOAD_STEP),
            _ => {}
        }
    }
}

impl Game for Bounce {
    /// Nothing rewinds here, so it needs no history.
    const STATE: State<Self> = State::whole().history(Duration::ZERO);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        // The mode is recorded, because a replay may be started with a different `--mode`.
        let (fixed, variable) = cx.recorded(|| (self.shows_fixed, self.shows_variable))?;
        self.shows_fixed = fixed;
        self.shows_variable = variable;
        self.tick_rate = cx.tick_rate();
        cx.set_look_ahead(self.looks_ahead && !self.is_headless);
        cx.each_frame("load", |bounce, frame| {
            // A headless replay and a seek skip the load, which changes no state and only makes the
            // picture stutter.
            if frame.is_replaying() && (bounce.is_headless || !frame.counts()) {
                return;
            }
            let clock = SystemClock::new();
            let began = clock.now();
            while clock.now() - began < bounce.load {}
        });
        Ok(())
    }

    fn claim(&mut self, event: &Event, cx: &mut Context<Self>) -> bool {
        if let Event::Pressed(Button::Key(key)) = *event {
            self.press(key, cx);
        }
        false
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let from = self.in_ticks.get();
        let to = from + UNITS_PER_SECOND * tick.delta().as_secs_f64();
        self.in_ticks.set(tick, to);
        // A replay makes no guesses, and its seeks do not count either.
        if tick.counts() || tick.is_replaying() {
            self.last_tick = LastTick { from, to, ended_at: tick.now() };
        }
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.in_frames += UNITS_PER_SECOND * frame.delta().as_secs_f64();
    }

    fn exit(&mut self, _: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        // A closed standard output is not a failure of the run.
        let _ = writeln!(std::io::stdout(), "{report}");
        Ok(())
    }

    /// Leaves out `in_frames`, which depends on the frame rate.
    fn checksum(&self) -> Option<u64> {
        Some(self.in_ticks.get().to_bits())
    }
}
