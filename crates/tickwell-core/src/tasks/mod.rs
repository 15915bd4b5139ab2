//! Work to be done later, and the policy for when. This module holds data; `run` lends it the game.

mod buckets;
mod budget;
mod job;
mod load;
mod schedule;
mod timers;
mod wheel;

pub(crate) use budget::{Bid, choose};
pub use job::{Job, Output, Progress, Threads, Work, Worker, WorkerError};
pub use load::Load;
pub(crate) use load::LoadGauge;
pub use schedule::{Group, Missed, Schedule, ZeroPeriod};
pub use timers::{Firing, TimerId, Timers};
