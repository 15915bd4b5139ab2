//! Check mode: finds the first tick at which a game stops being deterministic.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use core::fmt;

use super::Harness;
use super::recorded_input::RecordedInput;
use super::replaying::replaying;
use crate::failure::Failure;
use crate::replay::{CheckLog, Diverged, FrameRecord};
use crate::settings::Settings;
use crate::state::Difference;
use crate::time::{Rate, RealInstant};
use crate::world::Game;

const USUAL_RATE: Rate = Rate::hz(60);
/// One slower and one faster, and neither in step with the usual tick rates.
const OTHER_RATES: [Rate; 2] = [Rate::hz(24), Rate::hz(144)];
/// A game that differs by chance may not do so in the next run, so its fields are taken this often.
const RUNS_FOR_FIELDS: usize = 6;

/// Runs fresh games on the input of a recording, and compares their checksums after each tick.
/// Returns the number of ticks in the recording if all agree.
///
/// It replays the recording twice, compares that with what was recorded, and then gives the same
/// input at 60, 24 and 144 frames a second. To the game each run is a replay, so nothing is saved.
/// With a declared [`State`](crate::State), the error also names the field that differs, and both its values.
/// For a script in place of a player, play it on a [`Harness`] and check the recording of that.
///
/// ```
/// use tickwell_core::*;
///
/// #[derive(Default)]
/// struct Spinner(u64);
///
/// impl Game for Spinner {
///     fn frame(&mut self, _: &mut FrameContext<Self>) {
///         self.0 += 1; // This belongs in `tick`.
///     }
///
///     fn checksum(&self) -> Option<u64> {
///         Some(self.0)
///     }
/// }
///
/// let mut play = Harness::new(Spinner::default());
/// play.advance_ticks(100);
/// let (_, recording) = play.finish();
/// let error = check_determinism(Spinner::default, &recording).unwrap_err();
/// assert!(matches!(error, CheckError::OtherFrameRate { tick: 1, .. }));
/// ```
///
/// The runs at other frame rates differ from a replay in these ways:
///
/// - Input keeps its moments in real time, less any stalls, and goes to ticks by its timestamp. A
///   game whose ticks pause it may therefore differ.
/// - No task is left out, and spare-time jobs get all the time between frames.
/// - `Context::recorded` gives its values in the recorded order, so a game that calls it in every
///   frame runs out of them.
pub fn check_determinism<G: Game>(
    mut new_game: impl FnMut() -> G,
    recording: &[u8],
) -> Result<u64, CheckError> {
    let (first, stalls) = replay(new_game(), recording, None).map_err(CheckError::Failed)?;
    let (second, _) = replay(new_game(), recording, None).map_err(CheckError::Failed)?;
    let (first, second) = (first.checksums, second.checksums);
    let shorter = (first.len() != second.len()).then(|| first.len().min(second.len()) as u64 + 1);
    if let Some(tick) = first_difference(&first, &second).or(shorter) {
        let runs = (0..RUNS_FOR_FIELDS).map(|_| replay(new_game(), recording, Some(tick)));
        let field = differing_field(runs.map(|run| run.map(|(log, _)| log)));
        return Err(CheckError::SecondRun { tick, field });
    }
    Harness::replay(new_game(), recording).map_err(|failure| {
        match failure.downcast::<Diverged>() {
            Ok(diverged) => CheckError::Recording { tick: diverged.tick, field: diverged.field },
            Err(failure) => CheckError::Failed(failure),
        }
    })?;
    if first.iter().all(Option::is_none) {
        return Err(if first.is_empty() { CheckError::NoTicks } else { CheckError::NoChecksum });
    }

    let input = RecordedInput::of(recording, &stalls).map_err(CheckError::Failed)?;
    let mut play_at = |rate: Rate| {
        let log = input.play(new_game(), rate, None);
        log.map(|log| log.checksums).map_err(|cause| CheckError::FailedAtFrameRate { rate, cause })
    };
    let usual = play_at(USUAL_RATE)?;
    let mut earliest: Option<(u64, Rate)> = None;
    for rate in OTHER_RATES {
        let found = first_difference(&usual, &play_at(rate)?).map(|tick| (tick, rate));
        earliest = earliest.into_iter().chain(found).min_by_key(|(tick, _)| *tick);
    }
    match earliest {
        Some((tick, rate)) => {
            let runs =
                [USUAL_RATE, rate].into_iter().map(|rate| input.play(new_game(), rate, Some(tick)));
            Err(CheckError::OtherFrameRate { tick, rate, field: differing_field(runs) })
        }
        None => Ok(first.len() as u64),
    }
}

