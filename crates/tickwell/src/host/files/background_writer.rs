//! Writes a file from a thread of its own, so that no player waits for the disk.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;
use std::{mem, panic, thread};

use super::overwriting;
use super::room::Room;
use crate::host::warn;
use crate::{Error, Result};

/// What is added reaches the system within this time, and is then safe from `kill -9`.
const DELAY: Duration = Duration::from_millis(500);
/// A batch of this many bytes is written without that delay.
const FULL_BATCH: usize = 4 << 20;
/// A file that is not waited for is given up if its writing falls this many bytes behind.
const MOST_WAITING: usize = 128 << 20;
/// A file that runs out of room keeps this many bytes of it, to say that it was cut short.
const ROOM_FOR_ENDING: usize = 256;
/// A panic, or the end of a run with a player, waits no longer than this for the writing.
const TIMEOUT: Duration = Duration::from_secs(5);

/// What to do when a file is added to faster than it is written.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::host) enum WhenBehind {
    /// End the file early, because somebody is playing.
    GiveUp,
    /// Hold up the loop for as long as it takes.
    Wait,
}

/// What follows a batch.
#[derive(Clone, Copy)]
pub(super) enum Sequel {
    More,
    /// Nothing: the file is complete.
    End,
    /// The rest of the run, which the file will lack.
    Lost,
}

/// What frames add to a file, in whatever form costs them least.
pub(super) trait Batch: Default + Send + 'static {
    /// Roughly the memory that it fills.
    fn size(&self) -> usize;

    /// Moves all of `later` to the end of this. Only a batch that is held for a crash needs it.
    fn append(&mut self, _later: &mut Self) {}

    /// How much to keep of a batch's bytes, if only these found room on the disk.
    fn worth_keeping(written: &[u8]) -> usize {
        written.len()
    }
}

#[derive(Default)]
struct Pending<B> {
    batch: B,
    /// What is written only if there is a panic.
    for_crash: B,
    /// Whether the batch has been added to since the thread last took it.
    is_waiting: bool,
    is_writing: bool,
    is_urgent: bool,
    is_closed: bool,
    /// Whether the thread has ended, or is to. Nothing more is added.
    is_over: bool,
}

#[derive(Default)]
struct Shared<B> {
    state: Mutex<Pending<B>>,
    changed: Condvar,
}

/// What the loop's thread holds of such a file. Dropping it completes the file.
pub(super) struct BackgroundWriter<B: Batch> {
    shared: Arc<Shared<B>>,
    when_behind: WhenBehind,
}

impl<B: Batch> BackgroundWriter<B> {
    /// Creates the file. On the thread, `encode` empties each batch into bytes, and is told what
    /// follows it. If that or a write fails, or the file reaches its `limit` in bytes or has used up its
    /// share of the disk, the user is told that the `what` has ended.
    pub fn create(
        path: &Path,
        what: &'static str,
        limit: Option<u64>,
        when_behind: WhenBehind,
        mut encode: impl FnMut(&mut B, Sequel, &mut Vec<u8>) -> io::Result<()> + Send + 'static,
    ) -> Result<Self> {
        let path = path.to_owned();
        let mut file = match overwriting::create(&path) {
            Ok(file) => file,
            Err(cause) => return Err(Error::Write { path, cause }),
        };
        // A pipe or a device takes no room on a disk. The game may change its working folder later.
        let is_on_disk = file.metadata().is_ok_and(|it| it.is_file());
        let place = std::path::absolute(&path).ok().filter(|_| is_on_disk);
        let shared = Arc::new(Shared::<B>::default());
        let theirs = Arc::clone(&shared);
        let mut bytes = Vec::new();
        let work = move || {
            crate::os::survive_file_size_limit();
            let mut length = 0;
            let written = theirs.serve(|batch, sequel| {
                bytes.clear();
                let encoded = encode(batch, sequel, &mut bytes);
                let room = place.as_ref().and_then(|place| Room::of(place, length, limit));
                length += bytes.len() as u64;
                let Some(room) =
                    room.filter(|room| room.bytes < (bytes.len() + ROOM_FOR_ENDING) as u64)
                else {
                    return append::<B>(&mut file, &bytes).and(encoded);
                };
                let fitting = (room.bytes as usize).saturating_sub(ROOM_FOR_ENDING);
                bytes.truncate(B::worth_keeping(&bytes[..fitting]));
                encode(&mut B::default(), Sequel::Lost, &mut bytes)?;
                append::<B>(&mut file, &bytes).and(Err(io::Error::other(room.to_string())))
            });
            if let Err(cause) = written {
                warn(format_args!("cannot write {path:?}: {cause}. The {what} has ended there."));
            }
            *theirs.lock() = Pending { is_over: true, ..Pending::default() };
            theirs.changed.notify_all();
        };
        thread::Builder::new().name(what.into()).spawn(work).map_err(Error::System)?;
        flush_on_panic(Arc::<Shared<B>>::downgrade(&shared));
        Ok(Self { shared, when_behind })
    }

