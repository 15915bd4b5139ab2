//! Long work that is done a slice at a time, and the threads that a host may lend for it.

use alloc::boxed::Box;
use alloc::string::String;
use core::any::Any;
use core::fmt;

use super::Group;

/// What one slice of a job returns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Progress<T> {
    /// There is more to do. The number is the share that is done, from 0 to 1.
    More(f32),
    /// The job is finished, with this result.
    Done(T),
}

impl<T> Progress<T> {
    /// Changes the result, if there is one.
    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Progress<U> {
        match self {
            Self::More(share) => Progress::More(share),
            Self::Done(result) => Progress::Done(change(result)),
        }
    }
}

impl Progress<()> {
    /// Brings whatever a job gave as its share into the range from 0 to 1.
    pub(crate) fn clamp_share(share: f32) -> f32 {
        if share > 0.0 { share.min(1.0) } else { 0.0 }
    }
}

/// How a spare-time job or a worker is named and treated. A bare name converts to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Job {
    pub(crate) name: &'static str,
    pub(crate) group: Option<Group>,
    pub(crate) pauses_with_game: bool,
    pub(crate) is_outside_state: bool,
}

impl Job {
    /// A job whose cost on the loop's thread is charged to the account with this name.
    pub fn named(name: &'static str) -> Self {
        Self { name, group: None, pauses_with_game: false, is_outside_state: false }
    }

    /// Makes it part of a group, which can be paused or cancelled as one.
    pub fn group(self, group: Group) -> Self {
        Self { group: Some(group), ..self }
    }

    /// Holds it back while game time stands still. Otherwise it goes on, as a loading screen needs.
    pub fn pause_with_game(self) -> Self {
        Self { pauses_with_game: true, ..self }
    }

    /// Lets it go on across loads and rewinds, as the loading of textures should. Otherwise it belongs to
    /// the game's [state](crate::State), and is cancelled if the game goes to a moment before its start.
    pub fn outside_state(self) -> Self {
        Self { is_outside_state: true, ..self }
    }
}

impl From<&'static str> for Job {
    fn from(name: &'static str) -> Self {
        Self::named(name)
    }
}

/// Why work on another thread gave no result.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum WorkerError {
    /// It panicked, with this message.
    Panicked(String),
    /// A recorded worker's result takes more than 1 MiB, or does not survive being encoded.
    Unrecordable,
}

impl WorkerError {
    /// The error for what `catch_unwind` has caught, as a host's [`Threads`] need it.
    pub fn from_panic(payload: &(dyn Any + Send)) -> Self {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        Self::Panicked(text.or(payload.downcast_ref().copied()).unwrap_or("no message").into())
    }
}

impl fmt::Display for WorkerError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Panicked(message) => write!(f, "a background thread panicked: {message}"),
            Self::Unrecordable => f.write_str(
                "a worker's result is over 1 MiB or cannot be encoded: use `spawn`, which \
                 computes it again in a replay",
            ),
        }
    }
}

impl core::error::Error for WorkerError {}

/// A worker's result, of a type that only the game knows.
pub type Output = Box<dyn Any + Send>;

/// A worker's job, as a host gets it. Each call does one slice.
pub type Work = Box<dyn FnMut() -> Progress<Output> + Send>;

/// Does one slice of a worker on this thread. A panic becomes an error, as on a host's thread.
pub(crate) fn run_slice_here(work: &mut Work) -> Progress<Result<Output, WorkerError>> {
    // Where panics unwind on these systems, `std` is linked in any case.
    #[cfg(all(panic = "unwind", any(unix, windows)))]
    {
        extern crate std;
        match std::panic::catch_unwind(core::panic::AssertUnwindSafe(work)) {
            Ok(progress) => progress.map(Ok),
            Err(payload) => Progress::Done(Err(WorkerError::from_panic(&*payload))),
        }
    }
    #[cfg(not(all(panic = "unwind", any(unix, windows))))]
    work().map(Ok)
}

/// Does all of a worker's remaining slices on this thread.
pub(crate) fn run_to_end(mut work: Work) -> Result<Output, WorkerError> {
    loop {
        if let Progress::Done(result) = run_slice_here(&mut work) {
            return result;
        }
    }
}

/// Threads that a host lends to the loop. Without any, workers run in spare time.
pub trait Threads {
    /// Starts calling `work` on another thread, or hands it back if there is none to be had. When
    /// it is done, the host must ask [`Loop::next_frame`](crate::host::Loop::next_frame) again.
    fn start(&mut self, work: Work) -> Result<Box<dyn Worker>, Work>;
}

/// Work that is running on a host's thread. Dropping this cancels it after its present slice.
pub trait Worker {
    /// How much of the work is done.
    fn progress(&self) -> Progress<()>;

    /// Holds it back after its present slice, or lets it go on.
    fn set_paused(&mut self, paused: bool);

    /// Lets it go on, waits until it is done, and takes its result.
    fn join(self: Box<Self>) -> Result<Output, WorkerError>;
}
