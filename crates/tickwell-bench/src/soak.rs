//! Fifty simulated days of stalls, lost focus, hiding and task churn. It fails if time drifts, a
//! press is lost or memory grows.

use std::time::Duration;

use tickwell::host::{Loop, Wake};
use tickwell::prelude::*;
use tickwell::{Clock, ManualClock, Random, RealInstant, TaskId, TickSync};

use crate::allocations::tally;
use crate::figures::Row;

const DAY: Duration = Duration::from_secs(24 * 60 * 60);
const TICKS_A_SECOND: u32 = 60;
/// Queues keep the capacity of their peak, and a longer run has higher peaks.
const HIGH_WATER_BYTES: isize = 32 * 1024;

fn millis(random: &mut Random, most: i32) -> Duration {
    Duration::from_millis(random.range(1..=most) as u64)
}

/// Counts what it is given, and keeps swapping its tasks for others.
#[derive(Default)]
struct Churn {
    presses: u64,
    seconds: u64,
    tasks: [Option<TaskId>; 12],
    tasks_started: u64,
    task_runs: u64,
}

impl Churn {
    fn start_any_task(cx: &mut Context<Self>) -> Result<TaskId, Failure> {
        let period = millis(cx.random(), 5000);
        let mut slices = cx.random().range(1..20);
        let mut slice = move || {
            slices -= 1;
            if slices > 0 { Progress::More(0.5) } else { Progress::Done(()) }
        };
        Ok(match cx.random().range(0..6) {
            0 => cx.after(period * 1000, |it, _| it.task_runs += 1),
            1 => cx.every(period, |it, _| it.task_runs += 1)?,
            2 => cx.schedule_real(Schedule::every(period)?, |it, _, _| it.task_runs += 1),
            3 => {
                let task = FrameTask::named("optional").optional(0, period);
                cx.each_frame(task, |it, _| it.task_runs += 1)
            }
            4 => cx.spare_time("spare", move |_| slice(), |it, _, ()| it.task_runs += 1),
            _ => cx.spawn("worker", slice, |it, _, _| it.task_runs += 1),
        })
    }
}

impl Game for Churn {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        cx.every(Duration::from_secs(1), |it, _| it.seconds += 1)?;
        Ok(())
    }

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.presses += u64::from(tick.input().presses(Key::Space));
        if tick.random().chance(0.05) {
            let slot = tick.random().range(0..self.tasks.len() as i32) as usize;
            match Self::start_any_task(tick) {
                Ok(task) => self.tasks[slot].replace(task).into_iter().for_each(|old| {
                    tick.cancel(old);
                }),
                Err(failure) => tick.fail(failure),
            }
            self.tasks_started += 1;
        }
    }
}

/// A host and a player, who keep their own count of all that they do.
struct Life {
    game: Loop<Churn>,
    clock: ManualClock,
    random: Random,
    taps: u64,
    stalls: u64,
    absences: u64,
    hidden: Duration,
}

impl Life {
    /// Runs the frames that are due in the next `span`, each up to 0.1 ms late.
    fn pass(&mut self, span: Duration) {
        let end = self.clock.now() + span;
        while let Wake::At(deadline) = self.game.next_frame()
            && deadline <= end
        {
            let late = Duration::from_nanos(u64::from(self.random.next_u32() % 100_000));
            self.clock.set(self.clock.now().max(deadline + late));
            self.game.frame(|_, _| {});
            while self.game.run_slice() {}
        }
        self.clock.set(self.clock.now().max(end));
    }

    fn tap(&mut self) {
        self.game.event(Event::press(Key::Space));
        self.clock.advance(Duration::from_micros(500));
        self.game.event(Event::release(Key::Space));
        self.taps += 1;
    }

