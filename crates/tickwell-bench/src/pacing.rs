//! How late each way of waiting ends, and what it costs.

use std::time::Duration;

use cpu_time::ThreadTime;
use spin_sleep::{SpinSleeper, SpinStrategy};
use tickwell::host::Waiter;
use tickwell::{Clock, Failure, Precision, Rate, RealInstant, SystemClock};

use crate::figures::{Row, percent, percentile};

/// Each rate, and how many turns each subject gets at it.
const CASES: [(u32, u32); 2] = [(60, 72), (240, 32)];
/// The subjects that are far from the best tail get only one turn in this many.
const ROUNDS_A_RARE_TURN: u32 = 4;
/// A turn lasts half a second, so that all subjects meet the same background load.
const TURNS_A_SECOND: u32 = 2;

/// spin_sleep's default of 125 µs is less than a sleep oversleeps on a virtual machine.
const TUNED_SPIN_NANOS: u32 = 250_000;

struct Subject {
    name: &'static str,
    wait_until: Box<dyn FnMut(RealInstant)>,
    lateness_us: Vec<f64>,
    rounds_a_turn: u32,
    processor: Duration,
    real: Duration,
}

impl Subject {
    fn new(name: &'static str, wait_until: impl FnMut(RealInstant) + 'static) -> Self {
        let wait_until = Box::new(wait_until);
        let lateness_us = Vec::with_capacity(8192);
        Self {
            name,
            wait_until,
            lateness_us,
            rounds_a_turn: 1,
            processor: Duration::ZERO,
            real: Duration::ZERO,
        }
    }

    fn rarely(self) -> Self {
        Self { rounds_a_turn: ROUNDS_A_RARE_TURN, ..self }
    }

    fn take_turn(&mut self, rate: Rate, frames: u32) {
        let clock = SystemClock::new();
        let processor = ThreadTime::now();
        let began = clock.now();
        for frame in 1..=frames {
            let deadline = began + rate.span_of(frame.into());
            (self.wait_until)(deadline);
            let now = clock.now();
            self.lateness_us.push((now - deadline).max(deadline - now).as_nanos() as f64 / 1e3);
        }
        self.real += clock.now() - began;
        self.processor += processor.elapsed();
    }

    fn row(mut self, case: u32) -> Row {
        let within = self.lateness_us.iter().filter(|late| **late <= 10.0).count();
        let metrics = vec![
            ("p50_us", percentile(&mut self.lateness_us, 50.0)),
            ("p99_us", percentile(&mut self.lateness_us, 99.0)),
            ("within_10us_percent", percent(within, self.lateness_us.len())),
            ("cpu_percent", 100.0 * self.processor.div_duration_f64(self.real)),
        ];
        Row { case: case.to_string(), subject: self.name, metrics }
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let sdl = load_sdl().inspect_err(|error| {
        eprintln!("WARNING: SDL 3 IS NOT MEASURED, because it did not load: {error}");
        eprintln!(
            "Install it, and put its folder on the library path or its file in SDL3_LIBRARY."
        );
    });
    let clock = SystemClock::new();
    let mut rows = Vec::new();
    for (hertz, turns) in CASES {
        eprintln!("Waiting at {hertz} Hz...");
        let ours = |name, precision| {
            let mut waiter = Waiter::new(clock).precision(precision);
            Subject::new(name, move |deadline| _ = waiter.wait_until(deadline))
        };
        let tuned =
            SpinSleeper::new(TUNED_SPIN_NANOS).with_spin_strategy(SpinStrategy::SpinLoopHint);
        let mut subjects = vec![
            ours("tickwell", Precision::default()),
            ours("tickwell_never_spin", Precision::NeverSpin).rarely(),
            ours("tickwell_most_exact", Precision::MostExact).rarely(),
            Subject::new("sleep", move |deadline| std::thread::sleep(deadline - clock.now()))
                .rarely(),
            Subject::new("spin_sleep", move |deadline| spin_sleep::sleep(deadline - clock.now()))
                .rarely(),
            Subject::new("spin_sleep_tuned", move |deadline| tuned.sleep(deadline - clock.now())),
        ];
        if let Ok(delay) = sdl {
            let wait =
                move |deadline: RealInstant| delay((deadline - clock.now()).as_nanos() as u64);
            subjects.push(Subject::new("sdl3", wait));
        }
        for round in 0..turns {
            for subject in subjects.iter_mut().filter(|it| round % it.rounds_a_turn == 0) {
                subject.take_turn(Rate::hz(hertz), hertz / TURNS_A_SECOND);
            }
        }
        rows.extend(subjects.into_iter().map(|subject| subject.row(hertz)));
    }
    Ok(rows)
}

/// Finds `SDL_DelayPrecise`.
#[allow(unsafe_code)]
fn load_sdl() -> Result<extern "C" fn(u64), libloading::Error> {
    let usual = match std::env::consts::OS {
        "windows" => "SDL3.dll",
        "macos" => "libSDL3.0.dylib",
        _ => "libSDL3.so.0",
    };
    // SAFETY: SDL runs no code on loading that needs care, the function takes nanoseconds as a
    // `Uint64` and needs no `SDL_Init`, and the library is never unloaded.
    unsafe {
        let library =
            libloading::Library::new(std::env::var_os("SDL3_LIBRARY").unwrap_or(usual.into()))?;
        Ok(*Box::leak(Box::new(library)).get(b"SDL_DelayPrecise\0")?)
    }
}
