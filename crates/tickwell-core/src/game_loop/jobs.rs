//! Runs a game's jobs: starts its workers, watches them, and shares spare time among slices.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use core::time::Duration;

use crate::replay::Arrival;
use crate::stats::{AccountId, Estimate, Meter};
use crate::tasks::{Progress, Threads, Work, Worker, WorkerError, run_to_end};
use crate::time::{RealInstant, nanos};
use crate::world::{JobId, Jobs, WorkerResult, describe_result};

/// A job that finds no spare time still gets a slice this often.
const LONGEST_WAIT: Duration = Duration::from_millis(100);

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
            Self::Local(work, _) => Ok(run_to_end(work)),
            Self::Threaded(worker) => worker.join(),
            Self::Finished(result) => result,
        }
    }
}

/// What spare time a job has had.
#[derive(Default)]
struct Usage {
    cost: Estimate,
    account: Option<AccountId>,
    /// The nanoseconds that its slices have taken, counted from the others' when it began.
    served: u64,
    last_slice: Option<RealInstant>,
}

#[derive(Default)]
pub(super) struct JobRunner {
    /// This comes before `threads`, so that workers are cancelled before their threads are joined.
    workers: BTreeMap<JobId, Started>,
    threads: Option<Box<dyn Threads>>,
    usage: BTreeMap<JobId, Usage>,
    /// `served` of the job that had the last slice. One that joins later is owed nothing before it.
    served: u64,
    /// Whether a job may have one slice even if there is no spare time. Each frame allows one.
    owes_slice: bool,
}

impl JobRunner {
    pub fn lend_threads(&mut self, threads: Box<dyn Threads>) {
        self.threads = Some(threads);
    }

    /// After a frame: cancels, starts, pauses and resumes workers, as the game's jobs now stand.
    /// A replay does not start recorded ones.
    #[inline]
    pub fn update<G>(&mut self, jobs: &mut Jobs<G>, game_runs: bool, is_replay: bool) {
        self.owes_slice = !jobs.is_empty();
        if jobs.is_empty() && self.usage.is_empty() {
            return;
        }
        self.workers.retain(|id, _| jobs.entries.get(id).is_some_and(|job| job.is_worker()));
        self.usage.retain(|id, _| jobs.entries.contains_key(id));
        for (&id, job) in &mut jobs.entries {
            self.usage.entry(id).or_insert(Usage { served: self.served, ..Usage::default() });
            let is_held = job.is_held(game_runs);
            let may_start = !(is_held || (is_replay && job.is_recorded_worker()));
            if may_start && let Some(work) = job.take_work() {
                let started = self.start(work);
                self.workers.insert(id, started);
            }
            if let Some(Started::Threaded(worker)) = self.workers.get_mut(&id) {
                worker.set_paused(is_held);
            }
        }
    }

    fn start(&mut self, work: Work) -> Started {
        let started = match &mut self.threads {
            Some(threads) => threads.start(work),
            None => Err(work),
        };
        started.map_or_else(|work| Started::Local(work, 0.0), Started::Threaded)
    }

    /// Whether a worker has ended, which takes a frame to pass on.
    pub fn has_results(&self) -> bool {
        self.workers.values().any(|worker| worker.progress() == Progress::Done(()))
    }

    /// Reports what the workers have done since the last frame, for it to pass the door.
    #[inline]
    pub fn collect<G>(&mut self, jobs: &Jobs<G>, mut emit: impl FnMut(Arrival)) {
        for (&id, worker) in &mut self.workers {
            let Some(job) = jobs.entries.get(&id) else { continue };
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
        }
    }

    /// Takes a started worker's result, and waits for it if need be.
    pub fn join(&mut self, id: JobId) -> WorkerResult {
        self.workers.remove(&id).map_or(Err(WorkerError::Unrecordable), Started::join)
    }

    /// Whether any job wants spare time.
    pub fn wants_slices<G>(&self, jobs: &Jobs<G>, game_runs: bool) -> bool {
        self.ready(jobs, game_runs).next().is_some()
    }

    fn ready<G>(&self, jobs: &Jobs<G>, game_runs: bool) -> impl Iterator<Item = JobId> + Clone {
        let is_local = |id| matches!(self.workers.get(id), Some(Started::Local(..)));
        let ready = jobs.entries.iter().filter(move |(id, job)| {
            !job.is_held(game_runs) && (job.borrows_game() || is_local(id))
        });
        ready.map(|(&id, _)| id)
    }

    /// The job to give the next slice to. The first slice after a frame goes to the job that is
    /// longest overdue, if any is. Otherwise it is the least served one whose slice fits in `room`.
    pub fn pick<G>(
        &mut self,
        jobs: &Jobs<G>,
        game_runs: bool,
        now: RealInstant,
        room: Duration,
        is_uncapped: bool,
    ) -> Option<JobId> {
        let is_owed = core::mem::take(&mut self.owes_slice);
        // Uncapped frames leave no spare time at all, so each is followed by one slice.
        let room = if is_owed && is_uncapped { Duration::MAX } else { room };
        let ready = self.ready(jobs, game_runs).filter_map(|id| self.usage.get_key_value(&id));
        let overdue = ready.clone().filter(|(_, usage)| {
            usage.last_slice.is_none_or(|last| (now - last).max(last - now) >= LONGEST_WAIT)
        });
        let fitting = ready.filter(|(_, usage)| {
            usage.cost.mean_nanos() + usage.cost.spread_nanos() < nanos(room) as f32
        });
        let first = is_owed.then(|| overdue.min_by_key(|(_, usage)| usage.last_slice));
        first.flatten().or_else(|| fitting.min_by_key(|(_, it)| it.served)).map(|(&id, _)| id)
    }

    pub fn run_slice<G>(&mut self, id: JobId, jobs: &mut Jobs<G>, game: &mut G, meter: &mut Meter) {
        let Some((job, usage)) = jobs.entries.get_mut(&id).zip(self.usage.get_mut(&id)) else {
            return;
        };
        let name = job.job.name;
        let account = *usage.account.get_or_insert_with(|| meter.report.accounts.open(name));
        meter.announce(account);
        job.run_slice(game);
        if let Some(worker) = self.workers.get_mut(&id)
            && let Started::Local(work, done) = worker
        {
            match work() {
                Progress::More(share) => *done = share,
                Progress::Done(output) => *worker = Started::Finished(Ok(output)),
            }
        }
        let cost = nanos(meter.charge(account));
        usage.cost.add_damping_outliers(cost as f32);
        // A job that has been held back catches up by no more than a short burst.
        self.served = usage.served.max(self.served.saturating_sub(nanos(LONGEST_WAIT) / 10));
        usage.served = self.served + cost.max(1);
        usage.last_slice = Some(meter.mark);
    }
}
