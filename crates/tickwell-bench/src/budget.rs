//! A real headless game at 60 Hz that asks for more than its frames hold.
//!
//! Required work takes 40% of the frame. In `overload`, twelve optional tasks of different sizes ask
//! for 120% more. In `spare`, a job with slices of 100 µs does. `run_everything` does all that is
//! asked in every frame. `required_only` does none of it, so it misses only what the machine makes it.

use std::time::{Duration, Instant};

use tickwell::prelude::*;

use crate::figures::{Row, percent};

const PERIOD: Duration = Rate::hz(60).period();
/// In percent of the frame, the most important first.
const OPTIONAL: [u32; 12] = [12, 6, 15, 8, 10, 5, 20, 9, 11, 4, 13, 7];
const LONGEST_WAIT: Duration = Duration::from_millis(100);
const SLICE: Duration = Duration::from_micros(100);
const TURN: Duration = Duration::from_secs(4);
const TURNS: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Case {
    Overload,
    Spare,
}

#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Budgeted,
    RunEverything,
    RequiredOnly,
}

const SUBJECTS: [(&str, Policy); 3] = [
    ("tickwell", Policy::Budgeted),
    ("run_everything", Policy::RunEverything),
    ("required_only", Policy::RequiredOnly),
];

#[derive(Default)]
struct Sums {
    frames: u64,
    missed: u64,
    elapsed: Duration,
    required: Duration,
    optional: Duration,
    longest_wait: u64,
}

struct Busy {
    case: Case,
    policy: Policy,
    sums: Sums,
    frame: u64,
    last_ran: Vec<u64>,
}

/// Keeps the processor busy, and returns the time that was asked for.
fn work(span: Duration) -> Duration {
    let began = Instant::now();
    while began.elapsed() < span {}
    span
}

impl Busy {
    fn optional_work(&mut self, task: usize, span: Duration) {
        self.sums.optional += work(span);
        let waited = self.frame - std::mem::replace(&mut self.last_ran[task], self.frame);
        self.sums.longest_wait = self.sums.longest_wait.max(waited);
    }
}

impl Game for Busy {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        match (self.case, self.policy) {
            (_, Policy::RequiredOnly) => self.last_ran.clear(),
            (Case::Overload, policy) => {
                let budgeted = policy == Policy::Budgeted;
                for (index, share) in OPTIONAL.into_iter().enumerate() {
                    let task = FrameTask::named("optional");
                    let task =
                        if budgeted { task.optional(-(index as i32), LONGEST_WAIT) } else { task };
                    cx.each_frame(task, move |game, _| {
                        game.optional_work(index, PERIOD * share / 100)
                    });
                }
                self.last_ran = vec![0; OPTIONAL.len()];
            }
            (Case::Spare, Policy::Budgeted) => {
                let slice = |game: &mut Self| {
                    game.optional_work(0, SLICE);
                    Progress::More(0.0)
                };
                cx.spare_time("job", slice, |_, _, ()| {});
            }
            (Case::Spare, Policy::RunEverything) => {
                _ = cx.each_frame("job", |game, _| game.optional_work(0, PERIOD * 6 / 5))
            }
        }
        Ok(())
    }

    fn frame(&mut self, frame: &mut FrameContext<Self>) {
        self.frame = frame.number();
        self.sums.required += work(PERIOD * 2 / 5);
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = Vec::new();
    for (name, case) in [("overload", Case::Overload), ("spare", Case::Spare)] {
        eprintln!("Running the {name} case...");
        let mut subjects = SUBJECTS.map(|it| (it, Sums::default()));
        for _ in 0..TURNS {
            for ((_, policy), sums) in &mut subjects {
                *sums = take_turn(case, *policy, std::mem::take(sums))?;
            }
        }
        rows.extend(subjects.map(|((subject, _), sums)| {
            let spare = sums.elapsed.saturating_sub(sums.required);
            let metrics = vec![
                ("missed_percent", percent(sums.missed as usize, sums.frames as usize)),
                ("spare_used_percent", 100.0 * sums.optional.div_duration_f64(spare)),
                (
                    "frame_used_percent",
                    100.0 * (sums.optional + sums.required).div_duration_f64(sums.elapsed),
                ),
                ("longest_wait_frames", sums.longest_wait as f64),
            ];
            Row { case: name.into(), subject, metrics }
        }));
    }
    Ok(rows)
}

fn take_turn(case: Case, policy: Policy, sums: Sums) -> Result<Sums, Failure> {
    let game = Busy { case, policy, sums, frame: 0, last_ran: vec![0] };
    let host = Headless::new().leave_signals();
    let began = Instant::now();
    let (Busy { mut sums, frame, last_ran, .. }, report) =
        host.settings(Settings::new().time_limit(TURN)).run(game)?;
    sums.elapsed += began.elapsed();
    sums.frames += report.frames;
    sums.missed += report.overruns + report.late_wakes;
    // A task that is still waiting at the end counts too.
    sums.longest_wait = last_ran.iter().map(|last| frame - last).fold(sums.longest_wait, u64::max);
    Ok(sums)
}
