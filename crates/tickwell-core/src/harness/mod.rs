//! Tests for games: a loop on a clock that never really waits, and a check of determinism.

mod advancing;
mod check;
mod costs;
mod input;
mod recorded_input;
mod replaying;
mod save_check;
#[cfg(target_has_atomic = "ptr")]
mod sound_card;
mod stepping;

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;
use core::time::Duration;

pub use self::check::{CheckError, check_determinism};
use self::costs::Costs;
pub use self::save_check::check_save;
use crate::draw::{Draw, Frame};
use crate::failure::Failure;
use crate::game_loop::{Loop, Wake};
use crate::input::WindowId;
use crate::replay::{Door, Journal};
use crate::settings::Settings;
use crate::stats::Report;
use crate::time::{ManualClock, RealInstant};
use crate::world::{Game, Wishes};

/// Plays a game in a test: in the real loop, but with no window, no threads and no waiting.
///
/// Input happens at the present moment and takes no time. The game sees it once you advance.
/// Workers run in spare time, and the seed is 0 unless the settings give one, so a test goes the
/// same way every time.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{Game, Harness, Key, Tick};
///
/// #[derive(Default)]
/// struct Walker {
///     x: f32,
/// }
///
/// impl Game for Walker {
///     fn tick(&mut self, tick: &mut Tick<Self>) {
///         self.x += tick.input().axis(Key::ArrowLeft, Key::ArrowRight);
///     }
/// }
///
/// let mut play = Harness::new(Walker::default());
/// play.press(Key::ArrowRight);
/// play.advance(Duration::from_secs(1));
/// assert_eq!(play.game().x, 60.0);
/// ```
///
/// # Panics
///
/// If the game fails, in any hook, the call that ran it panics with the game's error.
pub struct Harness<G> {
    running: Loop<G>,
    clock: ManualClock,
    costs: Costs,
    journal: Journal,
    #[cfg(target_has_atomic = "ptr")]
    sound_card: Option<sound_card::SoundCard>,
    /// The earliest start of the next frame, which only uncapped frames need.
    not_before: RealInstant,
}

impl<G: Game> Harness<G> {
    /// Starts the game with the default settings, and runs its first frame, which has no ticks.
    #[track_caller]
    pub fn new(game: G) -> Self {
        Self::with_settings(game, Settings::new())
    }

    /// As [`new`](Self::new), with a frame rate, a seed or policies of your choice.
    ///
    /// With no frame rate set, frames follow the ticks. Uncapped frames last at least 1 ms.
    #[track_caller]
    pub fn with_settings(game: G, settings: Settings) -> Self {
        Self::with_saves(game, settings, [])
    }

    /// As [`with_settings`](Self::with_settings), in a later run that finds these saves, each with its
    /// name. They may be the [`saves`](Self::saves) of another harness, or the bytes of a player's file.
    #[track_caller]
    pub fn with_saves(
        game: G,
        settings: Settings,
        saves: impl IntoIterator<Item = (String, Vec<u8>)>,
    ) -> Self {
        let mut door = Door::new();
        door.saves.in_memory.extend(saves.into_iter().map(|(name, save)| (name, save.into())));
        let mut this = match Self::recording(game, settings, door) {
            Ok(this) => this,
            Err(failure) => panic!("the game failed to start: {failure}"),
        };
        this.advance_frames(1);
        this
    }

    /// The game.
    pub fn game(&self) -> &G {
        self.running.game()
    }

    /// The game, to arrange a test. No recording holds such a change, and a seek back undoes it.
    pub fn game_mut(&mut self) -> &mut G {
        self.running.alter_game()
    }

    /// What the game has [saved](crate::Context::save), by name. A harness writes no files.
    pub fn saves(&self) -> BTreeMap<String, Vec<u8>> {
        let saves = self.running.saves().in_memory.iter();
        saves.map(|(name, save)| (name.clone(), save.to_vec())).collect()
    }

    /// The timing so far: frames, ticks, dropped time, and each task's runs and skips.
    pub fn report(&self) -> &Report {
        self.running.report()
    }

    /// What the game wants of its host: text entry, the mouse, the whole screen, rumble.
    pub fn wishes(&self) -> &Wishes {
        self.running.wishes()
    }

    /// Whether the game has one of its windows open.
    pub fn is_window_open(&self, window: WindowId) -> bool {
        self.running.is_window_open(window)
    }

    /// Whether the game has ended its loop.
    pub fn has_ended(&self) -> bool {
        self.running.next_frame() == Wake::Never
    }

    /// Draws the latest frame on `target`, such as an off-screen canvas. Nothing else draws.
    #[track_caller]
    pub fn draw<Target: ?Sized>(&mut self, target: &mut Target)
    where
        G: Draw<Target>,
    {
        self.draw_window(WindowId::MAIN, target);
    }

    /// As [`draw`](Self::draw), for one of the game's windows. To give that window input, first pass on
    /// [`Event::FromWindow`](crate::Event::FromWindow).
    #[track_caller]
    pub fn draw_window<Target: ?Sized>(&mut self, window: WindowId, target: &mut Target)
    where
        G: Draw<Target>,
    {
        self.running.draw_latest(|game, frame| game.draw(target, &Frame { window, ..*frame }));
        self.expect_no_failure();
    }

    /// Makes each run of the work with this name take `cost` of real time, from now on.
    ///
    /// The name is that of a task, a timer or a job, or else one of the loop's own
    /// [accounts](crate::Account::name), such as `"tick"`, `"frame"` or `"draw"`. A job
    /// pays for each slice and for its `done`. Work with no cost takes no time, but for a slice,
    /// which takes 100 µs so that spare time runs out.
    pub fn set_cost(&mut self, name: &'static str, cost: Duration) {
        self.costs.set(name, cost);
    }

    /// Runs the exit hook, and gives back the game and a recording of all that it was given.
    #[track_caller]
    pub fn finish(self) -> (G, Vec<u8>) {
        let finished = self.running.finish();
        if let Some(failure) = finished.failure {
            panic!("the game failed as it ended: {failure}");
        }
        (finished.game, self.journal.to_bytes())
    }

    fn recording(game: G, settings: Settings, door: Door) -> Result<Self, Failure> {
        let journal = Journal::new();
        let this = Self::with_door(door.record(journal.clone()), game, settings)?;
        Ok(Self { journal, ..this })
    }

    fn with_door(door: Door, game: G, settings: Settings) -> Result<Self, Failure> {
        let clock = ManualClock::new();
        Ok(Self::around(Loop::start_with(game, clock.clone(), settings, door)?, clock))
    }

    fn around(mut running: Loop<G>, clock: ManualClock) -> Self {
        let costs = Costs::on(clock.clone());
        running.trace(costs.clone());
        Self {
            running,
            clock,
            costs,
            journal: Journal::new(),
            #[cfg(target_has_atomic = "ptr")]
            sound_card: None,
            not_before: RealInstant::ZERO,
        }
    }

    #[track_caller]
    fn expect_no_failure(&self) {
        if let Some(failure) = self.running.failure() {
            panic!("the game failed after {} ticks: {failure}", self.report().ticks);
        }
    }
}
