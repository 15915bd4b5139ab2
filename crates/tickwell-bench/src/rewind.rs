//! Seeking in an hour's replay of a game with 100 kB of state and ticks of 0.2 ms.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tickwell::host::{Door, Loop, Wake};
use tickwell::prelude::*;
use tickwell::{Command, Harness, Random, Replay, SystemClock};

use crate::allocations::peak_bytes_of;
use crate::figures::{Row, percentile};

const TICKS: u64 = 60 * 60 * 60;
const WORDS_OF_STATE: usize = 100_000 / size_of::<u64>();
const TICK_COST: Duration = Duration::from_micros(200);
const SEEKS: usize = 300;
/// Steps back are taken from so many places, and from each for ten seconds of the game.
const PLACES: usize = 8;
const STEPS_BACK: u64 = 600;

#[derive(Clone, Serialize, Deserialize)]
struct Heavy {
    cells: Vec<u64>,
    hash: u64,
    cost: Duration,
}

impl Heavy {
    fn new(cost: Duration) -> Self {
        Self { cells: vec![1; WORDS_OF_STATE], hash: 0, cost }
    }
}

impl Game for Heavy {
    const STATE: State<Self> = State::whole();

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let began = Instant::now();
        let cell = &mut self.cells[tick.random().next_u32() as usize % WORDS_OF_STATE];
        let held = u64::from(tick.input().held(Key::Space));
        self.hash = (self.hash ^ *cell).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(held);
        *cell = self.hash;
        while began.elapsed() < self.cost {}
    }

    fn checksum(&self) -> Option<u64> {
        Some(self.hash)
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let recording = record();
    let recording_bytes = recording.len() as isize;
    let (times, peak) = peak_bytes_of(|| measure(recording));
    let [mut seeks, mut steps] = times?;
    let metrics = vec![
        ("seek_p99_ms", percentile(&mut seeks, 99.0)),
        ("seek_max_ms", percentile(&mut seeks, 100.0)),
        ("step_back_p99_ms", percentile(&mut steps, 99.0)),
        ("step_back_max_ms", percentile(&mut steps, 100.0)),
        ("peak_mib", (peak + recording_bytes) as f64 / f64::from(1 << 20)),
        ("resident_mib", crate::history::peak_resident_mib()?),
    ];
    Ok(vec![Row { case: "hour".into(), subject: "tickwell", metrics }])
}

fn record() -> Vec<u8> {
    let mut play = Harness::new(Heavy::new(Duration::ZERO));
    for _ in 0..TICKS / 20 {
        play.press(Key::Space);
        play.advance_ticks(7);
        play.release(Key::Space);
        play.advance_ticks(13);
    }
    play.finish().1
}

/// The milliseconds of each seek, and of each step back.
fn measure(recording: Vec<u8>) -> Result<[Vec<f64>; 2], Failure> {
    let door = Door::new().replay(Replay::from_bytes(recording)?).seekable();
    let mut game =
        Loop::start_with(Heavy::new(TICK_COST), SystemClock::new(), Settings::new(), door)?;
    let mut seek = |tick: u64| {
        let began = Instant::now();
        game.command(Command::SeekTick(tick));
        while let Wake::At(_) = game.next_frame() {
            game.frame(|_, _| {});
        }
        let has_arrived = game.playback().is_some_and(|it| it.tick == tick);
        has_arrived.then(|| began.elapsed().as_secs_f64() * 1e3).ok_or("a seek has failed")
    };
    seek(TICKS)?;
    let mut random = Random::new(1);
    let mut anywhere = || random.range(STEPS_BACK as i32..TICKS as i32) as u64;
    let seeks = (0..SEEKS).map(|_| seek(anywhere())).collect::<Result<_, _>>()?;
    let mut steps = Vec::new();
    for _ in 0..PLACES {
        let place = anywhere();
        seek(place)?;
        for back in 1..=STEPS_BACK {
            steps.push(seek(place - back)?);
        }
    }
    Ok([seeks, steps])
}
