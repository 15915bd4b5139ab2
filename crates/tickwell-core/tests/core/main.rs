//! The core's promises, tested through its public API on a clock that never really waits.

mod allocation;
mod input;
mod pacing;
mod replay;
mod rig;
mod tasks;
mod time;
mod timers;
