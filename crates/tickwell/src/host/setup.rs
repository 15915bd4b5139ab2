//! What every host's builder collects, and the methods that collect it.

use std::path::PathBuf;
use std::time::Duration;

use tickwell_core::{AudioQueue, AudioSync, Clock, Precision, Settings, Storage};

use super::crash_recording::CrashRecording;
use super::mailbox::{Mailbox, Sender};
#[cfg(feature = "clap")]
use super::options::LoopOptions;
use super::run::RunPlan;
use super::saves::SavePlace;

/// What a [`Host`] has been told, to be handed to [`Runner::start`](super::Runner::start).
#[derive(Default)]
pub struct Setup {
    pub(super) plan: RunPlan,
    pub(super) precision: Precision,
    pub(super) max_spin: Option<Duration>,
    pub(super) outside_clock: Option<Box<dyn Clock>>,
    pub(super) audio: Option<(AudioQueue, AudioSync)>,
    pub(super) leave_signals: bool,
    pub(super) gamepads: bool,
    pub(super) mapping_files: Vec<PathBuf>,
    pub(super) mailbox: Mailbox,
    #[cfg(feature = "clap")]
    options: LoopOptions,
}

impl Setup {
    /// Whether the options ask for no display. A host should then hand over to
    /// [`Headless`](crate::Headless), which can be made `from` this.
    pub fn is_headless(&self) -> bool {
        self.plan.is_headless
    }

    /// Takes the plan of the run. The options are applied only now, so that they win over the
    /// builder's other methods, whichever was called first.
    pub(super) fn take_plan(&mut self) -> RunPlan {
        #[cfg(feature = "clap")]
        std::mem::take(&mut self.options).apply(&mut self.plan);
        std::mem::take(&mut self.plan)
    }
}

/// A bare `Setup` is for a [`Runner`](super::Runner) inside a loop of your own.
impl Host for Setup {
    fn setup(&self) -> &Setup {
        self
    }

    fn setup_mut(&mut self) -> &mut Setup {
        self
    }
}

/// The builder methods that all hosts have.
///
/// A host of your own keeps a [`Setup`], lends it through the two required methods, and runs the
/// game with a [`Runner`](super::Runner).
pub trait Host: Sized {
    /// What has been collected so far.
    fn setup(&self) -> &Setup;

    /// The same, to add to.
    fn setup_mut(&mut self) -> &mut Setup;

    /// Sets the rates, the policies and the limits.
    #[must_use]
    fn settings(mut self, settings: Settings) -> Self {
        self.setup_mut().plan.settings = settings;
        self
    }

    /// Takes options from the command line. Those that were given win over the settings.
    #[cfg(feature = "clap")]
    #[must_use]
    fn options(mut self, options: &LoopOptions) -> Self {
        let setup = self.setup_mut();
        setup.options = options.clone();
        setup.plan.is_headless = options.headless;
        self
    }

    /// Records the run to a file, which then holds all input, typed text included. It replaces an
    /// earlier recording, and the run is refused if any other file has that name.
    ///
    /// A thread of its own writes the file twice a second, so no frame waits for the disk. It does
    /// not force the data to the disk, so a power cut may cost more than that.
    ///
    /// | what happens | the recording | its replay |
    /// |---|---|---|
    /// | a panic, also with `panic = "abort"` | holds all input up to the panic | meets the panic again |
    /// | the process is killed | lacks at most the last second | plays the rest, with a warning |
    /// | it has taken half of the room on its disk, or the disk is far too slow | ends there with a warning, and the game goes on | does the same |
    /// | the file is damaged later | | plays up to the damage, and fails with its offset |
    ///
    /// A process that aborts or is killed within a frame cannot write how that frame went. That
    /// frame is replayed with all of its optional tasks and without its recorded values. It has at
    /// most 1,024 ticks, or as many as the frame before it was cut to. An abort on a worker's
    /// thread is not met again.
    #[must_use]
    fn record(mut self, path: impl Into<PathBuf>) -> Self {
        self.setup_mut().plan.files.record = Some(path.into());
        self
    }

    /// Replays a recording: at its own pace, or at full speed where there is no display.
    ///
    /// It uses the recorded seed and tick rate, whatever the settings say. It neither grabs the
    /// mouse nor fills the screen, and its report has this machine's timing. The canvas is drawn at
    /// the size that the player's window had, and scaled to fit above the banner and the timeline.
    ///
    /// When the player takes over, the recorded keys are released, and the game hears of the real
    /// window and gamepads. If the run is being recorded too, the new file holds both parts. The
    /// part of a replay that can go back is written only at the take-over or at the end.
    #[must_use]
    fn replay(mut self, path: impl Into<PathBuf>) -> Self {
        self.setup_mut().plan.files.replay = Some(path.into());
        self
    }

    /// Lets a replay go on where the game differs from the recorded one, so that a changed game can
    /// be given the old input.
    #[must_use]
    fn ignore_checksums(mut self) -> Self {
        self.setup_mut().plan.ignores_checksums = true;
        self
    }

