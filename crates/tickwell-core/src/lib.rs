//! The loop under a game, without the system: exact time, input, tasks and pacing.
//!
//! This crate needs only `alloc`. It never sleeps and reads time only through a [`Clock`]. Most
//! games want the `tickwell` crate, which re-exports all of this and adds a window and the waiting.
//! The `std` feature adds `Search`, which catches panics, watches the time and writes files.
//! The `glam` and `mint` features let those crates' vectors and quaternions be [`Interpolated`].
//!
//! A **tick** is a fixed step of the game. A **frame** is one pass of the loop. A **host** feeds the
//! loop and waits. **Game time** can be paused and scaled, and **real time** cannot.
//!
//! Start at [`Game`] to write a game, and at [`host::Loop`] to write a host.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod angle;
#[cfg(target_has_atomic = "ptr")]
mod audio;
mod draw;
mod ease;
mod failure;
mod game_loop;
mod harness;
mod history;
mod input;
mod interop;
mod message;
mod pace;
mod random;
mod replay;
mod save;
pub mod saved;
mod script;
mod settings;
mod simulation;
mod snapshot;
mod stats;
mod tasks;
mod time;
mod world;

pub use angle::Angle;
#[cfg(target_has_atomic = "ptr")]
pub use audio::{AudioQueue, AudioSync};
pub use draw::{Blend, Draw, Frame, Interpolated};
pub use ease::{Curve, Ease};
pub use failure::Failure;
#[cfg(feature = "std")]
pub use harness::{Bug, Effort, Search};
pub use harness::{CheckError, Harness, check_determinism};
pub use history::History;
pub use input::{
    Actions, Backlog, Binding, Bindings, Button, Capture, Conflict, Control, DeadZone, Delivery,
    Direction, Event, Input, Key, Label, Modifiers, MouseButton, Pad, PadAxis, PadButton, Position,
    Preedit, Scroll, Stick, Timed, Touch, TouchPhase, Vec2, Viewport, WindowId,
};
pub use message::{Message, SendError};
pub use pace::{Calibration, FrameRate, Inactive, Limiter, Precision, RateRange, TickSync};
pub use random::Random;
pub use replay::{
    About, Command, Difference, Diverged, Ending, Fields, Mark, Playback, Replay, ReplayError,
    Seeking, Summary, Timeline, checksum,
};
pub use save::SaveError;
pub use script::Script;
pub use settings::Settings;
pub use simulation::{ClosureTimer, Simulation};
pub use snapshot::Snapshot;
pub use stats::{Account, FrameReport, Histogram, Report};
pub use tasks::{
    Firing, Group, Job, Load, Missed, Progress, Schedule, TimerId, Timers, WorkerError, ZeroPeriod,
};
pub use time::{
    Clock, GameInstant, Instant, InvalidRate, InvalidSpeed, ManualClock, PerSecond, Rate,
    RealInstant, Speed, Stopwatch, WrappingClock,
};
pub use world::{
    Context, Due, Flow, FrameContext, FrameTask, Game, MouseMode, Rumble, SnapshotError, States,
    TaskId, Tick, Unrecorded,
};

/// For writing a host, or putting the loop inside one of your own. Games need none of this.
pub mod host {
    pub use crate::game_loop::{Finished, Loop, Wake};
    pub use crate::message::Envelope;
    pub use crate::pace::{Sleeper, Waiter};
    pub use crate::replay::{
        Door, Journal, OnDivergence, RecordTooLarge, Recorder, RollingJournal, Tape,
    };
    pub use crate::stats::Tracer;
    pub use crate::tasks::{Output, Threads, Work, Worker};
    pub use crate::world::{Phases, Wishes};
}
