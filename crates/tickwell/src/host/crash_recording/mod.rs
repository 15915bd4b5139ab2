//! Keeps the last moments of a run in memory, and writes them on a panic or a key.

#[cfg(target_family = "wasm")]
mod download;
#[cfg(not(target_family = "wasm"))]
mod folder;

use std::cell::{OnceCell, RefCell};
use std::path::{Path, PathBuf};
use std::rc::{Rc, Weak};
use std::sync::Once;
use std::time::Duration;
use std::{io, panic, thread};

use tickwell_core::host::{Loop, RollingJournal};
use tickwell_core::{Game, Key, Message};

#[cfg(target_family = "wasm")]
use self::download as place;
#[cfg(not(target_family = "wasm"))]
use self::folder as place;
use super::key_watch::KeyWatch;
use super::warn;
use crate::replace::replace_file;

/// A bounded recording of a run, which is written only if the game panics, or on a key.
///
/// ```no_run
/// use tickwell::prelude::*;
/// use tickwell::CrashRecording;
/// # struct Pong;
/// # impl Game for Pong {}
///
/// Headless::new().crash_recording(CrashRecording::in_folder("crashes").key(Key::F12)).run(Pong)?;
/// # Ok::<(), tickwell::Error>(())
/// ```
///
/// The files are `crash-1.replay`, `crash-2.replay` and so on, and `moment-1.replay` for the key. None
/// is overwritten, and a folder gets up to 100 of each. A run that begins as a replay writes none.
///
/// A browser has no folder. There a panic puts a link to `crash.replay` on the page, and the key
/// downloads `moment.replay` at once. Both replay on a desktop.
#[derive(Clone, Debug)]
#[must_use]
pub struct CrashRecording {
    folder: PathBuf,
    length: Duration,
    key: Option<Key>,
    has_text: bool,
    text_messages: Vec<&'static str>,
}

impl CrashRecording {
    /// Writes to this folder, which is made when it is first needed.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: folder.into(),
            length: Duration::from_secs(60),
            key: None,
            has_text: false,
            text_messages: Vec::new(),
        }
    }

    /// Keeps at least so much real time, in place of a minute. That needs a declared
    /// [`State`](crate::State). Any other game is kept from its start, up to 32 MiB.
    pub fn length(self, length: Duration) -> Self {
        Self { length, ..self }
    }

    /// Also writes it whenever the player presses this key.
    pub fn key(self, key: Key) -> Self {
        Self { key: Some(key), ..self }
    }

    /// Keeps typed text. Otherwise it is [left out](RollingJournal::new).
    pub fn with_text(self) -> Self {
        Self { has_text: true, ..self }
    }

    /// Leaves out messages of this type, which [hold typed text](RollingJournal::without_text_in).
    pub fn without_text_in<M: Message>(mut self) -> Self {
        self.text_messages.push(M::NAME);
        self
    }

    pub(super) fn new_journal(&self) -> RollingJournal {
        let names = self.text_messages.iter().copied();
        let journal = names.fold(RollingJournal::new(self.length), RollingJournal::without_text_in);
        if self.has_text { journal.with_text() } else { journal }
    }
}

/// Writes the journal of one run.
pub(super) struct CrashWriter {
    files: Rc<CrashFiles>,
    key: Option<KeyWatch>,
}

struct CrashFiles {
    journal: RollingJournal,
    folder: PathBuf,
    /// The file of this run's panic, once that has been tried.
    crash: OnceCell<Option<PathBuf>>,
}

thread_local!(static RUNNING: RefCell<Weak<CrashFiles>> = const { RefCell::new(Weak::new()) });

impl CrashWriter {
    pub fn new<G: Game>(plan: CrashRecording, journal: RollingJournal, game: &mut Loop<G>) -> Self {
        // A panic may abort the process, and then nothing is dropped.
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let earlier = panic::take_hook();
            panic::set_hook(Box::new(move |info| {
                earlier(info);
                let running = RUNNING.try_with(|it| it.borrow().upgrade());
                running.into_iter().flatten().for_each(|files| files.write_crash());
            }));
        });
        let files = Rc::new(CrashFiles { journal, folder: plan.folder, crash: OnceCell::new() });
        RUNNING.set(Rc::downgrade(&files));
        Self { files, key: plan.key.map(|key| KeyWatch::new(key, game)) }
    }

    /// A function that writes the file as a panic does, for as long as the run goes on.
    pub fn on_crash(&self) -> impl Fn() + use<> {
        let files = Rc::downgrade(&self.files);
        move || files.upgrade().into_iter().for_each(|files| files.write_crash())
    }

    pub fn poll<G: Game>(&mut self, game: &Loop<G>) {
        if self.key.as_mut().is_some_and(|key| key.take_press(game)) {
            self.files.write_new(Occasion::Key, self.files.journal.excerpt());
        }
    }
}

/// Unwinding completes the last frame, with the values that it had read before the panic.
impl Drop for CrashWriter {
    fn drop(&mut self) {
        if thread::panicking() {
            self.files.write_crash();
        }
    }
}

impl CrashFiles {
    fn write_crash(&self) {
        match (self.crash.get(), self.journal.to_bytes()) {
            // If this fails, the file is still as the panic hook wrote it.
            (Some(Some(path)), Some(bytes)) => _ = replace_file(path, &bytes),
            (_, bytes) => _ = self.crash.get_or_init(|| self.write_new(Occasion::Crash, bytes)),
        }
    }

    fn write_new(&self, occasion: Occasion, bytes: Option<Vec<u8>>) -> Option<PathBuf> {
        let too_long = || {
            io::Error::other("the run is over 32 MiB, and the game could not be saved on the way")
        };
        let written =
            bytes.ok_or_else(too_long).and_then(|it| place::write(&self.folder, occasion, &it));
        let folder = &self.folder;
        written
            .inspect_err(|it| warn(format_args!("cannot write a recording in {folder:?}: {it}")))
            .ok()
    }
}

/// Keeps the recording of an online match whose machines have come to differ, and returns its path.
///
/// It goes to a new file in `folder`, such as `desync-1.replay`. A browser downloads it instead.
pub fn keep_desync(folder: &Path, recording: &[u8]) -> io::Result<PathBuf> {
    place::write(folder, Occasion::Desync, recording)
}

/// Why a recording is written.
#[derive(Clone, Copy)]
enum Occasion {
    Crash,
    Key,
    Desync,
}

impl Occasion {
    fn file_stem(self) -> &'static str {
        match self {
            Self::Crash => "crash",
            Self::Key => "moment",
            Self::Desync => "desync",
        }
    }
}
