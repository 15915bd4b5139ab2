//! The loop under a game, without the system: exact time, input, tasks and pacing.
//!
//! This crate needs only `alloc`. It never sleeps and reads time only through a [`Clock`]. Most
//! games want the `tickwell` crate, which re-exports all of this and adds a window and the waiting.
//! The `std` feature lets the harness warn on standard error.
//! The `glam` and `mint` features let those crates' vectors and quaternions be [`Interpolated`].
//!
//! A **tick** is a fixed step of the game. A **frame** is one pass of the loop. A **host** feeds the
//! loop and waits. **Game time** can be paused and scaled, and **real time** cannot.
//!
//! Start at [`Game`] to write a game, and at [`host::Loop`] to write a host. The rest is grouped by
//! topic. A topic's names also work at the root, so [`time::Rate`] is `tickwell_core::Rate` too.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;
#[cfg(feature = "std")]
extern crate std;

mod angle;
#[cfg(target_has_atomic = "ptr")]
pub mod audio;
pub mod draw;
mod ease;
mod failure;
mod game_loop;
mod harness;

pub mod input;
mod interop;
mod message;
pub mod pace;
mod random;
pub mod replay;
mod reuse;
mod rollback;

pub mod saved;
mod saves;
mod script;
mod settings;
mod simulation;
mod slab_map;
pub mod state;
pub mod stats;
pub mod tasks;
pub mod time;
mod world;

pub use failure::Failure;

pub use message::{Message, SendError};

pub use script::Script;
pub use settings::Settings;
pub use simulation::{Simulation, Snapshot};

pub use world::{
    Context, Due, Flow, FrameContext, FrameTask, Game, LostJob, MouseMode, Request, Rumble, States,
    TaskId, Tick, Unrecorded,
};

// Each topic's names are at the root too.
#[cfg(target_has_atomic = "ptr")]
#[doc(no_inline)]
pub use self::audio::*;
#[doc(no_inline)]
pub use self::{
    draw::*, input::*, math::*, pace::*, replay::*, state::*, stats::*, tasks::*, testing::*,
    time::*,
};

/// Angles, easing curves and random numbers that give the same results on every platform.
pub mod math {
    pub use crate::angle::Angle;
    pub use crate::ease::{Curve, Ease};
    pub use crate::random::Random;
}

/// Tests that play a game with no window and no waiting.
///
/// A [`Harness`] presses keys and advances time. [`check_determinism`] plays the same input in
/// several ways, and reports the first tick at which the game differs.
pub mod testing {
    pub use crate::harness::{CheckError, Harness, check_determinism, check_save};
}

/// For writing a host, or putting the loop inside one of your own. Games need none of this.
pub mod host {
    pub use crate::game_loop::{Branch, Finished, Loop, Wake};
    pub use crate::message::Envelope;
    pub use crate::pace::waiter::{Sleeper, Waiter};
    pub use crate::replay::edit::{ArrivalKind, Edit};
    pub use crate::replay::{
        Door, Journal, OnDivergence, RecordTooLarge, Recorder, RollingJournal, Tape,
    };
    pub use crate::rollback::Rollback;
    pub use crate::state::encoding::Numbers;
    pub use crate::stats::tracer::Tracer;
    pub use crate::tasks::job::{Output, Threads, Work, Worker};
    pub use crate::world::{Phases, SaveText, TickOutcome, Wishes};
}
