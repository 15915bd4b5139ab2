//! What a history costs a game that does nothing but declare its state.
//!
//! Each case runs in a process of its own, so that the peak of its resident memory is its own too.

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{ManualClock, Random};

use crate::figures::{Row, mean, percentile};

/// Holds a [`Case`], in the process that is to run it.
const VARIABLE: &str = "TICKWELL_BENCH_HISTORY";
const LENGTH: Duration = Duration::from_secs(120);
const TICKS: u64 = 130 * 60;
const FRAME_SECONDS: f64 = 1.0 / 60.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
pub enum Case {
    /// 150 kB, of which a scattered 2% changes in each tick.
    Emulator,
    /// 5 MB of tiles, of which a thousand change in each tick.
    BigWorld,
    /// 5 MB in 250,000 structs, of which a thousand move in each tick.
    Entities,
}

#[derive(Serialize, Deserialize)]
struct Figures {
    seconds_kept: f64,
    rewind_speed: f64,
    peak_mib: f64,
    frame_percent: f64,
    p99_frame_ms: f64,
}

#[derive(Clone, Default, Serialize, Deserialize)]
struct Entity {
    x: f32,
    y: f32,
    speed: f32,
    target: u32,
    health: u32,
}

/// Changes so many of its cells in each tick, and rewinds while R is held.
#[derive(Clone)]
struct Machine<T> {
    cells: (u64, Vec<T>),
    changes: usize,
    change: fn(&mut T, &mut Random),
    /// The real time that its own ticks have taken.
    busy: Duration,
}

impl<T: Clone + Serialize + DeserializeOwned + 'static> Game for Machine<T> {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.cells).history(LENGTH);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if tick.input().held(Key::KeyR) {
            return tick.rewind();
        }
        let began = Instant::now();
        let (ticks, cells) = &mut self.cells;
        *ticks += 1;
        for _ in 0..self.changes {
            let place = tick.random().next_u32() as usize % cells.len();
            (self.change)(&mut cells[place], tick.random());
        }
        self.busy += began.elapsed();
    }
}

impl Case {
    pub fn of_this_process() -> Option<Self> {
        serde_json::from_str(&env::var(VARIABLE).ok()?).ok()
    }

    pub fn run(self) -> Result<(), Failure> {
        let flip = |byte: &mut u8, random: &mut Random| *byte ^= random.range(1..256) as u8;
        let figures = match self {
            Self::Emulator => measure(vec![0; 150_000], 3000, flip),
            Self::BigWorld => measure(vec![0; 5_000_000], 1000, flip),
            Self::Entities => measure(vec![Entity::default(); 250_000], 1000, |entity, random| {
                entity.x += random.fraction();
            }),
        };
        println!("{}", serde_json::to_string(&figures?)?);
        Ok(())
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let cases =
        [("emulator", Case::Emulator), ("big_world", Case::BigWorld), ("entities", Case::Entities)];
    let row = |(name, case): (&str, Case)| {
        let mut child = Command::new(env::current_exe()?);
        let output = child.env(VARIABLE, serde_json::to_string(&case)?).output()?;
        let failed =
            |_| format!("the case {name} failed: {}", String::from_utf8_lossy(&output.stderr));
        let it: Figures = serde_json::from_slice(&output.stdout).map_err(failed)?;
        let metrics = vec![
            ("seconds_kept", it.seconds_kept),
            ("rewind_speed", it.rewind_speed),
            ("peak_mib", it.peak_mib),
            ("frame_percent", it.frame_percent),
            ("p99_frame_ms", it.p99_frame_ms),
        ];
        Ok(Row { case: name.into(), subject: "tickwell", metrics })
    };
    cases.into_iter().map(row).collect()
}

/// Plays for longer than the history, and then rewinds until the game stands still.
fn measure<T>(
    cells: Vec<T>,
    changes: usize,
    change: fn(&mut T, &mut Random),
) -> Result<Figures, Failure>
where
    T: Clone + Serialize + DeserializeOwned + 'static,
{
    let clock = ManualClock::new();
    let machine = Machine { cells: (0, cells), changes, change, busy: Duration::ZERO };
    let mut game = Loop::start(machine, clock.clone(), Settings::new())?;
    // The seconds that a frame takes, without the game's own work.
    let frame = |game: &mut Loop<Machine<T>>| {
        if let Wake::At(deadline) = game.next_frame() {
            clock.set(deadline);
        }
        let (began, busy) = (Instant::now(), game.game().busy);
        game.frame(|_, _| {});
        began.elapsed().saturating_sub(game.game().busy - busy).as_secs_f64()
    };
    let mut costs: Vec<f64> = (0..=TICKS).map(|_| frame(&mut game)).collect();
    let newest = game.game().cells.0;
    game.event(Event::press(Key::KeyR));
    let (mut oldest, mut frames, mut last_move) = (newest, 0, 0);
    while frames < last_move + 60 {
        frame(&mut game);
        frames += 1;
        if game.game().cells.0 < oldest {
            (oldest, last_move) = (game.game().cells.0, frames);
        }
    }
    game.finish().failure.map_or(Ok(()), Err)?;
    Ok(Figures {
        seconds_kept: (newest - oldest) as f64 * FRAME_SECONDS,
        rewind_speed: (newest - oldest) as f64 / f64::from(last_move),
        peak_mib: peak_resident_mib()?,
        frame_percent: 100.0 * mean(&costs) / FRAME_SECONDS,
        p99_frame_ms: 1e3 * percentile(&mut costs, 99.0),
    })
}

pub fn peak_resident_mib() -> Result<f64, Failure> {
    let status =
        fs::read_to_string("/proc/self/status").map_err(|_| "this benchmark needs Linux")?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"));
    let kib: f64 = line.and_then(|it| it.split_whitespace().next()).unwrap_or_default().parse()?;
    Ok(kib / 1024.0)
}