/// Replays without comparing, and also gives the numbers of the frames that dropped time.
fn replay<G: Game>(
    game: G,
    recording: &[u8],
    fields_after: Option<u64>,
) -> Result<(CheckLog, BTreeSet<u64>), Failure> {
    let mut play = Harness::with_door(
        replaying(recording)?.for_check_mode(FrameRecord::default(), fields_after),
        game,
        Settings::new(),
    )?;
    let mut stalls = BTreeSet::new();
    while let Some(frame) = play.frame_by(RealInstant::MAX) {
        if !frame.dropped.is_zero() {
            stalls.insert(play.report().frames);
        }
    }
    let log = play.running.take_check_log();
    // If it failed, so will the replay that is compared with the recording, and that one says why.
    play.running.finish();
    Ok((log, stalls))
}

/// Compares the first run with each later one, until a field differs.
fn differing_field(runs: impl Iterator<Item = Result<CheckLog, Failure>>) -> Option<Difference> {
    let mut states = runs.map_while(|run| run.ok()?.fields);
    let first = states.next()?;
    states.find_map(|state| first.first_difference(&state))
}

/// Only the ticks that both ran count, since the last frame ends elsewhere at each rate.
fn first_difference(one: &[Option<u64>], other: &[Option<u64>]) -> Option<u64> {
    one.iter().zip(other).position(|(one, other)| one != other).map(|index| index as u64 + 1)
}

/// What [`check_determinism`] found, or why it could not look.
///
/// `Display` names the likely causes. So does `Debug`, so that `?` and `unwrap` read well in a test.
#[non_exhaustive]
pub enum CheckError {
    /// Two runs with the very same frames and input differ.
    #[non_exhaustive]
    SecondRun {
        /// The first tick after which they do.
        tick: u64,
        /// The first of the game's [fields](crate::Fields) that differs then.
        field: Option<Difference>,
    },
    /// Two runs agree with each other, but not with the recorded one.
    #[non_exhaustive]
    Recording {
        /// The first tick after which they differ from it.
        tick: u64,
        /// A field of the declared state that differs then.
        field: Option<String>,
    },
    /// The game replays exactly, but goes another way at another frame rate.
    #[non_exhaustive]
    OtherFrameRate {
        /// The first tick after which it differs from the run at 60 frames a second.
        tick: u64,
        /// The frame rate at which it does.
        rate: Rate,
        /// The first of the game's [fields](crate::Fields) that differs then. The first value
        /// is that at 60 frames a second.
        field: Option<Difference>,
    },
    /// The game replays exactly, but fails when its frames come at this rate.
    #[non_exhaustive]
    FailedAtFrameRate {
        /// The frame rate.
        rate: Rate,
        /// The game's error.
        cause: Failure,
    },
    /// The game has neither a declared [`State`](crate::State) nor a checksum, so there is nothing to compare.
    NoChecksum,
    /// No tick ran in the recording.
    NoTicks,
    /// The recording cannot be read, or the game fails in its replay.
    Failed(Failure),
}

impl fmt::Display for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let naming = |field: &Option<Difference>| {
            field.as_ref().map(|field| format!(": {field}")).unwrap_or_default()
        };
        match self {
            Self::SecondRun { tick, field } => write!(
                f,
                "two runs with the same frames and the same input differ, first at tick {tick}{}. \
                 Likely causes:\n\
                 - the order of a HashMap or a HashSet: use a BTreeMap or a Vec\n\
                 - an outside clock or random source: use `cx.now()` and `cx.random()`\n\
                 - a static, an address, or data shared with a thread: use a message or \
                 `cx.recorded`",
                naming(field)
            ),
            Self::Recording { tick, field } => write!(
                f,
                "two runs agree with each other, but differ from the recording, first at tick \
                 {tick}{}. Likely causes:\n\
                 - the game has changed since, or was made with other arguments: record again\n\
                 - it reads a file, the date or the command line: use `cx.recorded`\n\
                 - drawing or `cx.is_replaying()` changes its state\n\
                 - another platform's `sin`, `cos` or `powf`: use the libm crate",
                field.as_ref().map(|field| format!(", in `{field}`")).unwrap_or_default()
            ),
            Self::OtherFrameRate { tick, rate, field } => write!(
                f,
                "the game replays exactly, but at {} frames a second it differs from the run at \
                 {}, first at tick {tick}{}. Likely causes:\n\
                 - `frame`, `claim`, a frame task or a real-time timer changes the simulation: do \
                 that in `tick`, or `post` it a message\n\
                 - a job's result, or a message from a frame, is used as soon as it comes: use it \
                 at a set tick",
                rate.as_hz(),
                USUAL_RATE.as_hz(),
                naming(field)
            ),
            Self::FailedAtFrameRate { rate, cause } => write!(
                f,
                "the game replays exactly, but fails at {} frames a second: {cause}",
                rate.as_hz()
            ),
            Self::NoChecksum => f.write_str(
                "the game gives no checksum, so its runs cannot be compared: declare its \
                 `Game::STATE`, or implement `Game::checksum`",
            ),
            Self::NoTicks => f.write_str("no tick ran in the recording: record a longer run"),
            Self::Failed(cause) => write!(f, "the recording does not replay: {cause}"),
        }
    }
}

impl fmt::Debug for CheckError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl core::error::Error for CheckError {}
