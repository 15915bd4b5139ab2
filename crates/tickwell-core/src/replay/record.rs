//! What passes the door, as plain data: one header, then a record for each frame.

use alloc::vec::Vec;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use crate::input::{Delivery, Event};
use crate::message::Envelope;
use crate::tasks::{Load, WorkerError};
use crate::time::{Rate, Speed};

/// The settings that shape what a game sees. The others only decide when frames come.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Header {
    pub seed: u64,
    pub tick_rate: Rate,
    pub delivery: Delivery,
}

/// An order to the loop from outside the game: from a host, a debugger or another thread.
///
/// It takes effect at the moment at which it was given, and is recorded like input.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Command {
    /// Ends the loop after one more frame.
    Exit,
    /// Stops game time.
    Pause,
    /// Undoes a pause.
    Resume,
    /// Sets how fast game time runs.
    SetSpeed(Speed),
    /// Runs this many ticks, paused or not.
    StepTicks(u32),
    /// Lets this much game time pass, paused or not.
    Step(Duration),
}

/// One thing that came from outside.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Arrival {
    Input(Event),
    Message(Envelope),
    Command(Command),
    /// The window's policy stopped game time, or let it go again.
    Suspended(bool),
    /// Nanoseconds for game time to gain or lose, to keep up with an outside clock.
    Nudge(i64),
    /// The load signal changed.
    Load(Load),
    /// The worker with this number has done this share.
    Progress(u64, f32),
    /// The worker with this number has ended.
    Returned(u64, Returned),
}

/// What is kept of a worker's result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Returned {
    /// Nothing: a replay waits for its own worker to compute the same.
    Recomputed,
    Recorded(Vec<u8>),
    Failed(WorkerError),
}

/// Everything that one frame depends on, besides the state that the frame before left.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct FrameRecord {
    /// Real time since the last frame, as measured.
    pub gap: Duration,
    /// The same, between the moments that the two frames stand for. Game time follows this.
    pub paced: Duration,
    /// How much of `paced` may become game time.
    pub allowance: Duration,
    /// How long this frame is expected to be on screen.
    pub forecast: Duration,
    /// Whether the loop was idling on demand, and so owes no ticks.
    pub idle: bool,
    /// Each with its time since the moment that the last frame stood for.
    pub arrivals: Vec<(Duration, Arrival)>,
    /// The number of ticks after which real time ran out, if it did.
    pub tick_limit: Option<u64>,
    /// The optional tasks that were left out, by their places in the order of running.
    pub skipped: Vec<u32>,
    /// The spare-time jobs that ran after the frame, each with its number of slices in a row.
    pub slices: Vec<(u64, u32)>,
    /// The game's checksum after each tick, up to the last one for which it gave one.
    pub checksums: Vec<Option<u32>>,
}

impl FrameRecord {
    /// Forgets the frame, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.skipped.clear();
        self.slices.clear();
        self.checksums.clear();
        self.tick_limit = None;
    }
}
