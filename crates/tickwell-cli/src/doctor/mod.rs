//! `tickwell doctor`: measures what this machine's clocks, sleeps, display and permissions can do.

mod advice;
mod trial;

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde::Serialize;
use tickwell::host::Waiter;
use tickwell::prelude::*;
use tickwell::{Clock, Histogram, Precision, Report, Starvation, SystemClock, ThreadPriority};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Try the display, the keyboard and the mouse in a window, for half a minute
    #[arg(long)]
    trial: bool,
    /// Where the trial writes its file for a bug report
    #[arg(long, value_name = "FILE", requires = "trial", default_value = "tickwell-trial.json")]
    out: PathBuf,
}

#[derive(Serialize)]
pub struct Findings {
    pub clock: ClockFindings,
    pub sleep: Sleeps,
    pub display: Display,
    pub permissions: Permissions,
}

#[derive(Serialize)]
pub struct ClockFindings {
    pub name: &'static str,
    pub resolution_ns: u128,
    pub cost_ns: u128,
}

#[derive(Serialize)]
pub struct Sleeps {
    pub plain: Lateness,
    pub balanced: Lateness,
}

#[derive(Serialize)]
pub struct Lateness {
    pub p50_us: f64,
    pub p90_us: f64,
    pub max_us: f64,
}

#[derive(Serialize)]
#[serde(tag = "state", rename_all = "snake_case")]
pub enum Display {
    Unavailable { reason: String },
    Open { paced_hz: Option<f64>, measured_hz: Option<f64>, vblanks: u64 },
}

/// Why each priority was refused, or `None` if it was granted.
#[derive(Serialize)]
pub struct Permissions {
    pub raised_priority_refusal: Option<String>,
    pub real_time_refusal: Option<String>,
}

/// The findings that need no window.
#[derive(Serialize)]
struct Machine {
    clock: ClockFindings,
    sleep: Sleeps,
    permissions: Permissions,
}

pub fn run(arguments: &Arguments) -> Result<(), Failure> {
    if arguments.trial {
        return trial::run(&arguments.out, arguments.json, measure_machine);
    }
    eprintln!("Measuring for about five seconds...");
    let Machine { clock, sleep, permissions } = measure_machine();
    let findings = Findings { clock, sleep, display: display(), permissions };
    let text = if arguments.json {
        #[derive(Serialize)]
        struct WithAdvice<'a> {
            #[serde(flatten)]
            findings: &'a Findings,
            advice: Vec<String>,
        }
        serde_json::to_string_pretty(&WithAdvice {
            advice: advice::remedies(&findings),
            findings: &findings,
        })?
    } else {
        advice::describe(&findings)
    };
    crate::ignore_broken_pipe(writeln!(io::stdout(), "{text}"))?;
    if !arguments.json {
        eprintln!("To try the display, the keyboard and the mouse, run `tickwell doctor --trial`.");
    }
    Ok(())
}

fn measure_machine() -> Machine {
    let clock = SystemClock::new();
    Machine {
        clock: ClockFindings {
            name: clock.name(),
            resolution_ns: clock.resolution().as_nanos(),
            cost_ns: clock.cost().as_nanos(),
        },
        sleep: Sleeps {
            plain: measure_sleeps(Precision::NeverSpin),
            balanced: measure_sleeps(Precision::Balanced),
        },
        permissions: Permissions {
            raised_priority_refusal: refusal(ThreadPriority::Highest),
            real_time_refusal: refusal(ThreadPriority::TimeCritical),
        },
    }
}

/// Measures how late waits end, over a second and a half at 60 Hz.
fn measure_sleeps(precision: Precision) -> Lateness {
    let clock = SystemClock::new();
    let mut lateness = Histogram::default();
    let mut waiter = Waiter::new(clock).precision(precision);
    for _ in 0..90 {
        let deadline = clock.now() + Rate::hz(60).period();
        lateness.record(waiter.wait_until(deadline) - deadline);
    }
    let [p50_us, p90_us, max_us] =
        [50.0, 90.0, 100.0].map(|percent| lateness.percentile(percent).as_nanos() as f64 / 1e3);
    Lateness { p50_us, p90_us, max_us }
}

/// Tries a priority on a throwaway thread, and returns the reason if it is refused.
fn refusal(level: ThreadPriority) -> Option<String> {
    let tried = thread::Builder::new().spawn(move || level.set(Starvation::Risk));
    match tried.map(thread::JoinHandle::join) {
        Ok(Ok(outcome)) => outcome.err().map(|refusal| refusal.to_string()),
        _ => Some("no thread could be started to try it".into()),
    }
}

struct DisplayProbe {
    paced: std::cell::Cell<Option<Rate>>,
    found: mpsc::Sender<Display>,
}

impl Game for DisplayProbe {
    fn exit(&mut self, _: &mut Context<Self>, report: &Report) -> Result<(), Failure> {
        let [paced_hz, measured_hz] =
            [self.paced.get(), report.refresh].map(|it| it.map(Rate::as_hz));
        Ok(self.found.send(Display::Open { paced_hz, measured_hz, vblanks: report.vblanks })?)
    }
}

impl Draw<Canvas> for DisplayProbe {
    fn draw(&self, canvas: &mut Canvas, frame: &Frame) {
        self.paced.set(frame.rate());
        canvas.clear(Color::hex(0x14_18_20));
        canvas.text("Timing this display...", 20.0, 28.0, TextStyle::new(20.0, Color::WHITE));
    }
}

fn display() -> Display {
    let (found, result) = mpsc::channel();
    let settings = Settings::new().time_limit(Duration::from_secs(2));
    let window = Window::new("Tickwell doctor").canvas_size(320.0, 80.0).leave_signals();
    let ran = window.settings(settings).run(DisplayProbe { paced: None.into(), found });
    let unavailable = |reason: &dyn ToString| Display::Unavailable { reason: reason.to_string() };
    match ran {
        Ok(()) => result.try_recv().unwrap_or_else(|_| unavailable(&"the window never opened")),
        Err(error) => unavailable(&error),
    }
}
