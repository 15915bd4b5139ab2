//! The game that is searched, with its type forgotten. The rest of the search is then compiled once.

mod drawing;
mod hinted_cells;
mod instance;
mod runs;
mod setup;

use std::any::Any;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tickwell_core::host::{Numbers, Recorder, Tape};
use tickwell_core::{CheckError, Event, SaveError};

pub(crate) use self::drawing::Drawing;
pub(crate) use self::hinted_cells::HintedCells;
pub(crate) use self::setup::Setup;
use crate::cause::Cause;
use crate::picture::Picture;
use crate::pulse::Pulse;
use crate::trail::Origin;
use crate::util::lock;

#[derive(Clone)]
pub(crate) enum Mode {
    /// The loop keeps no history.
    Quick,
    Whole,
    Recorded(SharedTape),
}

/// A recording that another thread can read while the game hangs.
#[derive(Clone, Default)]
pub(crate) struct SharedTape(Arc<Mutex<(Tape, Vec<u8>)>>);

impl SharedTape {
    pub fn to_bytes(&self) -> Vec<u8> {
        let (tape, bytes) = &mut *lock(&self.0);
        tape.take(bytes);
        bytes.clone()
    }
}

impl Recorder for SharedTape {
    fn append(&mut self, record: &[u8]) {
        // A tape that has refused a record is cut short there, and its find is not met again.
        let _ = lock(&self.0).0.append(record);
    }
}

/// How far a replay has come. It is kept outside the loop, which a panic destroys.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Reached {
    /// The last tick that ended well.
    pub tick: u64,
    /// The last frame that was begun.
    pub frame: u64,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Status {
    /// The game's own number, which goes back with a load or a rewind.
    pub tick_number: u64,
    pub is_paused: bool,
    pub wants_text: bool,
}

/// What the author's hints say of a state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Hints {
    pub progress: Option<i64>,
    pub preference: i64,
}

pub(crate) enum After {
    GoesOn,
    Ended,
    NeedsHistory,
}

pub(crate) trait Subject: Send + Sync {
    fn name(&self) -> String;

    fn goals(&self) -> Vec<&'static str>;

    fn has_cells(&self) -> bool;

    fn has_progress(&self) -> bool;

    fn start(
        self: Arc<Self>,
        origin: &Origin,
        mode: &Mode,
        pulse: &Pulse,
    ) -> Result<Box<dyn Running>, Cause>;

    /// Plays a recording's input, and ignores its checksums.
    fn replay(
        self: Arc<Self>,
        recording: &[u8],
        pulse: &Pulse,
        reached: &mut Reached,
    ) -> Result<(), Cause>;

    /// Draws the recording as it is after `tick`, if the author has said how.
    fn picture(&self, recording: &[u8], tick: u64, pulse: &Pulse) -> Option<Picture>;

    fn check_determinism(&self, recording: &[u8]) -> Result<u64, CheckError>;
}

pub(crate) trait Running {
    fn event(&mut self, event: Event);

    fn stall(&mut self, span: Duration);

    /// Runs frames until one has a tick, or until a tick's time has passed.
    fn step(&mut self, pulse: &Pulse) -> Result<After, Cause>;

    fn is_at_goal(&self, goal: usize) -> bool;

    fn status(&self) -> Status;

    fn ticks(&self) -> u64;

    fn ticks_a_second(&self) -> f32;

    fn read_numbers(&mut self, numbers: &mut Numbers);

    fn read_cells(&self, cells: &mut HintedCells);

    fn hints(&self) -> Hints;

    /// A copy of the present moment, and its size if that is asked for.
    fn branch(&mut self, bytes: Option<&mut usize>) -> Option<Box<dyn Any>>;

    fn go_to(&mut self, branch: &dyn Any) -> Result<(), Cause>;

    fn save(&mut self) -> Result<Vec<u8>, SaveError>;

    /// Runs the exit hook, and completes the recording.
    fn finish(self: Box<Self>) -> Result<(), Cause>;
}
