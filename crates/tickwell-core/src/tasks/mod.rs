//! Timers, jobs and the frame budget, as plain data. The `world` module calls the game's code for them.

mod buckets;
mod budget;
mod cancel;
mod cursor;
mod group_index;
mod job;
mod load;
mod schedule;
mod slot;
mod timers;
mod wheel;

pub(crate) use budget::{Candidate, choose};
pub(crate) use cancel::CancelOnDrop;
pub(crate) use cursor::{Cursor, Node, StepKind};
pub(crate) use group_index::GroupIndex;
pub use job::{Job, Output, Progress, Threads, Work, Worker, WorkerError};
pub(crate) use job::{run_slice_here, run_to_end};
pub use load::Load;
pub(crate) use load::LoadGauge;
pub(crate) use schedule::Status;
pub use schedule::{Group, Missed, Schedule, ZeroPeriod};
pub use timers::{Firing, TimerId, Timers};
pub(crate) use timers::{PopOptions, SavedTimers};