    /// Keeps the player's [saves](crate::Context::save) in this folder, which is made when it is first
    /// needed. A save's file has its name, and `.save` after that unless the name has a dot.
    ///
    /// Otherwise it is in the system's folder for a user's data, and has the game's
    /// [name](crate::Game::name). If that is only its type's, the folder is `CRATE/TYPE`. In a browser, a path is a key of the site's
    /// `localStorage`.
    #[must_use]
    fn save_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.setup_mut().plan.saves = SavePlace::Folder(folder.into());
        self
    }

    /// Keeps the player's saves in a storage of your own, such as a cloud's.
    #[must_use]
    fn storage(mut self, storage: impl Storage + 'static) -> Self {
        self.setup_mut().plan.saves = SavePlace::Storage(Box::new(storage));
        self
    }

    /// Keeps the last moments of the run, and writes them if the game panics.
    #[must_use]
    fn crash_recording(mut self, recording: CrashRecording) -> Self {
        self.setup_mut().plan.crash_recording = Some(recording);
        self
    }

    /// Writes a trace of the run, for Perfetto and for `tickwell report`.
    ///
    /// It holds all keys and typed text. It replaces an earlier trace, and the run is refused if any
    /// other file has that name. It takes about 1 kB a frame, and each text in it is cut at 1,000
    /// characters. The work of workers is not traced, only the delivery of their results. A replay's
    /// trace has this machine's costs, so to study a player's stutter, ask for the trace of the run
    /// itself.
    ///
    /// A thread of its own writes the file twice a second. After a panic it holds every earlier
    /// frame, and after a kill it lacks at most the last second. It ends early, with a warning and
    /// an event named `cut short`, once it has 1 GiB, has taken half of the room on its disk, or has
    /// fallen 128 MiB behind.
    #[must_use]
    fn trace(mut self, path: impl Into<PathBuf>) -> Self {
        self.setup_mut().plan.files.trace = Some(path.into());
        self
    }

    /// Names a file that the program reads, such as its bindings or a saved game. A run whose
    /// recording, trace or report is that file, under any name, is refused. It need not exist yet.
    #[must_use]
    fn input_file(mut self, path: impl Into<PathBuf>) -> Self {
        self.setup_mut().plan.files.inputs.push(path.into());
        self
    }

    /// Loads gamepads' layouts from a file in SDL's format, such as `gamecontrollerdb.txt`.
    ///
    /// A pad that the file lists gets that layout, and any other keeps the built-in one. A later file
    /// wins over an earlier one, and the player's `SDL_GAMECONTROLLERCONFIG_FILE` wins over both. A
    /// file or a line that cannot be read gives a warning, and the game goes on. XInput has one
    /// fixed layout, and needs no file.
    #[cfg(feature = "gamepad")]
    #[must_use]
    fn gamepad_mappings(mut self, path: impl Into<PathBuf>) -> Self {
        self.setup_mut().mapping_files.push(path.into());
        self
    }

    /// Shows timing figures on top of the game, with keys to pause and step: [`Settings::overlay`].
    ///
    /// The overlay is laid over the picture on its way to the screen, so it is never in
    /// `Canvas::pixels`. Its cost counts as part of `draw`. It shrinks to fit a small window, and
    /// is cut off in one under about 220 by 200 pixels. It has rows for six tasks: the three
    /// costliest, then those that are being left out, and then the next costliest. A game that
    /// draws on demand shows its rests as long gaps.
    #[must_use]
    fn overlay(mut self) -> Self {
        self.setup_mut().plan.shows_overlay = true;
        self
    }

    /// Sets how much processor time to spend on starting frames exactly.
    #[must_use]
    fn precision(mut self, precision: Precision) -> Self {
        self.setup_mut().precision = precision;
        self
    }

    /// Bounds the spinning before each frame, in place of the bound that the precision sets.
    #[must_use]
    fn max_spin(mut self, bound: Duration) -> Self {
        self.setup_mut().max_spin = Some(bound);
        self
    }

    /// Keeps game time in step with another clock; see [`Loop::follow`](crate::host::Loop::follow).
    #[must_use]
    fn follow(mut self, clock: impl Clock + 'static) -> Self {
        self.setup_mut().outside_clock = Some(Box::new(clock));
        self
    }

    /// Holds the level of the queue that the game pushes its sound to; see
    /// [`Loop::audio`](crate::host::Loop::audio).
    #[must_use]
    fn audio(mut self, queue: AudioQueue, sync: AudioSync) -> Self {
        self.setup_mut().audio = Some((queue, sync));
        self
    }

    /// Leaves Ctrl-C, SIGTERM and SIGHUP to the program. Otherwise they end the loop cleanly, and a
    /// second one ends the process.
    ///
    /// Two SIGHUPs do not end the process. A SIGHUP that is ignored, as under `nohup`, or that the
    /// program handles by the end of its start hook, is left alone anyway, except in a terminal. On
    /// Windows, closing the console ends the loop cleanly too, within the five seconds that the
    /// system allows. That has never been run.
    #[must_use]
    fn leave_signals(mut self) -> Self {
        self.setup_mut().leave_signals = true;
        self
    }

    /// A way for other threads to reach the game.
    fn sender(&self) -> Sender {
        self.setup().mailbox.sender()
    }
}