    fn act_at_random(&mut self) {
        let pause = millis(&mut self.random, 1000);
        let away = millis(&mut self.random, 20_000);
        self.pass(pause);
        self.tap();
        match self.random.range(0..400) {
            0..4 => {
                self.clock.advance(away / 10);
                self.tap();
                self.stalls += 1;
            }
            4 => {
                self.game.event(Event::Focused(false));
                self.pass(away);
                self.game.event(Event::Focused(true));
                self.absences += 1;
            }
            5 => {
                let since = self.clock.now();
                self.game.event(Event::Visible(false));
                self.pass(away);
                self.game.event(Event::Visible(true));
                self.hidden += self.clock.now() - since;
                self.absences += 1;
            }
            _ => {}
        }
    }

    fn play_until(&mut self, end: RealInstant) {
        while self.clock.now() < end {
            self.act_at_random();
        }
        self.pass(Duration::from_secs(1));
    }
}

pub fn run() -> Result<Vec<Row>, Failure> {
    let mut rows = simulate(50 * DAY, TickSync::InPhase)?;
    rows.extend(simulate(50 * DAY, TickSync::Free)?);
    Ok(rows)
}

/// Checks all counts after each tenth of `length`.
fn simulate(length: Duration, sync: TickSync) -> Result<Vec<Row>, Failure> {
    let clock = ManualClock::new();
    let settings = Settings::new().tick_rate(Rate::hz(TICKS_A_SECOND)).tick_sync(sync);
    let settings = settings.frame_rate("59.94".parse::<Rate>()?).unfocused(Inactive::Throttle);
    let mut rows = Vec::with_capacity(10);
    let before = tally().live_bytes;
    let game = Loop::start(Churn::default(), clock.clone(), settings)?;
    let start = clock.now();
    let random = Random::new(50);
    let hidden = Duration::ZERO;
    let mut life = Life { game, clock, random, taps: 0, stalls: 0, absences: 0, hidden };
    life.game.frame(|_, _| {});
    let mut first_heap = None;
    let mut rows_heap = 0;

    for tenth in 1..=10 {
        life.play_until(start + length * tenth / 10);
        let heap = tally().live_bytes - before - rows_heap;
        let churn = life.game.game();
        let report = life.game.report();
        let played = (report.elapsed - life.hidden - report.dropped).as_secs_f64();
        // The tick that is under way accounts for up to one.
        let behind = played * f64::from(TICKS_A_SECOND) - report.ticks as f64;
        // Ticks that are kept in phase may also be most of a tick early or late, but that must not add up.
        let (subject, slack) =
            if sync == TickSync::Free { ("free_ticks", 0.01) } else { ("tickwell", 0.8) };
        let case = format!("day {:.1}", report.elapsed.div_duration_f64(DAY));
        let faults = [
            (!(-slack..1.0 + slack).contains(&behind), "game time drifted"),
            (churn.seconds != report.ticks / u64::from(TICKS_A_SECOND), "a timer drifted"),
            (churn.presses != life.taps, "presses were lost or doubled"),
            (heap > *first_heap.get_or_insert(heap) + HIGH_WATER_BYTES, "memory grew"),
        ];
        let metrics = vec![
            ("ticks", report.ticks as f64),
            ("ticks_behind", behind),
            ("presses", life.taps as f64),
            ("presses_lost", life.taps as f64 - churn.presses as f64),
            ("stalls", life.stalls as f64),
            ("absences", life.absences as f64),
            ("tasks", churn.tasks_started as f64),
            ("heap_bytes", heap as f64),
        ];
        if let Some((_, fault)) = faults.iter().find(|(found, _)| *found) {
            return Err(format!("{fault} by {case}: {metrics:?}").into());
        }
        rows.push(Row { case, subject, metrics });
        rows_heap = tally().live_bytes - before - heap;
    }
    Ok(rows)
}

#[test]
fn three_hours_of_stalls_absences_and_churn_lose_no_time_no_press_and_no_memory() {
    for sync in [TickSync::InPhase, TickSync::Free] {
        let rows = simulate(DAY / 8, sync).unwrap();
        let metric = |name| rows[9].metrics.iter().find(|(it, _)| *it == name).unwrap().1;
        assert!(
            metric("stalls") > 100.0 && metric("absences") > 50.0 && metric("tasks") > 10_000.0
        );
    }
}
