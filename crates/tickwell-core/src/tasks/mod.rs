//! Timers, background jobs, and the signal that says how busy frames are.
//!
//! A [`Schedule`] says when a timer fires, and a [`Job`] describes work that takes many frames. Start
//! either through the [`Context`](crate::Context). [`Timers`] also works alone, with no loop.

mod buckets;
mod budget;
mod cancel;
mod cursor;
mod gap_list;
mod group_index;
pub(crate) mod job;
mod load;
mod schedule;
mod slot;
mod timers;
mod wheel;

pub(crate) use budget::{Candidate, choose};
pub(crate) use cancel::CancelOnDrop;
pub(crate) use cursor::{Cursor, CursorOfVersion1, Node, Shape, StepKind};
pub(crate) use group_index::GroupIndex;
pub use job::{Job, Progress, WorkerError};
pub(crate) use job::{Output, Threads, Work, Worker, run_slice_here, run_to_end};
pub use load::Load;
pub(crate) use load::LoadGauge;
pub(crate) use schedule::Status;
pub use schedule::{Group, Missed, Schedule, ZeroPeriod};
pub use timers::{Firing, TimerId, Timers};
pub(crate) use timers::{PopOptions, SavedTimers};
