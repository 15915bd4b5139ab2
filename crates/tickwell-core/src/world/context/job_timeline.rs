//! What becomes of the jobs when the game goes to another moment.

use alloc::borrow::Cow;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

use super::control::Pauses;
use super::task_id::{JobId, Kind, TaskKey};
use super::{Context, TaskId};
use crate::message::{Envelope, Message, Origin};
use crate::tasks::Status;

/// The message that a job's result will never come, so that the game can start it again.
///
/// A thread's work cannot be saved or run backwards. After a load or a rewind, the game gets one of
/// these for each job that was under way at that moment and is not under way now.
///
/// ```
/// # use tickwell_core::*;
/// # struct Miner;
/// # fn start_digging(_: &mut Context<Miner>) {}
/// # fn tick(tick: &mut Tick<Miner>) {
/// while let Some(lost) = tick.receive::<LostJob>() {
///     if lost.name == "dig" {
///         start_digging(tick);
///     }
/// }
/// # }
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LostJob {
    /// The name that the job was started with.
    pub name: String,
}

impl Message for LostJob {
    const NAME: &'static str = "tickwell lost job";
}

/// The jobs that were under way at a moment. This is stored data: its fields keep their order.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct SavedJobs {
    jobs: Vec<(JobId, Cow<'static, str>, Pauses)>,
    last_id: JobId,
}

/// Where a moment comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Provenance {
    ThisRun,
    /// A save, perhaps of another run. Only the start hook's jobs have the same numbers in all runs.
    Save,
}

impl SavedJobs {
    /// Adds a job of the start hook's that the saved game did not have yet, so that it goes on.
    pub fn add(&mut self, id: JobId, name: &'static str) {
        self.jobs.push((id, name.into(), Pauses::default()));
    }

    pub fn is_consistent(&self) -> bool {
        self.last_id < crate::saved::MAX_COUNT && self.jobs.is_sorted_by_key(|(id, ..)| *id)
    }
}

impl<G> Context<G> {
    pub(super) fn save_jobs_into(&self, saved: &mut SavedJobs) {
        let jobs = self.scheduler.jobs.entries.iter().filter(|(_, it)| !it.job.is_outside_state);
        let pauses = |id| self.scheduler.pauses.get(&TaskKey::Job(id)).copied().unwrap_or_default();
        saved.jobs.clear();
        saved.jobs.extend(jobs.map(|(id, it)| (*id, it.job.name.into(), pauses(*id))));
        saved.last_id = self.scheduler.jobs.last_id();
    }

    /// Keeps the jobs that belong to the moment that the game has gone to, and cancels the others.
    pub(super) fn move_jobs_to(&mut self, saved: SavedJobs, from: Provenance) {
        if !self.state.rules.keeps_players_side_across_jumps() {
            while let Some(job) = self.scheduler.jobs.groups.any_member() {
                self.cancel(TaskId(Kind::Job(job)));
            }
            return;
        }
        let jobs = &mut self.scheduler.jobs;
        jobs.count_from(saved.last_id);
        let last_of_start = jobs.last_of_start;
        let mut others: Vec<JobId> = jobs.entries.keys().copied().collect();
        for (id, name, pauses) in saved.jobs {
            let is_known = from == Provenance::ThisRun || id <= last_of_start;
            if is_known
                && self.scheduler.jobs.entries.get(&id).is_some_and(|it| it.job.name == name)
            {
                others.retain(|other| *other != id);
                self.set_job_pauses(id, pauses);
            } else if let Ok(envelope) = Envelope::new(&LostJob { name: name.into() })
                && self.state.messages.len() < Envelope::MAX_WAITING
            {
                let origin = Origin::Game(self.legend.note_type::<LostJob>(LostJob::NAME));
                self.state.messages.push(self.state.steps.last_end(), origin, envelope);
            }
        }
        for id in others {
            if self.scheduler.jobs.entries.get(&id).is_some_and(|it| !it.job.is_outside_state) {
                self.cancel(TaskId(Kind::Job(id)));
            }
        }
    }

    fn set_job_pauses(&mut self, id: JobId, pauses: Pauses) {
        let key = TaskKey::Job(id);
        let is_paused = pauses != Pauses::default();
        self.scheduler
            .jobs
            .set_status(id, if is_paused { Status::Paused } else { Status::Running });
        self.scheduler.pauses.remove(&key);
        self.scheduler.pauses.extend(is_paused.then_some((key, pauses)));
    }
}
