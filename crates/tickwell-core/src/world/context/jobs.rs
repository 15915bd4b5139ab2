//! The jobs that a game has started, as the game knows them, and how their results come back.
//!
//! The loop decides when slices run, and takes a worker's function out of here to start it.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use super::FrameContext;
use crate::replay::Returned;
use crate::stats::Meter;
use crate::tasks::{
    CancelOnDrop, Group, Job, Output, Progress, Status, Work, WorkerError, run_to_end,
};

/// Counts up from 1, in the order in which jobs are started. Recordings hold these numbers.
pub(crate) type JobId = u64;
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

    /// Runs one slice of a spare-time job.
    pub fn run_slice(&mut self, game: &mut G) {
        let Stage::SpareTime(slice) = &mut self.stage else { return };
        match slice(game) {
            Progress::More(share) => self.share = Progress::clamp_share(share),
            Progress::Done(delivery) => self.complete(delivery),
        }
    }

    fn complete(&mut self, delivery: Delivery<G>) {
        self.share = 1.0;
        self.stage = Stage::Done(delivery);
    }
}

pub(crate) struct Jobs<G> {
    pub entries: BTreeMap<JobId, Entry<G>>,
    last_id: JobId,
}

impl<G> Default for Jobs<G> {
    fn default() -> Self {
        Self { entries: BTreeMap::new(), last_id: 0 }
    }
}

impl<G> Jobs<G> {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub(super) fn add(&mut self, job: Job, stage: Stage<G>) -> JobId {
        self.last_id += 1;
        self.entries.insert(self.last_id, Entry { job, is_paused: false, stage, share: 0.0 });
        self.last_id
    }

    /// Whether a job's next slice is lent the game, so that a replay must run it too.
    pub fn borrows_game(&self, id: JobId) -> bool {
        self.entries.get(&id).is_some_and(Entry::borrows_game)
    }

    pub fn progress(&self, id: JobId) -> Option<f32> {
        self.entries.get(&id).map(|entry| entry.share)
    }

    /// Returns false if the job has ended.
    pub(super) fn set_status(&mut self, id: JobId, status: Status) -> bool {
        if status == Status::Ended {
            return self.entries.remove(&id).is_some();
        }
        self.entries.get_mut(&id).map(|entry| entry.is_paused = status == Status::Paused).is_some()
    }

    pub(super) fn set_group_status(&mut self, group: Group, status: Status) {
        self.entries.retain(|_, entry| {
            let is_member = entry.job.group == Some(group);
            if is_member {
                entry.is_paused = status == Status::Paused;
            }
            !is_member || status != Status::Ended
        });
    }

    /// Whether a frame is needed to deliver a result.
    pub fn have_results(&self, game_runs: bool) -> bool {
        self.entries.values().any(|entry| entry.is_done() && !entry.is_held(game_runs))
    }

    pub fn admit_progress(&mut self, id: JobId, share: f32) {
        self.entries.entry(id).and_modify(|entry| entry.share = Progress::clamp_share(share));
    }

    /// Notes that a worker has ended. `join` gives its result, if that was not recorded.
    pub fn admit_result(
        &mut self,
        id: JobId,
        returned: &Returned,
        join: &mut dyn FnMut(JobId) -> WorkerResult,
    ) {
        let Some(mut entry) = self.entries.remove(&id) else { return };
        if let Stage::Worker { work, finish, _cancel, .. } = entry.stage {
            entry.share = 1.0;
            entry.stage = Stage::Done(finish(match returned {
                Returned::Recomputed => work.map_or_else(|| join(id), |work| Ok(run_to_end(work))),
                Returned::Recorded(bytes) => Ok(Box::new(Encoded::Some(bytes.clone()))),
                Returned::Failed(error) => Err(error.clone()),
            }));
        }
        self.entries.insert(id, entry);
    }

    /// Takes the oldest result that is ready for the game.
    fn take_result(&mut self, game_runs: bool) -> Option<(&'static str, Delivery<G>)> {
        let is_ready = |entry: &Entry<G>| entry.is_done() && !entry.is_held(game_runs);
        let id = *self.entries.iter().find(|(_, entry)| is_ready(entry))?.0;
        match self.entries.remove(&id)? {
            Entry { stage: Stage::Done(delivery), job, .. } => Some((job.name, delivery)),
            _ => None,
        }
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
        && let Some((name, delivery)) =
            frame.cx.scheduler.jobs.take_result(frame.cx.state.clock.is_running())
    {
        let account = meter.report.accounts.open(name);
        meter.announce(account);
        delivery(game, frame);
        meter.charge(account);
    }
}
