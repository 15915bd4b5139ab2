//! Sums up a trace of any length in bounded memory.

use std::collections::HashMap;
use std::io::BufRead;
use std::time::Duration;

use tickwell::{Failure, Histogram};

use super::frame::{Cause, Frame};
use super::percentiles::Percentiles;
use super::plot::Plot;
use super::trace::{Category, Trace};

const MAX_WORST_FRAMES: usize = 10;
/// The most task names that get a row of their own. Further names share one row.
const MAX_TASKS: usize = 500;
const MAX_NAME_CHARS: usize = 200;

#[derive(Default)]
pub struct Task {
    pub name: String,
    pub cost: Histogram,
    pub skips: u64,
    /// How many late frames it caused.
    pub late: u64,
}

#[derive(Default)]
pub struct Run {
    pub game: String,
    pub is_cut_short: bool,
    pub first_start: Option<Duration>,
    pub length: Duration,
    pub times: Percentiles,
    pub costs: Percentiles,
    pub lateness: Percentiles,
    pub press_delays: Percentiles,
    pub ticks: u64,
    pub events: u64,
    pub dropped: Duration,
    pub late: u64,
    /// How many late frames were caused by waiting, and not by work.
    pub late_waits: u64,
    pub tasks: Vec<Task>,
    task_indices: HashMap<String, usize>,
    /// The frames that went furthest over their budget, worst first.
    pub worst: Vec<Frame>,
    pub plot: Plot,
}

impl Run {
    pub fn read(mut trace: Trace<impl BufRead>) -> Result<Self, Failure> {
        let mut run = Self::default();
        let mut current = None::<Frame>;
        while let Some(event) = trace.next()? {
            match event.cat {
                Category::Frame => {
                    let next = Frame::new(event);
                    if let Some(mut frame) = current.take() {
                        frame.followed_by(&next);
                        run.add(frame);
                    }
                    current = Some(next);
                }
                Category::Tick | Category::Hook | Category::Task | Category::Slice => {
                    let task = run.task_index(&event.name);
                    run.tasks[task].cost.record(event.dur);
                    current.iter_mut().for_each(|frame| frame.add(task, &event));
                }
                Category::Skip => {
                    let task = run.task_index(&event.name);
                    run.tasks[task].skips += 1;
                }
                Category::Input => run.events += 1,
                Category::Presented => run.press_delays.record(event.args.delay),
                Category::Other => {}
            }
        }
        run.add(current.ok_or("it ends before its first frame; trace a longer run")?);
        Ok(Self { game: trace.game, is_cut_short: !trace.is_complete, ..run })
    }

    fn task_index(&mut self, name: &str) -> usize {
        let end = name.char_indices().nth(MAX_NAME_CHARS).map_or(name.len(), |(end, _)| end);
        let name = &name[..end];
        if let Some(place) = self.task_indices.get(name) {
            return *place;
        }
        let name = if self.tasks.len() < MAX_TASKS { name } else { "(all others)" };
        *self.task_indices.entry(name.into()).or_insert_with(|| {
            self.tasks.push(Task { name: name.into(), ..Task::default() });
            self.tasks.len() - 1
        })
    }

    fn add(&mut self, frame: Frame) {
        let first_start = *self.first_start.get_or_insert(frame.start);
        self.length = (frame.start + frame.time).saturating_sub(first_start);
        self.times.record(frame.time);
        self.costs.record(frame.cost);
        frame.args.lateness.into_iter().for_each(|it| self.lateness.record(it));
        self.ticks += u64::from(frame.args.ticks);
        self.dropped = self.dropped.saturating_add(frame.args.dropped);
        self.plot.add(&frame);
        if frame.is_late() {
            self.late += 1;
            match frame.cause() {
                Cause::Work(it) | Cause::CatchingUp(it) | Cause::Slice(it) => {
                    self.tasks[it.task].late += 1
                }
                Cause::LateWake(_) | Cause::Outside(_) => self.late_waits += 1,
            }
        }
        if frame.is_late() || frame.args.budget.is_none() {
            let place = self.worst.partition_point(|worse| worse.excess() >= frame.excess());
            self.worst.insert(place, frame);
            self.worst.truncate(MAX_WORST_FRAMES);
        }
    }
}
