//! The loop as a host drives it: give it what arrives, run a frame, ask when to run the next.
//!
//! This is the half in front of the door. It knows the real clock and the threads, and the
//! [`World`] learns of them only through each frame's record.

mod branching;
mod checkpoints;
mod course;
mod debug_keys;
mod devices;
mod drawing;
mod early_text;
mod feeding;
mod for_harness;
mod frame;
mod inbox;
mod jobs;
mod lead;
mod look_ahead;
mod open_frame;
mod phases;
mod planner;
mod player;
mod press_delay;
mod replaying;
mod seeking;
mod slice_queue;
#[cfg(target_has_atomic = "ptr")]
mod sound;
mod source;
mod waiting;

use alloc::boxed::Box;
use alloc::string::String;
use alloc::vec::Vec;
use core::cell::RefCell;

pub use self::branching::Branch;
use self::devices::Devices;
use self::jobs::JobRunner;
use self::lead::Lead;
use self::look_ahead::LookAhead;
use self::open_frame::FrameProgress;
use self::planner::Planner;
pub use self::planner::Wake;
use self::press_delay::PressDelays;
use self::seeking::{Beginning, Seeker};
use self::source::Source;
use crate::draw::DrawRequests;
use crate::failure::Failure;
use crate::replay::{About, Arrival, Door, End, Ending, Playback};
use crate::settings::Settings;
use crate::state::Fields;
use crate::stats::{Meter, Report, Tracer};
use crate::time::{Clock, Rate, RealInstant};
use crate::world::{Game, OnlineRun, RecordedValues, Unrecorded, Wishes, World, mask_save};

const NO_ONLINE_REPLAY: &str =
    "a replay needs no network: leave out the online options, and run the game itself";

/// What a replay asks of its host: it neither grabs the mouse nor shakes a gamepad.
static NO_WISHES: Wishes = Wishes::NONE;

/// What is left when a loop has ended.
#[derive(Debug)]
#[non_exhaustive]
pub struct Finished<G> {
    /// The game, in its last state.
    pub game: G,
    /// The timing of the run.
    pub report: Report,
    /// The game's [checksum](Loop::checksum) before its exit hook.
    pub checksum: Option<u64>,
    /// For a replay that was played to its end, how the recorded run ended.
    pub replayed: Option<Ending>,
    /// Why it failed, if it did.
    pub failure: Option<Failure>,
    /// The [warnings](Loop::take_warnings) that had not been taken.
    pub warnings: Vec<String>,
}

/// A game and all that runs it, but for the waiting. Hosts are built on this, and it also fits
/// inside a loop of your own.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::host::{Loop, Wake};
/// use tickwell_core::{Game, ManualClock, Settings, Tick};
///
/// struct Counter(u32);
///
/// impl Game for Counter {
///     fn tick(&mut self, _: &mut Tick<Self>) {
///         self.0 += 1;
///     }
/// }
///
/// let clock = ManualClock::new();
/// let settings = Settings::new().time_limit(Duration::from_secs(1));
/// let mut game = Loop::start(Counter(0), clock.clone(), settings)?;
/// while let Wake::At(deadline) = game.next_frame() {
///     clock.set(deadline); // A real host waits here, and passes events on.
///     game.frame(|_counter, _frame| { /* draw */ });
/// }
/// assert_eq!(game.finish().game.0, 60);
/// # Ok::<(), tickwell_core::Failure>(())
/// ```
pub struct Loop<G> {
    world: World<G>,
    door: Door,
    source: Source,
    /// There during a replay that can go back.
    seeker: Option<Box<Seeker<G>>>,
    devices: Devices,
    planner: Planner,
    lead: Lead,
    #[cfg(target_has_atomic = "ptr")]
    audio: Option<Box<crate::audio::LevelKeeper>>,
    look_ahead: LookAhead<G>,
    press_delays: PressDelays,
    jobs: JobRunner,
    meter: Meter,
    settings: Settings,
    progress: FrameProgress,
    draw_requests: RefCell<DrawRequests>,
    shows_overlay: bool,
}

impl<G: Game> Loop<G> {
    /// Runs the game's start hook. Time begins with the first frame.
    pub fn start(
        game: G,
        clock: impl Clock + 'static,
        settings: Settings,
    ) -> Result<Self, Failure> {
        Self::start_with(game, clock, settings, Door::new())
    }

