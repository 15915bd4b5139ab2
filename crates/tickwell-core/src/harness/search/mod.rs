//! A search for bugs: plays random input until the game goes wrong, and shrinks what it finds.

mod archive;
mod bug;
mod explore;
mod fault;
mod panics;
mod random_player;
mod shrink;
mod take;

use alloc::boxed::Box;
use alloc::vec::Vec;
use core::time::Duration;
use std::path::PathBuf;

use self::bug::Watch;
pub use self::bug::{Bug, Effort};
use self::fault::Judge;
use self::random_player::Controls;
use self::take::Take;
use crate::draw::Draw;
use crate::failure::Failure;
use crate::input::{Binding, Bindings, Vec2};
use crate::settings::Settings;
use crate::world::Game;

type Measure<G> = Box<dyn Fn(&G) -> i64>;

/// Plays a game with seeded random input, stalls and losses of focus, until it panics, fails or breaks
/// an invariant. It then shrinks that run to the fewest events that still do so, and writes it to a file.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Game, Key, Search, Tick};
///
/// #[derive(Default)]
/// struct Walker { x: f32 }
///
/// impl Game for Walker {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         self.x += tick.input().axis(Key::KeyA, Key::KeyD);
///     }
/// }
///
/// let bug = Search::new(Walker::default)
///     .controls([Key::KeyA, Key::KeyD])
///     .invariant("stays on the screen", |walker| walker.x < 160.0)
///     .progress(|walker| walker.x as i32 / 10)
///     .run(Duration::from_secs(60))
///     .unwrap_err();
/// assert_eq!(bug.events(), 1);
/// # std::fs::remove_file(bug.file().unwrap()).unwrap();
/// ```
///
/// The games run as on a [`Harness`](crate::Harness), so they save to memory. Give them no other
/// files of the player's. It needs
/// panics that unwind, and cannot stop a hook that never returns.
///
/// A panic on another thread, as in a Bevy system, is printed on every run, and so many times
/// during shrinking. Its place is found by its message.
#[must_use]
#[doc(alias("fuzz", "explore", "monkey"))]
pub struct Search<G> {
    new_game: Box<dyn FnMut() -> G>,
    settings: Settings,
    seed: u64,
    controls: Controls,
    judge: Judge<G>,
    progress: Option<Measure<G>>,
    folder: Option<PathBuf>,
}

impl<G: Game> Search<G> {
    /// A search among the games that `new_game` makes.
    pub fn new(new_game: impl FnMut() -> G + 'static) -> Self {
        Self {
            new_game: Box::new(new_game),
            settings: Settings::new(),
            seed: 0,
            controls: Controls::default(),
            judge: Judge::default(),
            progress: None,
            folder: None,
        }
    }

    /// Plays with all that these actions are bound to.
    pub fn actions<A: Clone + PartialEq>(self, bindings: &Bindings<A>) -> Self {
        self.controls(bindings.iter().flat_map(|(_, list)| list).copied())
    }

    /// Plays with these keys, buttons or chords too. Whenever the game asks for text, it types as well.
    pub fn controls(mut self, controls: impl IntoIterator<Item: Into<Binding>>) -> Self {
        self.controls.bindings.extend(controls.into_iter().map(Into::into));
        self
    }

    /// Points and clicks anywhere within this size, in the units that the game draws in.
    pub fn pointer(mut self, width: f32, height: f32) -> Self {
        self.controls.pointer_area = Some(Vec2::new(width, height));
        self
    }

    /// Adds something that must hold after every frame.
    pub fn invariant(mut self, name: &'static str, holds: impl Fn(&G) -> bool + 'static) -> Self {
        self.judge.invariants.push((name, Box::new(holds)));
        self
    }

    /// Draws each frame on `target`, so that a panic in drawing is found too. That slows the search.
    pub fn drawing<Target: 'static>(mut self, mut target: Target) -> Self
    where
        G: Draw<Target>,
    {
        self.judge.draw = Some(Box::new(move |game, frame| game.draw(&mut target, frame)));
        self
    }

    /// Says how far a game has come, as by its level or its keys. The search then goes on from the
    /// furthest and the least tried values, and so gets deep into a game.
    ///
    /// That is quick where the game has declared its [`State`](crate::State). Otherwise the way
    /// there is played again each time.
    pub fn progress<N: Into<i64>>(mut self, measure: impl Fn(&G) -> N + 'static) -> Self {
        self.progress = Some(Box::new(move |game| measure(game).into()));
        self
    }

    /// Sets the games' rates and policies. Unless these have a seed, each new game gets its own.
    pub fn settings(self, settings: Settings) -> Self {
        Self { settings, ..self }
    }

    /// The seed of the search. The same one plays the same runs, in the same order. The default is 0.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Where to write a bug's recording. The default is the system's folder for temporary files.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: Some(folder.into()), ..self }
    }

    /// Searches for up to `limit` of real time, and tells standard error how it goes every few seconds.
    /// Shrinking takes what is left of that time, or up to a quarter as much again.
    pub fn run(mut self, limit: Duration) -> Result<Effort, Bug> {
        let mut watch = Watch::start(limit);
        let Some((fault, recording)) = self.explore(&mut watch) else { return Ok(watch.effort()) };
        let effort = watch.effort();
        watch.leave_at_least(limit / 4);
        let shrunk =
            Take::read(&recording).ok().and_then(|take| self.shrink_take(take, &mut watch));
        let (fault, recording, shrinking) = match shrunk {
            Some(shrunk) if shrunk.0.is_like(&fault) => (shrunk.0, shrunk.1, Some(shrunk.2)),
            _ => (fault, recording, None),
        };
        Err(Bug::new(fault, recording, shrinking, effort, self.folder.as_deref()))
    }

    /// Shrinks a recording that goes wrong, such as a player's crash, for up to `limit` of real time.
    /// It is an error if the recording cannot be read, or nothing goes wrong in it.
    pub fn shrink(mut self, recording: &[u8], limit: Duration) -> Result<Bug, Failure> {
        let mut watch = Watch::start(limit);
        let take = Take::read(recording)?;
        take.about().check_game((self.new_game)().name())?;
        let shrunk = self.shrink_take(take, &mut watch);
        let (fault, recording, shrinking) = shrunk.ok_or("nothing goes wrong in the recording")?;
        Ok(Bug::new(fault, recording, Some(shrinking), watch.effort(), self.folder.as_deref()))
    }

    /// Plays a recording's input, and fails if the game panics, fails or breaks an invariant. This is
    /// the test that keeps a bug mended. Checksums are ignored.
    pub fn check(mut self, recording: &[u8]) -> Result<(), Failure> {
        let bytes: Vec<u8> = recording.into();
        match self.judge.replay((self.new_game)(), bytes)? {
            Some(fault) => Err(alloc::format!("{fault}").into()),
            None => Ok(()),
        }
    }
}
