//! The jobs that a game has started, as the game knows them, and how their results come back.
//!
//! The loop decides when slices run, and takes a worker's function out of here to start it.

use alloc::boxed::Box;
use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::FrameContext;
use super::owner::Owner;
use super::task_id::JobId;
use crate::replay::Returned;
use crate::slab_map::SlabMap;
use crate::stats::Meter;
use crate::tasks::{
    CancelOnDrop, Group, GroupIndex, Job, Output, Progress, Status, Work, WorkerError, run_to_end,
};

pub(crate) type WorkerResult = Result<Output, WorkerError>;

/// Hands a job's result to the game.
pub(super) type Delivery<G> = Box<dyn FnOnce(&mut G, &mut FrameContext<G>)>;
pub(super) type Slice<G> = Box<dyn FnMut(&mut G) -> Progress<Delivery<G>>>;
pub(super) type Finish<G> = Box<dyn FnOnce(WorkerResult) -> Delivery<G>>;
/// The output of a recorded worker, or `None` if it could not be encoded.
pub(super) type Encoded = Option<Vec<u8>>;

pub(super) enum Stage<G> {
    SpareTime(Slice<G>),
    Worker {
        /// `None` once the loop has taken it, to start it.
        work: Option<Work>,
        is_recorded: bool,
        finish: Finish<G>,
        _cancel: CancelOnDrop,
    },
    /// The result waits for a frame.
    Done(Delivery<G>),
}

pub(crate) struct Entry<G> {
    pub job: Job,
    scope: Option<Group>,
    is_paused: bool,
    stage: Stage<G>,
    /// What the game has been told of its progress, from 0 to 1.
    pub share: f32,
}

impl<G> Entry<G> {
    pub fn is_held(&self, game_runs: bool) -> bool {
        self.is_paused || (self.job.pauses_with_game && !game_runs)
    }

    /// Whether it is a spare-time job with slices to come. Those are lent the game.
    pub fn borrows_game(&self) -> bool {
        matches!(self.stage, Stage::SpareTime(_))
    }

    /// Whether it is a worker whose result has not passed the door yet.
    pub fn is_worker(&self) -> bool {
        matches!(self.stage, Stage::Worker { .. })
    }

    pub fn is_recorded_worker(&self) -> bool {
        matches!(self.stage, Stage::Worker { is_recorded: true, .. })
    }

    fn is_done(&self) -> bool {
        matches!(self.stage, Stage::Done(_))
    }

    /// Takes the function of a worker that has not been started.
    pub fn take_work(&mut self) -> Option<Work> {
        let Stage::Worker { work, .. } = &mut self.stage else { return None };
        work.take()
    }
}

pub(crate) struct Jobs<G> {
    pub entries: SlabMap<JobId, Entry<G>>,
    /// The jobs that have been started, paused, resumed or ended since the loop last looked.
    pub changed: Vec<JobId>,
    pub(super) groups: GroupIndex<JobId>,
    /// The jobs whose results wait and that are not paused. The flag is `Job::pauses_with_game`.
    deliverable: BTreeSet<(bool, JobId)>,
    last_id: JobId,
    /// The number of the start hook's last job.
    pub last_of_start: JobId,
}

impl<G> Default for Jobs<G> {
    fn default() -> Self {
        Self {
            entries: SlabMap::default(),
            changed: Vec::new(),
            groups: GroupIndex::default(),
            deliverable: BTreeSet::new(),
            last_id: 0,
            last_of_start: JobId::MAX,
        }
    }
}

impl<G> Jobs<G> {
    /// No jobs. A recording names jobs by their numbers, so a copy must go on counting.
    pub(super) fn numbered_after(&self, last_id: JobId) -> Self {
        Self { last_id, last_of_start: self.last_of_start, ..Self::default() }
    }

    /// Gives no new job a number up to this one, which a loaded handle may hold.
    pub(super) fn count_from(&mut self, last_id: JobId) {
        self.last_id = self.last_id.max(last_id);
    }

    pub fn last_id(&self) -> JobId {
        self.last_id
    }

    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn add(&mut self, job: Job, scope: Option<Group>, stage: Stage<G>) -> JobId {
        self.last_id += 1;
        self.put(self.last_id, Entry { job, scope, is_paused: false, stage, share: 0.0 });
        self.last_id
    }

    /// Whether a job's next slice is lent the game, so that a replay must run it too.
    pub fn borrows_game(&self, id: JobId) -> bool {
        self.entries.get(&id).is_some_and(Entry::borrows_game)
    }

