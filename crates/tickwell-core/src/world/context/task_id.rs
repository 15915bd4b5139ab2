//! The handle of a task of any kind.

use crate::tasks::TimerId;

/// Names a timer, a frame task or a job. Once that has ended, the handle matches nothing, for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskId(pub(super) Kind);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    GameTimer(TimerId),
    RealTimer(TimerId),
    FrameTask(FrameTaskId),
    Job(JobId),
}

/// A frame task's identity, and its place in the order of running.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct FrameTaskId {
    pub optional: bool,
    pub order: i32,
    pub serial: u64,
}

/// Counts up from 1, in the order in which jobs are started. Recordings hold these numbers.
pub(crate) type JobId = u64;

impl TaskId {
    pub(super) const GAME_TIMER_KEY: u8 = 0;

    /// A key for a sorted map. Each kind counts its own tasks.
    pub(super) fn key(self) -> (u8, u64) {
        match self.0 {
            Kind::GameTimer(id) => (Self::GAME_TIMER_KEY, id.serial()),
            Kind::RealTimer(id) => (1, id.serial()),
            Kind::FrameTask(id) => (2, id.serial),
            Kind::Job(id) => (3, id),
        }
    }
}
