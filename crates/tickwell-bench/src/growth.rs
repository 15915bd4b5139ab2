//! How the scheduler's time grows with the number of tasks. Ten times as many should take about
//! ten times as long.

use std::hint::black_box;
use std::time::{Duration, Instant};

use tickwell::prelude::*;
use tickwell::{Ease, Harness, Message, Script, Timers};

use crate::figures::Row;

const FEW: u32 = 1000;
const MANY: u32 = 10_000;
/// The quickest of this many runs counts.
const RUNS: usize = 7;
const AGES: Duration = Duration::from_secs(3600);

type Start = fn(&mut Context<Tasks>, u32);

/// The name of each case, and how it starts its tasks. It ends when that many have reported.
const CASES: [(&str, Start); 8] = [
    ("one_slice_jobs", |cx, count| {
        for _ in 0..count {
            cx.spare_time("job", |_| Progress::Done(()), |game, _, ()| game.left -= 1);
        }
    }),
    ("workers", |cx, count| {
        for _ in 0..count {
            cx.spawn("job", || Progress::Done(()), |game, _, _| game.left -= 1);
        }
    }),
    ("every_fourth_frame", |cx, count| {
        for _ in 0..count {
            cx.each_frame(FrameTask::named("task").every(4), |game, _| game.left -= 1);
        }
    }),
    ("cancels", |cx, count| {
        let tasks: Vec<_> = (0..count).map(|_| cx.each_frame("task", |_, _| {})).collect();
        tasks.into_iter().rev().for_each(|task| _ = cx.cancel(task));
        finish(cx);
    }),
    ("groups", |cx, count| {
        let groups: Vec<_> = (0..count).map(|_| cx.new_group()).collect();
        for &group in &groups {
            cx.in_group(group, |cx| {
                cx.after(AGES, |_, _| {});
                cx.each_frame("task", |_, _| {});
                cx.spare_time("job", |_| Progress::More(0.0), |_, _, ()| {});
            });
        }
        groups.iter().for_each(|group| cx.pause_group(*group));
        groups.iter().for_each(|group| cx.cancel_group(*group));
        finish(cx);
    }),
    ("one_large_group", |cx, count| {
        let group = cx.new_group();
        cx.in_group(group, |cx| (0..count).for_each(|_| _ = cx.after(AGES, |_, _| {})));
        cx.pause_group(group);
        cx.resume_group(group);
        cx.cancel_group(group);
        finish(cx);
    }),
    ("groups_of_plain_timers", |cx, count| {
        let mut timers: Timers<u32> = Timers::new();
        let groups: Vec<_> = (0..count).map(|_| timers.new_group()).collect();
        groups.iter().for_each(|group| _ = timers.add(Schedule::after(AGES).group(*group), 0));
        groups.iter().for_each(|group| timers.cancel_group(*group));
        black_box(timers);
        finish(cx);
    }),
    ("branches_of_a_script", |cx, count| _ = cx.start_script(&Branches(count))),
];

/// A script with this many branches, each of which goes on to another step in nearly every tick.
#[derive(serde::Serialize, serde::Deserialize)]
struct Branches(u32);

impl Message for Branches {
    const NAME: &'static str = "branches";
}

fn finish(cx: &mut Context<Tasks>) {
    cx.after(Duration::ZERO, |game, _| game.left = 0);
}

struct Tasks {
    start: Start,
    left: u32,
}

impl Game for Tasks {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        (self.start)(cx, self.left);
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        let branch = |script: &mut Script<Self>| {
            script.tween(&mut 0.0_f32, 1.0, Duration::from_millis(20), Ease::Linear);
            script.repeat(2, |script| script.wait(Duration::from_millis(10)));
        };
        tick.run_scripts(|Branches(count), script| {
            script.together(|script| (0..count).for_each(|_| script.repeat(4, branch)));
            script.once(|_| self.left = 0);
        });
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let row = |(case, start): (&str, Start)| {
        let [few, many] = [FEW, MANY].map(|count| quickest_millis(start, count));
        let metrics = vec![("ms_for_1000", few), ("ms_for_10000", many), ("ratio", many / few)];
        Row { case: case.into(), subject: "tickwell", metrics }
    };
    Ok(CASES.map(row).into())
}

fn quickest_millis(start: Start, count: u32) -> f64 {
    let run = |_| {
        let began = Instant::now();
        let mut play = Harness::new(Tasks { start, left: count });
        play.advance_until(AGES, |game| game.left == 0);
        began.elapsed().as_secs_f64() * 1e3
    };
    (0..RUNS).map(run).fold(f64::MAX, f64::min)
}