    pub fn progress(&self, id: JobId) -> Option<f32> {
        self.entries.get(&id).map(|entry| entry.share)
    }

    /// Each job's progress.
    pub(super) fn shares(&self) -> impl Iterator<Item = (JobId, f32)> {
        self.entries.iter().map(|(id, entry)| (*id, entry.share))
    }

    /// Returns false if the job has ended.
    pub(super) fn set_status(&mut self, id: JobId, status: Status) -> bool {
        let Some(entry) = self.take(id) else { return false };
        if status != Status::Ended {
            self.put(id, Entry { is_paused: status == Status::Paused, ..entry });
        }
        true
    }

    /// Runs one slice of a spare-time job.
    pub fn run_slice(&mut self, id: JobId, game: &mut G) {
        let Some(Entry { stage: Stage::SpareTime(slice), share, .. }) = self.entries.get_mut(&id)
        else {
            return;
        };
        match slice(game) {
            Progress::More(done) => *share = Progress::clamp_share(done),
            Progress::Done(delivery) => {
                let Some(entry) = self.take(id) else { return };
                self.put(id, Entry { stage: Stage::Done(delivery), share: 1.0, ..entry });
            }
        }
    }

    /// The oldest job whose result is ready for the game.
    pub fn next_result(&self, game_runs: bool) -> Option<JobId> {
        let first = |pauses_with_game| {
            let mut alike =
                self.deliverable.range((pauses_with_game, 0)..=(pauses_with_game, JobId::MAX));
            alike.next().map(|&(_, id)| id)
        };
        first(false).into_iter().chain(first(true).filter(|_| game_runs)).min()
    }

    pub fn admit_progress(&mut self, id: JobId, share: f32) {
        if let Some(entry) = self.entries.get_mut(&id) {
            entry.share = Progress::clamp_share(share);
        }
    }

    /// Notes that a worker has ended. `join` gives its result, if that was not recorded.
    pub fn admit_result(
        &mut self,
        id: JobId,
        returned: &Returned,
        join: &mut dyn FnMut(JobId) -> WorkerResult,
    ) {
        let Some(mut entry) = self.take(id) else { return };
        if let Stage::Worker { work, finish, _cancel, .. } = entry.stage {
            entry.share = 1.0;
            entry.stage = Stage::Done(finish(match returned {
                Returned::Recomputed => work.map_or_else(|| join(id), run_to_end),
                Returned::Recorded(bytes) => Ok(Box::new(Encoded::Some(bytes.clone()))),
                Returned::Failed(error) => Err(error.clone()),
            }));
        }
        self.put(id, entry);
    }

    /// Every change of a job's state is a `take` and a `put`, which keep the indexes right.
    fn take(&mut self, id: JobId) -> Option<Entry<G>> {
        let entry = self.entries.remove(&id)?;
        self.groups.remove(entry.job.group, id);
        self.deliverable.remove(&(entry.job.pauses_with_game, id));
        self.changed.push(id);
        Some(entry)
    }

    fn put(&mut self, id: JobId, entry: Entry<G>) {
        self.groups.insert(entry.job.group, id);
        if entry.is_done() && !entry.is_paused {
            self.deliverable.insert((entry.job.pauses_with_game, id));
        }
        self.changed.push(id);
        self.entries.insert(id, entry);
    }
}

/// What a recording keeps of a worker's result.
pub(crate) fn describe_result(result: &WorkerResult, is_recorded: bool) -> Returned {
    match result {
        Err(error) => Returned::Failed(error.clone()),
        Ok(_) if !is_recorded => Returned::Recomputed,
        Ok(output) => match output.downcast_ref::<Encoded>() {
            Some(Some(bytes)) => Returned::Recorded(bytes.clone()),
            _ => Returned::Failed(WorkerError::Unrecordable),
        },
    }
}

#[inline]
pub(super) fn deliver_results<G>(game: &mut G, frame: &mut FrameContext<G>, meter: &mut Meter) {
    while !frame.cx.scheduler.jobs.is_empty()
        && let Some(id) = frame.cx.scheduler.jobs.next_result(frame.cx.is_running())
        && let Some(Entry { stage: Stage::Done(delivery), job, scope, .. }) =
            frame.cx.scheduler.jobs.take(id)
    {
        let account = meter.report.accounts.open(job.name);
        frame.cx.scheduler.owner = Owner::within(scope);
        meter.announce(account);
        delivery(game, frame);
        frame.cx.scheduler.owner = Owner::default();
        meter.charge(account);
    }
}
