//! One run of a game as the program and its command line have set it up: its files, its first
//! commands, and what the user is told at its end.

use std::hash::{BuildHasher, RandomState};

use tickwell_core::host::{Door, Finished, Loop, OnDivergence, RollingJournal, Wake};
use tickwell_core::{Clock, Command, Game, Report, Settings, Speed};

use super::crash_recording::{CrashRecording, CrashWriter};
use super::files::{OpenFiles, RunFiles, TraceFile, WhenBehind, flush_for_crash};
use super::mailbox::Sender;
use super::pool::Pool;
use super::saves::SavePlace;
use super::watched::{WatchPlan, Watched};
use super::{build, warn};
use crate::{Error, Result, Stopped, SystemClock};

/// What a run is to be.
#[derive(Default)]
pub(super) struct RunPlan {
    pub settings: Settings,
    pub files: RunFiles,
    pub saves: SavePlace,
    /// The number of this build, where the program is no file.
    pub build: Option<u64>,
    pub shows_overlay: bool,
    /// Whether there is no display, and so nobody to watch a replay or to steer it.
    pub is_headless: bool,
    /// How fast the game or the replay starts.
    pub speed: Option<Speed>,
    /// The tick at which a replay pauses, or with no display ends.
    pub run_to: Option<u64>,
    pub ignores_checksums: bool,
    pub crash_recording: Option<CrashRecording>,
}

/// What a run has opened before its game starts.
struct Opened {
    door: Door,
    trace: Option<TraceFile>,
    files: OpenFiles,
    crash: Option<(RollingJournal, CrashRecording)>,
    watch: Option<WatchPlan>,
}

impl RunPlan {
    /// Opens the files, and runs the game's start hook. `before_start` comes between the two.
    pub fn start<G: Game, T>(
        mut self,
        game: G,
        sender: Sender,
        before_start: impl FnOnce() -> Result<T>,
    ) -> Result<(Loop<G>, Run, T), Stopped<G>> {
        let opened = self.open(game.name(), game.version());
        let (opened, prepared) = match opened.and_then(|it| Ok((it, before_start()?))) {
            Ok(both) => both,
            Err(error) => return Err(error.with(game)),
        };
        let Opened { door, trace, files, crash, watch } = opened;
        let waker = sender.clone();
        let door = (door.storage(self.saves.open::<G>(game.name())))
            .write_saves_on(Pool::new(move || waker.wake()));
        let build = G::STATE.can_be_saved().then(|| self.build.unwrap_or_else(build::build_number));
        let door = build.into_iter().fold(door, Door::build);
        let Self { settings, shows_overlay, is_headless, speed, run_to, ignores_checksums, .. } =
            self;
        let clock = SystemClock::new();
        let settings = settings.or_seed(RandomState::new().hash_one(clock.now()));

        let settings = if shows_overlay { settings.overlay(true) } else { settings };
        let mut game = Loop::start_returning(game, clock, settings, door)
            .map_err(|(failure, game)| Error::Game(failure).with(game))?;
        trace.into_iter().for_each(|trace| game.trace(trace));
        #[cfg(feature = "tracing")]
        game.trace(super::Spans::default());

        let is_watched_replay = game.playback().is_some() && !is_headless;
        let speed = speed.or(is_watched_replay.then_some(Speed::NORMAL));
        for command in
            speed.map(Command::SetSpeed).into_iter().chain(run_to.map(Command::RunToTick))
        {
            game.command(command);
        }
        let crash = crash.map(|(journal, plan)| CrashWriter::new(plan, journal, &mut game));
        let watched = match watch.map(|watch| watch.start(&mut game, sender)).transpose() {
            Ok(watched) => watched,
            Err(error) => return Err(error.with(game.finish().game)),
        };
        let ends_at_pause = is_headless && run_to.is_some();
        Ok((
            game,
            Run {
                files,
                run_to,
                ends_at_pause,
                compares: !ignores_checksums,
                last_warning: None,
                crash,
                watched,
            },
            prepared,
        ))
    }

