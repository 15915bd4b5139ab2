//! The core's promises, tested through its public API on a clock that never really waits.

mod allocation;
mod budget;
mod display;
mod input;
mod jobs;
mod pacing;
mod rates;
mod replay;
mod rig;
mod simulated;
mod stage;
mod steering;
mod tasks;
mod time;
mod timers;
