//! What a snapshot of the loop costs, and what scripts add to a tick.

use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{ManualClock, Message};

use crate::allocations::tally;
use crate::figures::{Row, percentile};

const TURNS: usize = 15;
const REPEATS: u32 = 200;

/// A script that counts its rounds.
#[derive(Serialize, Deserialize)]
struct Patrol {
    wait_ms: u32,
}

impl Message for Patrol {
    const NAME: &'static str = "patrol";
}

#[derive(Clone, Copy, PartialEq)]
enum Work {
    Frames,
    Snapshots,
    Restores,
    Guesses,
}

/// Its own state is one number, so that what is measured is the loop's part.
#[derive(Clone)]
struct Town {
    work: Work,
    timers: u32,
    scripts: u32,
    wait_ms: u32,
    rounds: u64,
}

impl Game for Town {
    const STATE: State<Self> =
        State::part(&|town: &mut Self| &mut town.rounds).history(Duration::ZERO);

    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        if self.work == Work::Guesses {
            cx.set_run_ahead(1);
        }
        for index in 0..self.timers {
            let period = Duration::from_millis((1000 + index).into());
            cx.every(period, |town, _| town.rounds += 1)?;
        }
        for index in 0..self.scripts {
            cx.start_script(&Patrol { wait_ms: self.wait_ms + index % 1000 });
        }
        Ok(())
    }

    fn before_tick(&mut self, _: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
        if matches!(self.work, Work::Snapshots | Work::Restores) {
            cx.snapshot("now");
        }
        if self.work == Work::Restores {
            cx.restore("now");
        }
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        tick.run_scripts(|Patrol { wait_ms }, script| {
            script.forever(|script| {
                script.wait(Duration::from_millis(wait_ms.into()));
                script.once(|_| self.rounds += 1);
            });
        });
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let town = |work, timers, scripts, wait_ms| Town { work, timers, scripts, wait_ms, rounds: 0 };
    let cases = [
        ("no_scripts", town(Work::Frames, 0, 0, 0)),
        ("100000_sleeping", town(Work::Frames, 0, 100_000, 3_600_000)),
        ("100000_waking", town(Work::Frames, 0, 100_000, 1000)),
        ("snapshot", town(Work::Snapshots, 100, 100, 1000)),
        ("snapshot_restore", town(Work::Restores, 100, 100, 1000)),
        ("guess", town(Work::Guesses, 100, 100, 1000)),
    ];
    cases.into_iter().map(measure).collect()
}

/// Times whole frames of one tick each, on a manual clock.
fn measure((case, town): (&str, Town)) -> Result<Row, Failure> {
    let clock = ManualClock::new();
    let mut game = Loop::start(town, clock.clone(), Settings::new())?;
    let mut turn = || {
        let began = Instant::now();
        for _ in 0..REPEATS {
            if let Wake::At(deadline) = game.next_frame() {
                clock.set(deadline);
            }
            game.frame(|_, _| {});
        }
        began.elapsed().as_secs_f64() * 1e6 / f64::from(REPEATS)
    };
    (0..TURNS).for_each(|_| _ = turn());
    let before = tally().allocations;
    let mut costs = [(); TURNS].map(|()| turn());
    let allocations = (tally().allocations - before) as f64 / (TURNS as f64 * f64::from(REPEATS));
    game.finish().failure.map_or(Ok(()), Err)?;
    let metrics =
        vec![("us_per_tick", percentile(&mut costs, 50.0)), ("allocations_per_tick", allocations)];
    Ok(Row { case: case.into(), subject: "tickwell", metrics })
}
