//! What each task has cost lately, from the differences of the run's totals.

use std::cmp::Reverse;
use std::time::Duration;

use tickwell_core::Report;

/// How many snapshots of the totals are kept. Four are taken a second, so they span about a second.
const SNAPSHOTS: usize = 4;
/// How many tasks a table has room for, and how many of those places go by cost alone.
const ROWS: usize = 6;
const COSTLIEST: usize = 3;

/// One kind of work over the last second or so, or the last four frames if those took longer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TaskFigures {
    /// The task's name. The loop's own are `tick`, `frame` and `draw`.
    pub name: &'static str,
    /// Its mean cost for each frame, counting the frames in which it did not run.
    pub cost: Duration,
    /// How often it was left out in that time, because the frame had no room for it.
    pub skips: u64,
    /// The same for the whole run.
    pub total_skips: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Totals {
    cost: Duration,
    skips: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct TaskHistory {
    /// In the order of the report's accounts, which only ever grow at the end.
    totals: Vec<[Totals; SNAPSHOTS]>,
    frames: [u64; SNAPSHOTS],
    oldest: usize,
    tasks: Vec<TaskFigures>,
}

impl TaskHistory {
    pub fn tasks(&self) -> &[TaskFigures] {
        &self.tasks
    }

    /// The tasks to show in a table: the costliest, and those that are being shed, which cost little
    /// but are still worth seeing.
    pub fn notable(&self) -> impl Iterator<Item = &TaskFigures> {
        let shed = self.tasks.iter().skip(COSTLIEST).filter(|task| task.skips > 0).count();
        let mut spare = (ROWS - COSTLIEST).saturating_sub(shed);
        let chosen = self.tasks.iter().enumerate().filter(move |(rank, task)| {
            *rank < COSTLIEST
                || task.skips > 0
                || spare.checked_sub(1).map(|left| spare = left).is_some()
        });
        chosen.map(|(_, task)| task).take(ROWS)
    }

    /// Works out the figures since the oldest snapshot.
    pub fn read(&mut self, report: &Report) {
        self.totals.resize(report.accounts().len(), Default::default());
        let frames = frames_charged(report).saturating_sub(self.frames[self.oldest]).max(1);
        self.tasks.clear();
        self.tasks.extend(report.accounts().iter().zip(&self.totals).map(
            |(account, snapshots)| {
                let then = snapshots[self.oldest];
                TaskFigures {
                    name: account.name,
                    cost: account.cost.total().saturating_sub(then.cost)
                        / u32::try_from(frames).unwrap_or(u32::MAX),
                    skips: account.skips.saturating_sub(then.skips),
                    total_skips: account.skips,
                }
            },
        ));
        self.tasks.sort_unstable_by_key(|task| (Reverse(task.cost), task.name));
    }

    /// Replaces the oldest snapshot with the current totals.
    pub fn take_snapshot(&mut self, report: &Report) {
        for (account, snapshots) in report.accounts().iter().zip(&mut self.totals) {
            snapshots[self.oldest] = Totals { cost: account.cost.total(), skips: account.skips };
        }
        self.frames[self.oldest] = frames_charged(report);
        self.oldest = (self.oldest + 1) % SNAPSHOTS;
    }
}

/// How many frames the accounts cover. They already include the frame that is being drawn, which
/// `report.frames` does not count yet.
fn frames_charged(report: &Report) -> u64 {
    let hook = report.accounts().iter().find(|account| account.name == "frame");
    hook.map_or(0, |hook| hook.cost.count()).max(report.frames)
}
