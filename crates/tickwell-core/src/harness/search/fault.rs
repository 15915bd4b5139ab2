//! What counts as going wrong, and catching it.

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use super::panics::{self, Panic};
use crate::draw::Frame;
use crate::failure::Failure;
use crate::harness::Harness;
use crate::replay::{Door, OnDivergence, Replay, ReplayError};
use crate::settings::Settings;
use crate::time::RealInstant;
use crate::world::{Game, Unrecorded};

/// How a game has gone wrong.
#[derive(Clone, Debug)]
pub(super) enum Cause {
    Panic(Panic),
    Invariant(&'static str),
    Failure(String),
}

/// How far a run has come. It is kept outside the run, which a panic destroys.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Reached {
    /// The last tick that ended well.
    pub tick: u64,
    /// In a replay, the last frame that was begun.
    pub frame: u64,
}

#[derive(Clone, Debug)]
pub(super) struct Fault {
    pub cause: Cause,
    pub reached: Reached,
}

impl Fault {
    /// Whether it is the same bug. The numbers in a message, such as an index, may differ.
    pub fn is_like(&self, other: &Self) -> bool {
        let words = |text: &str| text.chars().filter(|it| it.is_alphabetic()).collect::<String>();
        match (&self.cause, &other.cause) {
            (Cause::Panic(panic), Cause::Panic(its)) => panic.location == its.location,
            (Cause::Invariant(name), Cause::Invariant(its)) => name == its,
            (Cause::Failure(text), Cause::Failure(its)) => words(text) == words(its),
            _ => false,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A message may hold what was typed, or what a recording says.
        match &self.cause {
            Cause::Panic(Panic { message, location }) => {
                write!(f, "the game panicked at {location} with {message:?}")
            }
            Cause::Invariant(name) => write!(f, "the invariant {name:?} broke"),
            Cause::Failure(text) => write!(f, "the game failed with {text:?}"),
        }?;
        write!(f, ", after tick {}", self.reached.tick)
    }
}

impl From<Failure> for Cause {
    fn from(failure: Failure) -> Self {
        Self::Failure(failure.to_string())
    }
}

type Invariant<G> = (&'static str, Box<dyn Fn(&G) -> bool>);
type Drawing<G> = Box<dyn FnMut(&G, &Frame)>;

/// Looks at a game after each frame.
pub(super) struct Judge<G> {
    pub invariants: Vec<Invariant<G>>,
    pub draw: Option<Drawing<G>>,
}

impl<G> Default for Judge<G> {
    fn default() -> Self {
        Self { invariants: Vec::new(), draw: None }
    }
}

impl<G: Game> Judge<G> {
    pub fn look(&mut self, play: &mut Harness<G>) -> Result<(), Cause> {
        if let Some(draw) = &mut self.draw {
            play.running.draw_latest(draw);
        }
        if let Some(failure) = play.running.take_failure() {
            return Err(failure.into());
        }
        let broken = self.invariants.iter().find(|(_, holds)| !holds(play.game()));
        broken.map_or(Ok(()), |(name, _)| Err(Cause::Invariant(name)))
    }

    /// Runs the exit hook of a game that has ended.
    pub fn finish(play: Harness<G>) -> Result<(), Cause> {
        let failure = play.running.has_exited().then(|| play.running.finish().failure).flatten();
        let is_real = |it: &Failure| it.downcast_ref() != Some(&Unrecorded::Missing);
        failure.filter(is_real).map_or(Ok(()), |failure| Err(failure.into()))
    }

    /// Plays a recording, and says what has gone wrong in it. A file that cannot be read is an error.
    pub fn replay(&mut self, game: G, recording: Vec<u8>) -> Result<Option<Fault>, ReplayError> {
        let replay = Replay::from_bytes(recording.clone())?;
        replay.about().check_game(game.name())?;
        replay.summarize()?;
        Ok(self.play(game, Replay::from_bytes(recording)?))
    }

    pub fn play(&mut self, game: G, replay: Replay) -> Option<Fault> {
        catch(|reached| {
            let door = Door::new().replay(replay).on_divergence(OnDivergence::Ignore);
            let mut play = Harness::with_door(door, game, Settings::new())?;
            while !play.has_ended() {
                reached.frame = play.running.frames_replayed() + 1;
                play.frame_by(RealInstant::MAX);
                reached.frame = play.running.frames_replayed();
                reached.tick = play.ticks();
                self.look(&mut play)?;
            }
            Self::finish(play)
        })
    }
}

/// Runs a game, and says what has gone wrong in it.
pub(super) fn catch(run: impl FnOnce(&mut Reached) -> Result<(), Cause>) -> Option<Fault> {
    let mut reached = Reached::default();
    let outcome = panics::catch(|| run(&mut reached));
    let cause = outcome.map_or_else(|panic| Some(Cause::Panic(panic)), Result::err)?;
    Some(Fault { cause, reached })
}
