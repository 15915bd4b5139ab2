//! Going to and fro in a recording, in a test.

use alloc::boxed::Box;

use super::Harness;
use super::replaying::replaying;
use crate::failure::Failure;
use crate::game_loop::Loop;
use crate::replay::{Command, Journal, OnDivergence};
use crate::settings::Settings;
use crate::time::{ManualClock, RealInstant};
use crate::world::Game;

/// A replay that the test steers. [`Command::TakeOver`] lets the test play on from where it stands.
///
/// ```
/// # use tickwell_core::*;
/// # #[derive(Default)] struct Walker { x: f32 }
/// # impl Game for Walker {
/// #     fn tick(&mut self, tick: &mut Tick<Self>) { self.x += tick.input().axis(Key::KeyA, Key::KeyD) }
/// # }
/// # let mut play = Harness::new(Walker::default());
/// # play.press(Key::KeyD);
/// # play.advance_ticks(100);
/// # let (_, recording) = play.finish();
/// let mut replay = Harness::open_replay(Walker::default, &recording)?;
/// let tick = replay.step_until(|walker| walker.x >= 50.0);
/// replay.seek(tick - 1);
/// assert_eq!(replay.game().x, 49.0);
/// # Ok::<(), Failure>(())
/// ```
impl<G: Game> Harness<G> {
    /// Opens a recording, and stops before its first tick. Going back takes a new game, unless the
    /// game has declared its [`State`](crate::State).
    ///
    /// If the game differs from the recorded one, the call that gets there panics.
    pub fn open_replay(
        new_game: impl FnMut() -> G + 'static,
        recording: &[u8],
    ) -> Result<Self, Failure> {
        Self::open(new_game, recording, OnDivergence::Fail)
    }

    /// As [`open_replay`](Self::open_replay), for a game that has changed: checksums are ignored.
    pub fn open_input(
        new_game: impl FnMut() -> G + 'static,
        recording: &[u8],
    ) -> Result<Self, Failure> {
        Self::open(new_game, recording, OnDivergence::Ignore)
    }

    /// How many ticks have run, in a replay as in a live run.
    pub fn ticks(&self) -> u64 {
        self.running.ticks()
    }

    /// Plays one tick of a replay, or returns false if it has none left.
    ///
    /// # Panics
    ///
    /// If this is no replay.
    #[track_caller]
    pub fn step_tick(&mut self) -> bool {
        let before = self.ticks();
        self.steer_replay(Command::StepTicks(1));
        self.ticks() > before
    }

    /// Plays a replay until `condition` holds, and returns that tick. It is asked at once, and then
    /// after each tick.
    ///
    /// # Panics
    ///
    /// If the recording ends first, or this is no replay.
    #[track_caller]
    pub fn step_until(&mut self, mut condition: impl FnMut(&G) -> bool) -> u64 {
        while !condition(self.game()) {
            let ticks = self.ticks();
            assert!(self.step_tick(), "the condition did not hold up to the last tick, {ticks}");
        }
        self.ticks()
    }

    /// Takes a replay to just after a tick, earlier or later.
    ///
    /// # Panics
    ///
    /// If the recording has no such tick, or this is no replay.
    #[track_caller]
    pub fn seek(&mut self, tick: u64) {
        self.steer_replay(Command::SeekTick(tick));
        let nearest = self.ticks();
        assert!(nearest == tick, "the recording has no tick {tick}: the nearest is {nearest}");
    }

    fn open(
        mut new_game: impl FnMut() -> G + 'static,
        recording: &[u8],
        on_divergence: OnDivergence,
    ) -> Result<Self, Failure> {
        let game = new_game();

        let journal = Journal::new();
        let door = replaying(recording)?.seekable().on_divergence(on_divergence);
        let door = door.record(journal.clone());
        let clock = ManualClock::new();
        let running = Loop::start_seeking(
            game,
            clock.clone(),
            Settings::new(),
            door,
            Some(Box::new(new_game)),
        )
        .map_err(|(failure, _)| failure)?;
        let mut this = Self { journal, ..Self::around(running, clock) };
        this.command(Command::SeekTick(0));
        while this.frame_by(RealInstant::MAX).is_some() {}
        this.running.take_failure().map_or(Ok(this), Err)
    }

    #[track_caller]
    fn steer_replay(&mut self, command: Command) {
        assert!(self.running.playback().is_some(), "this is a live run: use `advance_ticks`");
        self.command(command);
        while self.frame_by(RealInstant::MAX).is_some() {}
        self.expect_no_failure();
    }
}