    /// Adds to the file.
    #[inline]
    pub fn add(&self, add: impl FnOnce(&mut B)) {
        let mut state = self.shared.lock();
        if state.is_over {
            return;
        }
        add(&mut state.batch);
        if !mem::replace(&mut state.is_waiting, true) {
            self.shared.changed.notify_all();
        }
        if state.batch.size() > FULL_BATCH {
            self.hand_over(state);
        }
    }

    /// Has the thread take a full batch as soon as it can.
    #[cold]
    fn hand_over(&self, mut state: MutexGuard<'_, Pending<B>>) {
        if !mem::replace(&mut state.is_urgent, true) {
            self.shared.changed.notify_all();
        }
        match self.when_behind {
            WhenBehind::GiveUp => state.is_over = state.batch.size() > MOST_WAITING,
            WhenBehind::Wait => drop(self.shared.changed.wait_while(state, |it| it.is_waiting)),
        }
    }

    /// Changes what is added to the file if there is a panic.
    #[inline]
    pub fn hold_for_crash(&self, change: impl FnOnce(&mut B)) {
        change(&mut self.shared.lock().for_crash);
    }
}

fn append<B: Batch>(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let start = file.stream_position();
    file.write_all(bytes).inspect_err(|_| {
        // A pipe or a device has no length to mend.
        if let (Ok(start), Ok(end)) = (start, file.stream_position())
            && let Some(written) = bytes.get(..end.saturating_sub(start) as usize)
        {
            let _ = file.set_len(start + B::worth_keeping(written) as u64);
        }
    })
}

impl<B: Batch> Drop for BackgroundWriter<B> {
    fn drop(&mut self) {
        let mut state = self.shared.lock();
        state.is_closed = true;
        state.is_waiting |= !state.is_over;
        drop(state);
        while !self.shared.flush() {
            if self.when_behind == WhenBehind::GiveUp {
                return warn("a recording or a trace is cut short: its end was not written in 5 s");
            }
        }
    }
}

impl<B: Batch> Shared<B> {
    fn lock(&self) -> MutexGuard<'_, Pending<B>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The thread's work. It sleeps for as long as nothing is added.
    fn serve(&self, mut write: impl FnMut(&mut B, Sequel) -> io::Result<()>) -> io::Result<()> {
        let mut batch = B::default();
        loop {
            let mut state = self.lock();
            state.is_writing = false;
            self.changed.notify_all();
            let state = self.changed.wait_while(state, |it| !it.is_waiting);
            let state = state.unwrap_or_else(PoisonError::into_inner);
            let waited = self.changed.wait_timeout_while(state, DELAY, |it| !it.is_urgent);
            let (mut state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            mem::swap(&mut batch, &mut state.batch);
            state.is_waiting = false;
            state.is_urgent = false;
            state.is_writing = true;
            let sequel = match (state.is_over, state.is_closed) {
                (true, _) => Sequel::Lost,
                (false, true) => Sequel::End,
                (false, false) => Sequel::More,
            };
            drop(state);
            // The loop may be waiting for the batch to be taken.
            self.changed.notify_all();
            write(&mut batch, sequel)?;
            match sequel {
                Sequel::More => {}
                Sequel::End => return Ok(()),
                Sequel::Lost => {
                    let cause = "the run makes it faster than it can be written, by over 128 MiB";
                    return Err(io::Error::other(cause));
                }
            }
        }
    }
}

trait Flush: Send + Sync {
    /// Waits until all that was added has been written, and says whether it was in time.
    fn flush(&self) -> bool;

    /// Adds what was held for a crash.
    fn release_held(&self);
}

impl<B: Batch> Flush for Shared<B> {
    fn release_held(&self) {
        let state = &mut *self.lock();
        if !state.is_over && state.for_crash.size() > 0 {
            state.batch.append(&mut state.for_crash);
            state.is_waiting = true;
        }
    }

    fn flush(&self) -> bool {
        let mut state = self.lock();
        state.is_urgent = true;
        self.changed.notify_all();
        let busy = |it: &mut Pending<B>| it.is_waiting || it.is_writing;
        self.changed.wait_timeout_while(state, TIMEOUT, busy).is_ok_and(|it| !it.1.timed_out())
    }
}

fn open_writers() -> MutexGuard<'static, Vec<Weak<dyn Flush>>> {
    static OPEN: Mutex<Vec<Weak<dyn Flush>>> = Mutex::new(Vec::new());
    OPEN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Writes all that the process's files have been given, with what was held for a crash.
pub(in crate::host) fn flush_for_crash() {
    for writer in open_writers().iter().filter_map(Weak::upgrade) {
        writer.release_held();
        writer.flush();
    }
}

/// A panic may abort the process, and then nothing is dropped.
fn flush_on_panic(writer: Weak<dyn Flush>) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            flush_for_crash();
            earlier(info);
        }));
    });
    let mut open = open_writers();
    open.retain(|it| it.strong_count() > 0);
    open.push(writer);
}
