//! The programs that are measured. A process can open one window, so each runs in its own.

use std::time::Duration;

use desktop::{Desktop, Program, WindowId};
use serde::{Deserialize, Serialize};
use tickwell::prelude::*;
use tickwell::{Clock, State, SystemClock};

use super::{SPEED, TITLE, plain};

/// Holds a [`Subject`], in the process that is to be it.
const VARIABLE: &str = "TICKWELL_BENCH_SUBJECT";

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Subject {
    Plain {
        fps: Rate,
    },
    /// The README's square, at the display's rate unless another is given.
    Square {
        fps: Option<Rate>,
        declares_state: bool,
    },
    /// Prints a [`Sighting`] of each press and release.
    Witness {
        draw_cost: Duration,
    },
}

/// Both are in nanoseconds.
#[derive(Serialize, Deserialize)]
pub struct Sighting {
    /// The game time of the event.
    pub stamp: u64,
    /// When its tick ran, on the system's clock.
    pub seen: u64,
}

impl Subject {
    /// Starts it, and gives it time to find the display's phase.
    pub fn open(self, desktop: &Desktop) -> Result<(Program, WindowId), Failure> {
        let mut command = desktop.command(&std::env::current_exe()?.to_string_lossy());
        let program = Program::start(command.env(VARIABLE, serde_json::to_string(&self)?));
        let window = desktop.find(TITLE);
        std::thread::sleep(Duration::from_secs(2));
        Ok((program, window))
    }

    /// The subject that this process was started to be, if any.
    pub fn of_this_process() -> Option<Self> {
        serde_json::from_str(&std::env::var(VARIABLE).ok()?).ok()
    }

    pub fn run(self) -> Result<(), Failure> {
        let window = Window::new(TITLE);
        match self {
            Self::Plain { fps } => plain::run(fps.period())?,
            Self::Square { fps, declares_state } => {
                let settings = fps.into_iter().fold(Settings::new(), Settings::frame_rate);
                match declares_state {
                    true => window.settings(settings).run(Square::<true>::default())?,
                    false => window.settings(settings).run(Square::<false>::default())?,
                }
            }
            Self::Witness { draw_cost } => window.size(64.0, 64.0).run(Witness { draw_cost })?,
        }
        Ok(())
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Square<const DECLARES_STATE: bool> {
    x: Interpolated<f32>,
}

impl<const DECLARES_STATE: bool> Game for Square<DECLARES_STATE> {
    const STATE: State<Self> = if DECLARES_STATE { State::whole() } else { State::NONE };

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let push = tick.input().axis(Key::ArrowLeft, Key::ArrowRight);
        self.x.set(tick, self.x.get() + push * SPEED * tick.seconds());
    }
}

impl<const DECLARES_STATE: bool> Draw<Canvas> for Square<DECLARES_STATE> {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        canvas.clear(Color::BLACK);
        canvas.fill_rect(self.x.at(frame), 100.0, 32.0, 32.0, Color::WHITE);
    }
}

struct Witness {
    draw_cost: Duration,
}

impl Game for Witness {
    fn tick(&mut self, tick: &mut Tick<Self>) {
        for timed in tick.input().events() {
            if matches!(timed.event, Event::Pressed(_) | Event::Released(_)) {
                let stamp = (tick.started_at() + timed.at).as_nanos();
                let seen = SystemClock::new().now().as_nanos();
                println!("{}", serde_json::json!(Sighting { stamp, seen }));
            }
        }
    }
}

impl Draw<Canvas> for Witness {
    fn draw(&self, _: &mut Canvas, _: &Frame) {
        std::thread::sleep(self.draw_cost);
    }
}
