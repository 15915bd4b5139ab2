//! The game's side of `tickwell watch`: records the run, and after a rebuild replays it to where it was.
//!
//! The command names a folder in `TICKWELL_WATCH`. It makes the file `stop` there to end the game, and
//! starts one again that has ended and left the file `again`. The other files are the game's own.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs, io, thread};

use serde::{Deserialize, Serialize};
use tickwell_core::host::{Loop, Wake};
use tickwell_core::{Command, Game, Key};

use super::files::RunFiles;
use super::key_watch::KeyWatch;
use super::landmark::Landmark;
use super::mailbox::Sender;
use super::{tell, warn};
use crate::{Error, Result};

const BETWEEN_LOOKS: Duration = Duration::from_millis(20);
/// Turns the live run into a replay of itself.
const REVIEW_KEY: Key = Key::F10;

/// The recording that this run writes, and the one that it replays.
const NEW_RECORDING: &str = "new.replay";
const OLD_RECORDING: &str = "old.replay";
const PLACE: &str = "place.json";
/// Where the game stood at the end of the last live run, unless that crashed.
const LANDMARK: &str = "landmark.json";

/// Where the next run is to go on.
#[derive(Clone, Copy, Serialize, Deserialize)]
struct Place {
    /// Whether the new recording holds all the input. It does not until a run has gone live, so a
    /// build that crashes on its way back loses nothing.
    has_gone_live: bool,
    mode: Mode,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Mode {
    /// Playing, from the end of the recording.
    Live,
    Replay {
        tick: u64,
        is_paused: bool,
        repeats: Option<(u64, u64)>,
    },
}

/// A run under `tickwell watch`, before its loop has started.
pub(super) struct WatchPlan {
    folder: PathBuf,
    /// `None` in the first run.
    mode: Option<Mode>,
}

impl WatchPlan {
    /// If the game is being watched, changes its files to record it and to replay the last run.
    pub fn take_over(files: &mut RunFiles) -> Result<Option<Self>> {
        let Some(folder) = env::var_os("TICKWELL_WATCH").map(PathBuf::from) else {
            return Ok(None);
        };
        if files.record.is_some() {
            let why = "`tickwell watch` makes a recording of its own: leave out `--record`";
            return Err(Error::Game(why.into()));
        }
        let [new, old] = [NEW_RECORDING, OLD_RECORDING].map(|name| folder.join(name));
        let place = fs::read(folder.join(PLACE)).ok();
        let place = place.and_then(|text| serde_json::from_slice::<Place>(&text).ok());
        if let Some(Place { has_gone_live: true, mode }) = place {
            let moved = fs::rename(&new, &old)
                .and_then(|()| write_place(&folder, Place { has_gone_live: false, mode }));
            moved.map_err(|cause| Error::Write { path: old.clone(), cause })?;
        }
        if place.is_some() {
            files.replay = old.exists().then_some(old).or(files.replay.take());
        }
        files.record = Some(new);

        Ok(Some(Self { folder, mode: place.map(|place| place.mode) }))
    }

    pub fn is_first_run(&self) -> bool {
        self.mode.is_none()
    }

