//! The handle of a task of any kind.

use serde::{Deserialize, Serialize};

use crate::tasks::TimerId;
use crate::time::GameInstant;

/// Names a timer, a script, a frame task or a job. Once that has ended, the handle matches nothing.
///
/// In a game that is saved or rewound, keep it in the state that goes back too: the handles that were
/// given out after a snapshot are given out again.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TaskId(pub(super) Kind);

/// What a timer is told about its firing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Due<I = GameInstant> {
    /// The task itself, so that it can cancel or move itself.
    pub task: TaskId,
    /// When it was due, which may be earlier than now.
    pub at: I,
    /// How many firings this stands for: 1, unless missed ones were merged.
    pub count: u64,
}

/// This is stored data: add new kinds at the end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Kind {
    GameTimer(TimerId),
    RealTimer(TimerId),
    FrameTask(FrameTaskId),
    Job(#[serde(serialize_with = "serialize_job")] JobId),
    Script(ScriptId),
}

/// A frame task's identity, and its place in the order of running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct FrameTaskId {
    pub optional: bool,
    pub order: i32,
    pub serial: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct ScriptId {
    /// The place of its key's type, among those that the game has started scripts with.
    pub(super) list: u32,
    pub(super) timer: TimerId,
}

/// Counts up from 1, in the order in which jobs are started. Recordings hold these numbers.
pub(crate) type JobId = u64;

/// A compact format gets no job's number, since recordings hold checksums of that form.
fn serialize_job<S: serde::Serializer>(id: &JobId, to: S) -> Result<S::Ok, S::Error> {
    let id = if to.is_human_readable() { *id } else { 0 };
    to.serialize_u64(id)
}

/// A key for a sorted map. Each kind counts its own tasks. This is stored data too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum TaskKey {
    GameTimer(u64),
    RealTimer(u64),
    FrameTask(u64),
    Job(JobId),
    Script(u32, u64),
}

impl TaskId {
    pub(super) fn key(self) -> TaskKey {
        match self.0 {
            Kind::GameTimer(id) => TaskKey::GameTimer(id.serial()),
            Kind::RealTimer(id) => TaskKey::RealTimer(id.serial()),
            Kind::FrameTask(id) => TaskKey::FrameTask(id.serial),
            Kind::Job(id) => TaskKey::Job(id),
            Kind::Script(id) => TaskKey::Script(id.list, id.timer.serial()),
        }
    }
}
