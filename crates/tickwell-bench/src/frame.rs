//! What the loop itself costs in a frame, with all accounting on.

use std::time::Instant;

use tickwell::host::Loop;
use tickwell::prelude::*;

use crate::allocations::tally;
use crate::figures::{Row, percentile};
use crate::hurried::Hurried;

const TURNS: usize = 15;

struct Counters(Vec<u64>);

impl Game for Counters {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        for index in 0..self.0.len() {
            cx.each_frame(&*format!("task {index}").leak(), move |game, _| game.0[index] += 1);
        }
        Ok(())
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    [("empty", 0, 200_000), ("1000_tasks", 1000, 2000)].into_iter().map(measure).collect()
}

fn measure((case, tasks, frames): (&str, usize, u32)) -> Result<Row, Failure> {
    let clock = Hurried::default();
    let mut game = Loop::start(Counters(vec![0; tasks]), clock.clone(), Settings::new())?;
    let mut turn = || {
        let began = Instant::now();
        (0..frames).for_each(|_| clock.run_next_frame(&mut game));
        began.elapsed().as_nanos() as f64 / f64::from(frames)
    };
    turn();
    let before = tally().allocations;
    let mut costs = [(); TURNS].map(|()| turn());
    let allocations = (tally().allocations - before) as f64 / (TURNS as f64 * f64::from(frames));
    let ticks = game.report().ticks as f64 / game.report().frames as f64;
    let metrics = vec![
        ("ns_per_frame", percentile(&mut costs, 50.0)),
        ("allocations_per_frame", allocations),
        ("ticks_per_frame", ticks),
    ];
    Ok(Row { case: case.into(), subject: "tickwell", metrics })
}
