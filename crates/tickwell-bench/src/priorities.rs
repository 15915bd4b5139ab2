//! How late the frames of a headless game start at each thread priority, under whatever load the
//! machine has. The game works for 2 ms in each frame, so that the system schedules it as a game.

use std::thread;
use std::time::{Duration, Instant};

use tickwell::prelude::*;
use tickwell::{Report, Starvation, ThreadPriority};

use crate::figures::{Row, percent};

const LENGTH: Duration = Duration::from_secs(7);
const WORK: Duration = Duration::from_millis(2);

struct Working;

impl Game for Working {
    fn frame(&mut self, _: &mut FrameContext<Self>) {
        let began = Instant::now();
        while began.elapsed() < WORK {}
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for level in ThreadPriority::ALL {
        eprintln!("Running at {level:?}...");
        // A thread for each, since going back up may not be permitted.
        match thread::spawn(move || play_at(level)).join().map_err(|_| "a trial panicked")? {
            Ok(report) => rows.push(row(level, &report)),
            Err(error) => eprintln!("WARNING: {level:?} IS NOT MEASURED: {error}"),
        }
    }
    Ok(rows)
}

fn play_at(level: ThreadPriority) -> Result<Report, Failure> {
    level.set(Starvation::Risk)?;
    Ok(Headless::new().leave_signals().settings(Settings::new().time_limit(LENGTH)).run(Working)?.1)
}

fn row(level: ThreadPriority, report: &Report) -> Row {
    let micros = |percent| report.lateness.percentile(percent).as_nanos() as f64 / 1e3;
    let metrics = vec![
        ("p50_us", micros(50.0)),
        ("p99_us", micros(99.0)),
        (
            "missed_percent",
            percent((report.overruns + report.late_wakes) as usize, report.frames as usize),
        ),
        ("ticks_behind", report.elapsed.as_secs_f64() * 60.0 - report.ticks as f64),
    ];
    Row { case: format!("{level:?}"), subject: "tickwell", metrics }
}