    /// As [`start`](Self::start), behind a door that records the run or replays one.
    pub fn start_with(
        game: G,
        clock: impl Clock + 'static,
        settings: Settings,
        door: Door,
    ) -> Result<Self, Failure> {
        Self::start_returning(game, clock, settings, door).map_err(|(failure, _)| failure)
    }

    /// As [`start_with`](Self::start_with), but a failure gives the game back.
    pub fn start_returning(
        game: G,
        clock: impl Clock + 'static,
        settings: Settings,
        door: Door,
    ) -> Result<Self, (Failure, G)> {
        Self::start_seeking(game, clock, settings, door, None)
    }

    /// As [`start_with`](Self::start_with), for a replay that can go back even if the game has
    /// declared no state, by starting a `new_game`.
    pub(crate) fn start_seeking(
        mut game: G,
        clock: impl Clock + 'static,
        settings: Settings,
        mut door: Door,
        new_game: Option<Box<dyn FnMut() -> G>>,
    ) -> Result<Self, (Failure, G)> {
        let (settings, online) = match G::IS_ONLINE.then(|| door.take_recorders()) {
            None => (settings, None),
            Some(None) => return Err((NO_ONLINE_REPLAY.into(), game)),
            Some(Some(door)) => {
                (settings.never_resting(), Some(Box::new(OnlineRun { door, ..Default::default() })))
            }
        };
        let about = About::new(game.name(), game.version(), settings.header());
        let beginning = door.is_seekable().then(|| Beginning::of(&mut game, new_game)).flatten();
        let (header, replay) = match door.begin(about) {
            Ok(begun) => begun,
            Err(error) => return Err((error.into(), game)),
        };
        let values = match replay.is_some() || door.check_log.is_some() {
            true => RecordedValues::replayed(&door.record),
            false => RecordedValues::LIVE,
        };
        let mut world =
            World::new(game, header, &settings, values, core::mem::take(&mut door.saves));
        world.cx.online = online;
        world.cx.crash_journal = door.rolling().cloned();
        door.rolling().into_iter().for_each(|journal| journal.mask_saves_with(mask_save));
        if let Err(failure) = run_hooks(&mut world, &mut door, |world, _| world.start()) {
            return Err((failure, world.game));
        }
        world.store.gaps.is_skipping = door.skips_history;
        let source = Source::new(replay, &door);
        let mut this = Self::with_world(world, door, source, clock, settings);
        if let Some((beginning, timeline)) = beginning.zip(this.source.timeline()) {
            this.seeker = Some(Box::new(Seeker::new(beginning, header, timeline.frames())));
            this.door.hold_writer();
        }
        if let Some(save) = this.door.first_save.take() {
            this.source.push(RealInstant::ZERO, Arrival::Loaded(save));
        }
        this.apply_requests();
        Ok(this)
    }

    fn with_world(
        world: World<G>,
        door: Door,
        source: Source,
        clock: impl Clock + 'static,
        settings: Settings,
    ) -> Self {
        Self {
            world,
            door,
            source,
            seeker: None,
            devices: Devices::default(),
            planner: Planner::default(),
            lead: Lead::default(),
            #[cfg(target_has_atomic = "ptr")]
            audio: None,
            look_ahead: LookAhead::default(),
            press_delays: PressDelays::default(),
            jobs: JobRunner::default(),
            meter: Meter::new(Box::new(clock)),
            shows_overlay: settings.overlay,
            settings,
            progress: FrameProgress::BetweenFrames,
            draw_requests: RefCell::default(),
        }
    }

    /// The game.
    pub fn game(&self) -> &G {
        &self.world.game
    }

    /// The game's own [checksum](Game::checksum), or else that of its declared state.
    pub fn checksum(&mut self) -> Option<u64> {
        self.world.checksum()
    }

    /// The game's declared state, field by field.
    pub fn fields(&mut self) -> Option<Fields> {
        match &self.world.cx.online {
            Some(online) => online.fields.clone(),
            None => self.world.fields(),
        }
    }

    /// Takes what has gone wrong without ending the game, such as a save whose outcome the game did not
    /// ask for. A host should show it.
    pub fn take_warnings(&mut self) -> Vec<String> {
        core::mem::take(&mut self.world.cx.warnings)
    }

