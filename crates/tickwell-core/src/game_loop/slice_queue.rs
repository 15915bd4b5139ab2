//! Shares spare time evenly among the jobs that want it.

use alloc::collections::{BTreeMap, BTreeSet};
use core::time::Duration;

use crate::stats::Estimate;
use crate::time::{RealInstant, nanos};
use crate::world::JobId;

/// A job that finds no spare time still gets a slice this often.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// The search for a slice that fits ends after this many jobs whose slices do not.
const MOST_TRIED: usize = 64;

/// What spare time a job has had.
#[derive(Default)]
struct Usage {
    cost: Estimate,
    /// The nanoseconds that its slices have taken, counted from the others' when it began.
    served: u64,
    last_slice: Option<RealInstant>,
}

#[derive(Default)]
pub(super) struct SliceQueue {
    usage: BTreeMap<JobId, Usage>,
    /// The jobs that want a slice now, the least served first.
    by_served: BTreeSet<(u64, JobId)>,
    /// The same, the one that has waited longest first.
    by_wait: BTreeSet<(Option<RealInstant>, JobId)>,
    /// `served` of the job that had the last slice. One that joins later is owed nothing before it.
    served: u64,
}

impl SliceQueue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.by_served.is_empty()
    }

    pub fn set_ready(&mut self, id: JobId, is_ready: bool) {
        let usage =
            self.usage.entry(id).or_insert(Usage { served: self.served, ..Usage::default() });
        if is_ready {
            self.by_served.insert((usage.served, id));
            self.by_wait.insert((usage.last_slice, id));
        } else {
            self.by_served.remove(&(usage.served, id));
            self.by_wait.remove(&(usage.last_slice, id));
        }
    }

    pub fn remove(&mut self, id: JobId) {
        self.set_ready(id, false);
        self.usage.remove(&id);
    }

    /// The job that has waited longest, if that has been too long.
    pub fn overdue(&self, now: RealInstant) -> Option<JobId> {
        let is_overdue = |last: RealInstant| (now - last).max(last - now) >= LONGEST_WAIT;
        self.by_wait.first().filter(|(last, _)| last.is_none_or(is_overdue)).map(|&(_, id)| id)
    }

    /// The least served job whose slice fits in `room`.
    pub fn fitting(&self, room: Duration) -> Option<JobId> {
        let fits = |it: &Usage| it.cost.mean_nanos() + it.cost.spread_nanos() < nanos(room) as f32;
        let mut ids = self.by_served.iter().take(MOST_TRIED).map(|&(_, id)| id);
        ids.find(|id| self.usage.get(id).is_some_and(fits))
    }

    /// Notes a slice that ended at `now`. The job is no longer ready, until it is set to be again.
    pub fn note_slice(&mut self, id: JobId, cost: Duration, now: RealInstant) {
        self.set_ready(id, false);
        let Some(usage) = self.usage.get_mut(&id) else { return };
        usage.cost.add_damping_outliers(nanos(cost) as f32);
        // A job that has been held back catches up by no more than a short burst.
        self.served = usage.served.max(self.served.saturating_sub(nanos(LONGEST_WAIT) / 10));
        usage.served = self.served + nanos(cost).max(1);
        usage.last_slice = Some(now);
    }
}
