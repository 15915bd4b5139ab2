//! Work to be done later, and the policy for when. This module holds data; `run` lends it the game.

mod buckets;
mod schedule;
mod timers;
mod wheel;

pub use schedule::{Group, Missed, Schedule, ZeroPeriod};
pub use timers::{Firing, TimerId, Timers};