    fn open(&mut self, name: &str, version: Option<&str>) -> Result<Opened> {
        let watch = WatchPlan::take_over(&mut self.files)?;
        if let Some(watch) = &watch {
            self.run_to = self.run_to.filter(|_| watch.is_first_run());
            self.ignores_checksums = true;
        }
        let files = std::mem::take(&mut self.files);
        let is_headless_replay = self.is_headless && files.replay.is_some();
        if is_headless_replay && self.speed == Some(Speed::ZERO) && self.run_to.is_none() {
            return Err(Error::Game(
                "a headless replay at speed 0 never ends: give another".into(),
            ));
        }
        let has_no_player = is_headless_replay && watch.is_none();
        let when_behind = if has_no_player { WhenBehind::Wait } else { WhenBehind::GiveUp };
        let is_seekable = !self.is_headless && files.is_replay_seekable();
        let crash = self.crash_recording.take().filter(|_| files.replay.is_none());
        let crash = crash.map(|plan| (plan.new_journal(), plan));
        let (mut door, trace, files) = files.open(name, version, when_behind)?;
        door = door.on_divergence(self.on_divergence());
        if is_seekable {
            door = door.seekable();
        }
        if let Some((journal, _)) = &crash {
            door = door.record_rolling(journal.clone());
        }
        Ok(Opened { door, trace, files, crash, watch })
    }

    fn on_divergence(&self) -> OnDivergence {
        match (self.ignores_checksums, self.is_headless) {
            (true, _) => OnDivergence::Ignore,
            (false, true) => OnDivergence::Fail,
            (false, false) => OnDivergence::Pause,
        }
    }
}

/// A run that has started.
pub(super) struct Run {
    files: OpenFiles,
    run_to: Option<u64>,
    /// Whether it is to pause at a tick, with nobody there to resume it.
    ends_at_pause: bool,
    /// Whether a replay is meant to be compared with its recording.
    compares: bool,
    last_warning: Option<String>,
    crash: Option<CrashWriter>,
    watched: Option<Watched>,
}

impl Run {
    /// Between two frames: acts on the keys that are the run's own.
    #[inline]
    pub fn poll<G: Game>(&mut self, game: &mut Loop<G>) {
        // A game may make the same mistake in every tick.
        for warning in game.take_warnings() {
            if self.last_warning.replace(warning.clone()) != Some(warning.clone()) {
                warn(warning);
            }
        }
        self.crash.iter_mut().for_each(|crash| crash.poll(game));
        self.watched.iter_mut().for_each(|watched| watched.poll(game));
    }

    pub fn on_crash(&self) -> impl Fn() + use<> {
        let write_recording = self.crash.as_ref().map(CrashWriter::on_crash);
        move || {
            write_recording.iter().for_each(|write| write());
            flush_for_crash();
        }
    }

    /// When the loop's next frame is, if the run is to go on.
    pub fn next_frame<G: Game>(&self, game: &Loop<G>) -> Wake {
        match game.next_frame() {
            _ if self.watched.as_ref().is_some_and(Watched::is_over) => Wake::Never,
            wake if !self.ends_at_pause => wake,
            // A replay that hurries is always due, so a later deadline is only the time limit.
            Wake::At(deadline) if game.playback().is_none() || deadline <= game.now() => {
                Wake::At(deadline)
            }
            _ => Wake::Never,
        }
    }

    /// Ends the loop. Writes the report, also if the game has failed, and warns of a replay that fell short.
    pub fn finish<G: Game>(self, mut game: Loop<G>) -> Result<(G, Report), Stopped<G>> {
        let dumped = self.files.write_state(&mut game);
        let watched = self.watched.map(|watched| watched.finish(&mut game));
        let Finished { game, report, replayed, failure, checksum, warnings, .. } = game.finish();
        warnings.into_iter().for_each(warn);
        let replayed = replayed.filter(|_| watched.is_none());
        let last = report.ticks;
        self.files.warn_of(replayed, last);
        if replayed.is_some()
            && failure.is_none()
            && self.compares
            && last > 0
            && report.compared_ticks == 0
        {
            warn(
                "the replay ran to its end, but the game's state was not compared with the \
                 recording: declare that state, and record again",
            );
        }
        if let Some(tick) = self.run_to.filter(|tick| replayed.is_some() && *tick > last) {
            warn(format_args!("the recording ends at tick {last}, before {tick}"));
        }
        let failure = failure.map(|failure| self.files.explain(failure));
        let written = self.files.write_report(&report, checksum);
        match failure.map_or(written.and(dumped).and(watched.unwrap_or(Ok(()))), Err) {
            Ok(()) => Ok((game, report)),
            Err(error) => Err(error.with(game)),
        }
    }
}
