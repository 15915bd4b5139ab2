//! What passes the door, as plain data: one header, then a record for each frame.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

use serde::{Deserialize, Serialize};

use super::rules::Rules;
use crate::input::{Delivery, Event};
use crate::message::Envelope;
use crate::tasks::{Load, WorkerError};
use crate::time::{Rate, Speed};

/// The settings that shape what a game sees. The others only decide when frames come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Header {
    pub seed: u64,
    pub tick_rate: Rate,
    pub delivery: Delivery,
    pub rules: Rules,
}

/// What a checksum is of. A game gets the first of these that it has. Recordings hold the numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Scheme {
    /// It is the game's own, as in every recording before version 3.
    #[default]
    Own = 1,
    /// It is of the game's declared state.
    State = 2,
    /// It is of the game's random numbers.
    Random = 3,
}

/// What is recorded of the game after a tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TickSum {
    pub scheme: Scheme,
    pub sum: u32,
    /// With [`Scheme::State`], a few bits for each field.
    pub digest: u64,
}

impl TickSum {
    pub fn new(scheme: Scheme, checksum: u64, digest: u64) -> Self {
        Self { scheme, sum: (checksum ^ checksum >> 32) as u32, digest }
    }
}

/// The checksums that the loop works out at the end of a run. This is stored data.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Derived {
    pub state: Option<u64>,
    pub random: Option<u64>,
}

/// What a recording says of itself. Its texts come from the file: escape them before you show them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct About {
    /// The game's [name](crate::Game::name).
    pub game: String,
    /// The game's [version](crate::Game::version).
    pub version: Option<String>,
    /// The version of Tickwell that it ran on.
    pub tickwell: String,
    /// The seed of its random numbers.
    pub seed: u64,
    /// The tick rate that it started with.
    pub tick_rate: Rate,
    /// Which tick each event went to.
    pub delivery: Delivery,
}

impl About {
    /// Refuses a recording of any game but the one that is `running`.
    pub(crate) fn check_game(&self, running: &str) -> Result<(), super::ReplayError> {
        let other = || super::ReplayError::OtherGame {
            recorded: self.game.clone(),
            running: running.into(),
        };
        if self.game == running { Ok(()) } else { Err(other()) }
    }

    pub(crate) fn new(game: &str, version: Option<&str>, header: Header) -> Self {
        let Header { seed, tick_rate, delivery, .. } = header;
        Self {
            game: game.into(),
            version: version.map(Into::into),
            tickwell: env!("CARGO_PKG_VERSION").into(),
            seed,
            tick_rate,
            delivery,
        }
    }
}

/// How a recording ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Ending {
    /// The run came to its end.
    #[default]
    Finished,
    /// The loop was dropped without being finished, as in a panic. No frame is missing.
    Abandoned,
    /// The file just stops: the process was killed, the disk was full, or the copy is incomplete.
    CutShort,
    /// It holds a part of a run on purpose, as does one that a player has kept with a key.
    Excerpt,
}

/// The last thing in a recording.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum End {
    Finished {
        ticks: u64,
        checksum: Option<u64>,
        /// This follows the rest, from version 3 on.
        #[serde(skip)]
        derived: Derived,
    },
    Abandoned,
    Excerpt,
}

impl End {
    /// Whether a replay that has ended like this differs from the `recorded` run. As after each tick,
    /// only the first checksum that the recorded game had is compared.
    pub fn differs_from(self, recorded: Self) -> bool {
        let parts = |end| match end {
            Self::Finished { ticks, checksum, derived } => {
                Some((ticks, [checksum, derived.state, derived.random]))
            }
            Self::Abandoned | Self::Excerpt => None,
        };
        parts(self).zip(parts(recorded)).is_some_and(|((ticks, sums), (its_ticks, its_sums))| {
            let first = sums.into_iter().zip(its_sums).find(|(_, its)| its.is_some());
            ticks != its_ticks || first.is_some_and(|(sum, its)| sum.is_some() && sum != its)
        })
    }
}

/// An order to the loop from outside the game: from a host, a debugger or another thread.
///
/// It takes effect at the moment at which it was given, and is recorded like input. In a replay it
/// steers the replay instead, and a step also pauses that.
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
    /// Runs on to the tick with this number as fast as it can, and pauses after it.
    RunToTick(u64),
    /// Ends a replay where it stands, and gives the game to the player.
    TakeOver,
    /// Takes a replay to just after this tick, and pauses there. The ticks on the way have no
    /// [effects](crate::Context::emit). To go back, the game must declare its
    /// [`State`](crate::State).
    SeekTick(u64),
    /// The same, to the end of a frame of the recording, as a [timeline](crate::Timeline) counts them.
    SeekFrame(u64),
    /// Plays a replay from after the first of these ticks to the second, again and again. An empty
    /// stretch ends the repeating.
    RepeatTicks(u64, u64),
}

impl Command {
    /// Whether it means nothing to a live game, and so is never recorded.
    pub(crate) fn is_only_for_replays(self) -> bool {
        matches!(self, Self::SeekTick(_) | Self::SeekFrame(_) | Self::RepeatTicks(..))
    }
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
    /// The player has taken over a recording that had older rules.
    Rules(Rules),
    /// The overlay's keys have changed their own speed.
    OverlaySpeed(Speed),
    /// The picture shows guesses from now on, or no longer. Releases then wait for the next tick.
    LateReleases(bool),
    /// Game time is locked to the frames at this ratio, or no longer.
    LockRatio(Option<f64>),
    /// The whole state of the run before this frame. It is the first arrival of a recording that
    /// begins in the middle of a run.
    Keyframe(Vec<u8>),
    /// The history gives up its states from before this tick of the loop's, or else all of them.
    ForgetHistory(Option<u64>),
    /// The oldest of the saves that were being written is done, or has failed for this reason.
    Saved(Result<(), String>),
    /// The run begins at this save.
    Loaded(Vec<u8>),
    /// The frames that follow are the confirmed ticks of an online match, or no longer.
    Match(bool),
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
    pub cuts: Cuts,
    /// The optional tasks that were left out, by their places in the order of running.
    pub skipped: Vec<u32>,
    /// The spare-time jobs that ran after the frame, each with its number of slices in a row.
    pub slices: Vec<(u64, u32)>,
    /// The values that the game read with `Context::recorded`.
    pub readings: Vec<u8>,
    /// The saves that the game loaded.
    pub saves: Vec<Rc<[u8]>>,
    /// The game's checksum after each tick, up to the last one for which it gave one.
    pub checksums: Vec<Option<TickSum>>,
}

/// After how much of each kind of work a frame's real time ran out, if it did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Cuts {
    pub ticks: Option<u64>,
    /// Firings of game-time repeats that were due again in the same tick.
    pub repeats: Option<u64>,
    pub real_firings: Option<u64>,
}

impl FrameRecord {
    pub fn add_slice(&mut self, job: u64) {
        match self.slices.last_mut() {
            Some((last, count)) if *last == job && *count < u32::MAX => *count += 1,
            _ => self.slices.push((job, 1)),
        }
    }

    /// Forgets the frame, and keeps the memory.
    #[inline]
    pub fn clear(&mut self) {
        self.arrivals.clear();
        self.clear_closing();
    }

    /// Forgets how the frame went, and keeps what it was given.
    #[inline]
    pub fn clear_closing(&mut self) {
        self.skipped.clear();
        self.slices.clear();
        self.readings.clear();
        self.saves.clear();
        self.checksums.clear();
        self.cuts = Cuts::default();
    }
}
