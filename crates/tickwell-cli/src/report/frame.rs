//! One frame with the spare time after it, and what made it late.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::Duration;

use super::trace::{Args, Category, Event};

/// The most spans in a timeline. The last one stands for all that come after it.
const MAX_SPANS: usize = 400;

/// One run of a task, timed from its frame's start.
pub struct Span {
    /// The task's index in the run, or `None` if the span stands for many.
    pub task: Option<usize>,
    pub kind: Category,
    pub time: Range<Duration>,
}

/// What one task did in one frame.
#[derive(Clone, Copy, Default)]
pub struct TaskUsage {
    pub task: usize,
    pub kind: Category,
    pub runs: u64,
    pub total: Duration,
    pub longest: Duration,
}

pub enum Cause {
    Work(TaskUsage),
    /// Many ticks were owed after a long gap.
    CatchingUp(TaskUsage),
    Slice(TaskUsage),
    /// The wait ended this much too late.
    LateWake(Duration),
    /// This much time passed in which the loop was neither working nor waiting on purpose.
    Outside(Duration),
}

pub struct Frame {
    pub start: Duration,
    pub cost: Duration,
    /// The time until the next frame starts. If a rest or the run's end follows, it is only the
    /// cost.
    pub time: Duration,
    pub args: Args,
    pub spans: Vec<Span>,
    usage_by_task: BTreeMap<usize, TaskUsage>,
    last_slice: Option<TaskUsage>,
    busy_until: Duration,
    next_woke_late: bool,
}

impl Frame {
    pub fn new(Event { ts: start, dur: cost, args, .. }: Event) -> Self {
        Self {
            start,
            cost,
            time: cost,
            args,
            spans: Vec::new(),
            usage_by_task: BTreeMap::new(),
            last_slice: None,
            busy_until: cost,
            next_woke_late: false,
        }
    }

    pub fn add(&mut self, task: usize, work: &Event) {
        let start = work.ts.saturating_sub(self.start);
        let kind = work.cat;
        let time = start..start + work.dur;
        self.busy_until = self.busy_until.max(time.end);
        let empty = TaskUsage { task, kind, ..TaskUsage::default() };
        let usage = match kind {
            Category::Slice => self.last_slice.insert(empty),
            _ => self.usage_by_task.entry(task).or_insert(empty),
        };
        usage.runs += 1;
        usage.total = usage.total.saturating_add(work.dur);
        usage.longest = usage.longest.max(work.dur);
        match self.spans.get_mut(MAX_SPANS - 1) {
            Some(last) => {
                last.task = None;
                last.time.end = time.end;
            }
            None => self.spans.push(Span { task: Some(task), kind, time }),
        }
    }

    pub fn followed_by(&mut self, next: &Self) {
        if !next.args.after_rest {
            self.time = next.start.saturating_sub(self.start).max(self.cost);
            self.next_woke_late = next.args.woke_late;
            // If the frame rate was lowered, the longer wait was intended.
            self.args.budget = self.args.budget.max(next.args.budget);
        }
    }

    /// How far it went over its budget. An uncapped frame has none, so all of it counts.
    pub fn excess(&self) -> Duration {
        self.time.saturating_sub(self.args.budget.unwrap_or_default())
    }

    /// A frame's time gets a margin, since waits always end a little off. Work that overran its
    /// budget gets none.
    pub fn is_late(&self) -> bool {
        let is_too_much = self.args.budget.is_some_and(|budget| self.cost > budget);
        self.is_well_over(self.time) || (is_too_much && self.args.overrun.is_some())
    }

    /// Whether `time` is over the budget by more than a quarter, which is also the loop's margin
    /// for a late wake.
    fn is_well_over(&self, time: Duration) -> bool {
        self.args.budget.is_some_and(|budget| time > budget + budget / 4)
    }

    /// Whichever of the work, the slices and the wait filled most of the time beyond the budget.
    pub fn cause(&self) -> Cause {
        let budget = self.args.budget.unwrap_or_default();
        let work = self.cost.saturating_sub(budget);
        let slices = self.busy_until.min(self.time).saturating_sub(self.cost.max(budget));
        let wait = self.time.saturating_sub(self.busy_until.max(budget));
        let costliest = self.usage_by_task.values().copied().max_by_key(|usage| usage.total);
        match (costliest, self.last_slice) {
            (Some(usage), _) if work >= slices.max(wait) => {
                let is_many_ticks =
                    usage.kind == Category::Tick && usage.longest <= usage.total / 2;
                match is_many_ticks && self.is_well_over(self.args.gap) {
                    true => Cause::CatchingUp(usage),
                    false => Cause::Work(usage),
                }
            }
            (_, Some(slice)) if slices >= wait => Cause::Slice(slice),
            _ if self.next_woke_late => Cause::LateWake(wait),
            _ => Cause::Outside(wait),
        }
    }
}