    /// Why the game has failed, if it has. It then runs no more frames.
    pub fn failure(&self) -> Option<&Failure> {
        self.world.cx.failure.as_ref()
    }

    /// The time on the loop's clock.
    pub fn now(&self) -> RealInstant {
        self.meter.clock.now()
    }

    /// The game's own [number](crate::Tick::number) for the last tick that has run. Unlike the
    /// report's count of ticks, it goes back with a load or a rewind.
    pub fn tick_number(&self) -> u64 {
        self.world.cx.state.tick_number()
    }

    /// The game's ticks a second.
    pub fn tick_rate(&self) -> Rate {
        self.world.cx.tick_rate()
    }

    /// The timing of the run so far.
    pub fn report(&self) -> &Report {
        &self.meter.report
    }

    /// What the game wants of its host.
    pub fn wishes(&self) -> &Wishes {
        if self.world.cx.is_replaying() { &NO_WISHES } else { &self.world.cx.state.wishes }
    }

    /// Whether the game stands still: it has paused, the window's policy has paused it, or its
    /// replay is paused.
    pub fn is_paused(&self) -> bool {
        self.playback().map_or_else(|| self.world.cx.state.is_paused(), |it| it.paused)
    }

    /// How the replay is being played, or `None` if the game is live.
    pub fn playback(&self) -> Option<Playback> {
        self.source.playback().map(|it| Playback { tick: self.world.cx.state.ticks(), ..it })
    }

    /// Whether timing figures are wanted on top of the game; see [`Settings::overlay`].
    pub fn shows_overlay(&self) -> bool {
        self.shows_overlay
    }

    /// Tells `tracer` of all that the loop does from now on.
    pub fn trace(&mut self, tracer: impl Tracer + 'static) {
        self.meter.tracers.push(Box::new(tracer));
    }

    /// Runs the game's exit hook, cancels its jobs, completes its recording, and ends the loop.
    pub fn finish(mut self) -> Finished<G> {
        if matches!(self.progress, FrameProgress::Open(_)) {
            self.frame(|_, _| {});
        }
        self.look_ahead.end(&mut self.world);
        self.record_what_was_played();
        self.world.cx.effects.is_seeking = false;
        let Self { mut world, mut door, source, mut meter, .. } = self;
        let ticks = world.cx.state.ticks();
        let end = match &source {
            Source::Replay(player) if player.is_within_frame() => End::Excerpt,
            _ => world.end(),
        };
        let checksum = world.checksum();
        let (was_live, replayed) = match source {
            Source::Live(_) => (true, None),
            Source::Replay(player) => {
                let verdict = player.finish(end, world.cx.state.has_ended());
                verdict.failure.into_iter().for_each(|failure| world.cx.fail(failure));
                (false, verdict.ending)
            }
        };
        // A replay may have stopped between two ticks of a frame.
        meter.report.ticks = world.cx.online.as_ref().map_or(ticks, |it| it.confirmed_ticks);
        let exit = run_hooks(&mut world, &mut door, |world, _| world.exit(&mut meter));
        let report = meter.report;
        door.end_recording(end);

        // Values are missing for a good reason where the recording stops short, or was left early.
        let is_real = |failure: &Failure| failure.downcast_ref() != Some(&Unrecorded::Missing);
        let is_whole = was_live || replayed == Some(Ending::Finished);
        let in_play =
            world.cx.failure.filter(|it| replayed != Some(Ending::CutShort) || is_real(it));
        let failure = in_play.or(exit.err().filter(|it| is_whole || is_real(it)));
        Finished {
            game: world.game,
            report,
            checksum,
            replayed,
            failure,
            warnings: world.cx.warnings,
        }
    }
}

/// Calls the game's hooks, and then moves the values that they have read into the frame's record.
/// That is done after a panic too, so that the recording of a crash replays up to the crash.
#[inline]
fn run_hooks<G, T>(
    world: &mut World<G>,
    door: &mut Door,
    hooks: impl FnOnce(&mut World<G>, &mut Door) -> T,
) -> T {
    struct Guard<'a, G>(&'a mut World<G>, &'a mut Door);

    impl<G> Drop for Guard<'_, G> {
        #[inline]
        fn drop(&mut self) {
            self.0.cx.values.collect(|bytes, saves| self.1.note_values(bytes, saves));
        }
    }

    let guard = Guard(world, door);
    hooks(guard.0, guard.1)
}