    /// Sends the game on its way back, and listens for the order to stop.
    pub fn start<G: Game>(self, game: &mut Loop<G>, sender: Sender) -> Result<Watched> {
        let commands: &[Command] = match self.mode {
            None => &[],
            Some(Mode::Live) => &[Command::SeekFrame(u64::MAX), Command::TakeOver],
            Some(Mode::Replay { repeats: Some((from, to)), .. }) => {
                &[Command::RepeatTicks(from, to)]
            }
            Some(Mode::Replay { tick, is_paused: true, .. }) => &[Command::SeekTick(tick)],
            Some(Mode::Replay { tick, .. }) => &[Command::SeekTick(tick), Command::Resume],
        };
        commands.iter().for_each(|command| game.command(*command));

        let is_stopped = Arc::new(AtomicBool::new(false));
        let flag = Arc::downgrade(&is_stopped);
        let stop = self.folder.join("stop");
        let listen = move || {
            while flag.strong_count() > 0 && !stop.exists() {
                thread::sleep(BETWEEN_LOOKS);
            }
            flag.upgrade().inspect(|flag| flag.store(true, Ordering::Relaxed));
            sender.wake();
        };
        thread::Builder::new().name("watch".into()).spawn(listen).map_err(Error::System)?;
        Ok(Watched {
            folder: self.folder,
            is_stopped,
            review_key: KeyWatch::new(REVIEW_KEY, game),
            wants_review: false,
            is_live: false,
            landmark: Landmark::default(),
            is_coming_back: matches!(self.mode, Some(Mode::Live)),
        })
    }
}

/// A run under `tickwell watch`.
pub(super) struct Watched {
    folder: PathBuf,
    is_stopped: Arc<AtomicBool>,
    review_key: KeyWatch,
    wants_review: bool,
    is_live: bool,
    /// Where the game stands, once it is live.
    landmark: Landmark,
    is_coming_back: bool,
}

impl Watched {
    pub fn poll<G: Game>(&mut self, game: &mut Loop<G>) {
        self.wants_review |= self.review_key.take_press(game);
        let has_ended = || game.next_frame() == Wake::Never;
        if !self.is_live && game.playback().is_none() && !has_ended() {
            self.is_live = true;
            self.leave_place(Mode::Live);
            self.landmark = Landmark::of(game).with_checksum(game);
            let was = self.take_landmark();
            if std::mem::take(&mut self.is_coming_back) {
                tell(self.landmark.arrive(was));
            }
        } else if self.is_live {
            self.landmark.follow(Landmark::of(game));
        }
    }

    /// Whether the run is to end. It is not told to exit, since a replay of that would exit too.
    pub fn is_over(&self) -> bool {
        self.wants_review || self.is_stopped.load(Ordering::Relaxed)
    }

    /// Notes where the next run is to go on. It is an error if this one has ended on its way back.
    pub fn finish<G: Game>(mut self, game: &mut Loop<G>) -> Result<()> {
        if self.is_live {
            self.landmark.follow(Landmark::of(game));
            self.check(write_json(&self.folder.join(LANDMARK), self.landmark.with_checksum(game)));
        }
        if self.is_coming_back && game.playback().is_none() && !self.is_over() {
            let tick = game.report().ticks;
            let advice = "to start afresh, run `tickwell watch` again";
            let why = format!("the game ended at tick {tick}, on its way back: {advice}");
            return Err(Error::Game(why.into()));
        }
        if self.wants_review {
            let tick = game.report().ticks;
            self.leave_place(Mode::Replay { tick, is_paused: true, repeats: None });
            self.check(fs::write(self.folder.join("again"), ""));
        } else if let Some(it) = game.playback().filter(|_| !self.is_coming_back) {
            self.leave_place(Mode::Replay {
                tick: it.tick,
                is_paused: it.paused,
                repeats: it.repeats,
            });
        }
        Ok(())
    }

    fn take_landmark(&self) -> Option<Landmark> {
        let path = self.folder.join(LANDMARK);
        let text = fs::read(&path).ok()?;
        self.check(fs::remove_file(path));
        serde_json::from_slice(&text).ok()
    }

    fn leave_place(&self, mode: Mode) {
        self.check(write_place(&self.folder, Place { has_gone_live: self.is_live, mode }));
    }

    fn check(&self, written: io::Result<()>) {
        if let Err(cause) = written {
            warn(format_args!("cannot note the game's place in {:?}: {cause}", self.folder));
        }
    }
}

fn write_place(folder: &Path, place: Place) -> io::Result<()> {
    write_json(&folder.join(PLACE), place)
}

fn write_json(path: &Path, value: impl Serialize) -> io::Result<()> {
    fs::write(path, serde_json::to_vec(&value)?)
}
