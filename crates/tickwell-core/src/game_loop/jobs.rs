//! Runs a game's jobs: starts its workers, watches them, and runs slices in spare time.
//!
//! A frame's work here grows with the jobs that have changed, and not with all that there are.

use alloc::boxed::Box;
use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;
use core::time::Duration;

use super::slice_queue::SliceQueue;
use crate::replay::Arrival;
use crate::stats::Meter;
use crate::tasks::{Progress, Threads, Work, Worker, WorkerError, run_slice_here, run_to_end};
use crate::time::RealInstant;
use crate::world::{JobId, Jobs, WorkerResult, describe_result};

/// A worker that has been started. The game learns how it is doing through arrivals only.
enum Started {
    /// No thread was free, so its slices run in spare time. The number is the share that is done.
    Local(Work, f32),
    Threaded(Box<dyn Worker>),
    Finished(WorkerResult),
}

impl Started {
    fn progress(&self) -> Progress<()> {
        match self {
            Self::Local(_, share) => Progress::More(*share),
            Self::Threaded(worker) => worker.progress(),
            Self::Finished(_) => Progress::Done(()),
        }
    }

    /// The result. In a replay it may not be ready yet, and is then waited for.
    fn join(self) -> WorkerResult {
        match self {
            Self::Local(work, _) => run_to_end(work),
            Self::Threaded(worker) => worker.join(),
            Self::Finished(result) => result,
        }
    }
}

/// What bears on all jobs at once.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Mode {
    pub game_runs: bool,
    /// A replay does not start recorded workers.
    pub is_replay: bool,
}

#[derive(Default)]
pub(super) struct JobRunner {
    /// This comes before `threads`, so that workers are cancelled before their threads are joined.
    workers: BTreeMap<JobId, Started>,
    threads: Option<Box<dyn Threads>>,
    to_start: Vec<JobId>,
    /// The workers that may have something to report.
    watched: BTreeSet<JobId>,
    slices: SliceQueue,
    mode: Mode,
    /// Whether a job may have one slice even if there is no spare time. Each frame allows one.
    owes_slice: bool,
}

impl JobRunner {
    pub fn lend_threads(&mut self, threads: Box<dyn Threads>) {
        self.threads = Some(threads);
    }

    /// For a loop whose world has been replaced by one with no jobs under way.
    pub fn forget_all(&mut self) {
        *self = Self { threads: self.threads.take(), ..Self::default() };
    }

    /// After a frame's tasks: cancels, pauses and resumes, as the game's jobs now stand.
    #[inline]
    pub fn update<G>(&mut self, jobs: &mut Jobs<G>, mode: Mode) {
        self.owes_slice = !jobs.is_empty();
        if core::mem::replace(&mut self.mode, mode) != mode {
            jobs.changed.extend(jobs.entries.keys());
        }
        if !jobs.changed.is_empty() {
            jobs.changed.sort_unstable();
            jobs.changed.dedup();
            jobs.changed.iter().for_each(|&id| self.update_one(id, jobs));
            jobs.changed.clear();
        }
    }

    fn update_one<G>(&mut self, id: JobId, jobs: &Jobs<G>) {
        let job = jobs.entries.get(&id);
        if !job.is_some_and(|job| job.is_worker()) {
            self.workers.remove(&id);
            self.watched.remove(&id);
        }
        let Some(job) = job else { return self.slices.remove(id) };
        let is_held = job.is_held(self.mode.game_runs);
        let mut wants_slices = job.borrows_game();
        match self.workers.get_mut(&id) {
            Some(Started::Threaded(worker)) => worker.set_paused(is_held),
            Some(Started::Local(..)) => wants_slices = true,
            None if is_held || (self.mode.is_replay && job.is_recorded_worker()) => {}
            None if job.is_worker() => self.to_start.push(id),
            _ => {}
        }
        self.slices.set_ready(id, wants_slices && !is_held);
    }

    /// After a frame's drawing: starts the new workers.
    #[inline]
    pub fn start_workers<G>(&mut self, jobs: &mut Jobs<G>) {
        for id in self.to_start.drain(..) {
            let Some(work) = jobs.entries.get_mut(&id).and_then(|job| job.take_work()) else {
                continue;
            };
            let started = match &mut self.threads {
                Some(threads) => threads.start(work),
                None => Err(work),
            };
            match &started {
                Ok(_) => _ = self.watched.insert(id),
                Err(_) => self.slices.set_ready(id, true),
            }
            let local = |work| Started::Local(work, 0.0);
            self.workers.insert(id, started.map_or_else(local, Started::Threaded));
        }
    }

    /// Whether a worker has ended, which takes a frame to pass on.
    pub fn has_results(&self) -> bool {
        let mut watched = self.watched.iter().filter_map(|id| self.workers.get(id));
        watched.any(|worker| worker.progress() == Progress::Done(()))
    }

    /// Reports what the workers have done since the last frame, for it to pass the door.
    #[inline]
    pub fn collect<G>(&mut self, jobs: &Jobs<G>, mut emit: impl FnMut(Arrival)) {
        if self.watched.is_empty() {
            return;
        }
        self.watched.retain(|&id| {
            let Some((worker, job)) = self.workers.get_mut(&id).zip(jobs.entries.get(&id)) else {
                return false;
            };
            match worker.progress() {
                Progress::More(share) if Progress::clamp_share(share) == job.share => {}
                Progress::More(share) => emit(Arrival::Progress(id, Progress::clamp_share(share))),
                Progress::Done(()) => {
                    let stand_in = Started::Finished(Err(WorkerError::Unrecordable));
                    let result = core::mem::replace(worker, stand_in).join();
                    emit(Arrival::Returned(id, describe_result(&result, job.is_recorded_worker())));
                    *worker = Started::Finished(result);
                }
            }
            matches!(worker, Started::Threaded(_))
        });
    }

    /// Takes a started worker's result, and waits for it if need be.
    pub fn join(&mut self, id: JobId) -> WorkerResult {
        self.workers.remove(&id).map_or(Err(WorkerError::Unrecordable), Started::join)
    }

    /// Whether any job wants spare time.
    #[inline]
    pub fn wants_slices(&self) -> bool {
        !self.slices.is_empty()
    }

    /// The job to give the next slice to. The first slice after a frame goes to one that is
    /// overdue, whatever it costs.
    pub fn pick(&mut self, now: RealInstant, room: Duration, is_uncapped: bool) -> Option<JobId> {
        let is_owed = core::mem::take(&mut self.owes_slice);
        // Uncapped frames leave no spare time at all, so each is followed by one slice.
        let room = if is_owed && is_uncapped { Duration::MAX } else { room };
        self.slices.overdue(now).filter(|_| is_owed).or_else(|| self.slices.fitting(room))
    }

    pub fn run_slice<G>(&mut self, id: JobId, jobs: &mut Jobs<G>, game: &mut G, meter: &mut Meter) {
        let Some(job) = jobs.entries.get(&id) else { return };
        let account = meter.report.accounts.open(job.job.name);
        meter.announce(account);
        jobs.run_slice(id, game);
        if let Some(worker) = self.workers.get_mut(&id)
            && let Started::Local(work, done) = worker
        {
            self.watched.insert(id);
            match run_slice_here(work) {
                Progress::More(share) => *done = share,
                Progress::Done(result) => *worker = Started::Finished(result),
            }
        }
        let cost = meter.charge(account);
        self.slices.note_slice(id, cost, meter.mark);
        self.update_one(id, jobs);
    }
}
