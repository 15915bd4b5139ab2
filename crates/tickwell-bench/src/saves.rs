//! What a save costs the frame that asks for it, and how long it and a load take in all.

use std::time::{Duration, Instant};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tickwell::Random;
use tickwell::prelude::*;

use crate::figures::{Row, percentile};

const ROUNDS: usize = 5;

#[derive(Clone, Serialize, Deserialize)]
struct Entity {
    position: Vec2,
    target: u32,
    health: u32,
}

/// Each list has the milliseconds of each round.
#[derive(Clone, Default)]
struct Times {
    in_frame: Vec<f64>,
    until_written: Vec<f64>,
    loading: Vec<f64>,
}

/// Saves its cells and loads them again, round after round.
#[derive(Clone)]
struct Saver<T> {
    cells: Vec<T>,
    is_saving: bool,
    /// When the latest tick asked for a save, until its frame hook has run.
    asked_at: Option<Instant>,
    times: Times,
}

fn millis_since(moment: Instant) -> f64 {
    moment.elapsed().as_secs_f64() * 1e3
}

impl<T: Clone + Serialize + DeserializeOwned + 'static> Game for Saver<T> {
    const STATE: State<Self> = State::part(&|it: &mut Self| &mut it.cells).history(Duration::ZERO);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        if std::mem::replace(&mut self.is_saving, true) {
            return;
        }
        let asked_at = *self.asked_at.insert(Instant::now());
        tick.save("bench").then(move |saver, cx, outcome| {
            outcome.unwrap_or_else(|error| cx.fail(error));
            saver.times.until_written.push(millis_since(asked_at));
            let asked_at = Instant::now();
            cx.load_save("bench").then(move |saver, cx, outcome| {
                outcome.unwrap_or_else(|error| cx.fail(error));
                saver.times.loading.push(millis_since(asked_at));
                saver.is_saving = false;
                if saver.times.loading.len() == ROUNDS {
                    cx.exit();
                }
            });
        });
    }

    fn frame(&mut self, _: &mut FrameContext<Self>) {
        self.times.in_frame.extend(self.asked_at.take().map(millis_since));
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut random = Random::new(1);
    let mut bytes = |count, kinds| (0..count).map(|_| random.range(0..kinds) as u8).collect();
    let (tiles, noise): (Vec<u8>, Vec<u8>) = (bytes(5_000_000, 8), bytes(50_000_000, 256));
    let entity = |target| Entity {
        position: Vec2::new(random.fraction(), random.fraction()),
        target,
        health: 100,
    };
    let entities = (0..250_000).map(entity).collect();
    Ok(vec![measure("tiles", tiles)?, measure("entities", entities)?, measure("noise", noise)?])
}

fn measure<T>(case: &str, cells: Vec<T>) -> Result<Row, Failure>
where
    T: Clone + Serialize + DeserializeOwned + 'static,
{
    let folder = tempfile::tempdir()?;
    let saver = Saver { cells, is_saving: false, asked_at: None, times: Times::default() };
    let mut times = Headless::new().save_folder(folder.path()).run(saver)?.0.times;
    let metrics = vec![
        ("file_mb", folder.path().join("bench.save").metadata()?.len() as f64 / 1e6),
        ("frame_ms", percentile(&mut times.in_frame, 50.0)),
        ("written_ms", percentile(&mut times.until_written, 50.0)),
        ("load_ms", percentile(&mut times.loading, 50.0)),
    ];
    Ok(Row { case: case.into(), subject: "tickwell", metrics })
}
