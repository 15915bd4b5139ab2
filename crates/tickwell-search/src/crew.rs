//! Runs work on threads of its own, and notices when the game hangs on one of them.
//!
//! A thread cannot be killed. One that hangs is left behind, and runs until the process ends.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use crate::pulse::Pulse;

/// As much as a program's main thread usually has.
const STACK_BYTES: usize = 8 << 20;
const BETWEEN_LOOKS: Duration = Duration::from_millis(10);
/// Making a game, saving it or checking a whole run may take this many times as long as a frame.
const PATIENCE_OUTSIDE_FRAMES: u32 = 30;

pub(crate) struct Crew<T> {
    members: Vec<Member>,
    results: Receiver<(usize, thread::Result<T>)>,
    patience: Duration,
}

struct Member {
    pulse: Arc<Pulse>,
    /// Its latest beat, and for how long that has been the same.
    watched: (u64, Duration),
    is_at_work: bool,
}

pub(crate) enum News<T> {
    Nothing,
    Done(T),
    /// A thread has been in one call for too long. It is no longer waited for.
    Stuck(Arc<Pulse>),
    AllDone,
}

impl<T: Send + 'static> Crew<T> {
    /// `work` is given each thread's number and its pulse.
    pub fn start(
        threads: usize,
        patience: Duration,
        work: impl Fn(usize, Arc<Pulse>) -> T + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let (work, (sender, results)) = (Arc::new(work), mpsc::channel());
        let mut crew = Self { members: Vec::new(), results, patience };
        for number in 0..threads {
            let (work, sender, pulse) =
                (Arc::clone(&work), sender.clone(), Arc::<Pulse>::default());
            crew.members.push(Member {
                pulse: Arc::clone(&pulse),
                watched: Default::default(),
                is_at_work: true,
            });
            let thread = thread::Builder::new().name("search".into()).stack_size(STACK_BYTES);
            thread.spawn(move || {
                let work = std::panic::AssertUnwindSafe(|| work(number, pulse));
                sender.send((number, std::panic::catch_unwind(work))).is_ok()
            })?;
        }
        Ok(crew)
    }

    /// Waits for a moment. A panic that the work has not caught is passed on here.
    pub fn watch(&mut self) -> News<T> {
        if !self.members.iter().any(|member| member.is_at_work) {
            return News::AllDone;
        }
        let began = Instant::now();
        match self.results.recv_timeout(BETWEEN_LOOKS) {
            Ok((number, result)) => {
                self.members[number].is_at_work = false;
                return News::Done(result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            Err(RecvTimeoutError::Disconnected) => return News::AllDone,
            Err(RecvTimeoutError::Timeout) => {}
        }
        // Time in which this thread did not run either, as in a debugger, is not held against the game.
        let passed = began.elapsed().min(2 * BETWEEN_LOOKS);
        for member in self.members.iter_mut().filter(|member| member.is_at_work) {
            let (beat, (earlier, time)) = (member.pulse.beat(), member.watched);
            member.watched = (beat, if beat == earlier { time + passed } else { Duration::ZERO });
            let factor = if member.pulse.is_in_a_frame() { 1 } else { PATIENCE_OUTSIDE_FRAMES };
            if member.watched.1 >= self.patience.max(BETWEEN_LOOKS) * factor {
                member.is_at_work = false;
                return News::Stuck(Arc::clone(&member.pulse));
            }
        }
        News::Nothing
    }

    /// Waits again for a thread that has turned out to be only slow.
    pub fn forgive(&mut self, pulse: &Arc<Pulse>) {
        for member in self.members.iter_mut().filter(|it| Arc::ptr_eq(&it.pulse, pulse)) {
            (member.watched, member.is_at_work) = (Default::default(), true);
        }
    }
}

impl<T> Crew<T> {
    pub fn stop(&self) {
        self.members.iter().for_each(|member| member.pulse.stop());
    }
}

impl<T> Drop for Crew<T> {
    fn drop(&mut self) {
        self.stop();
    }
}

pub(crate) enum Outcome<T> {
    Done(T),
    Hung(Arc<Pulse>),
}

/// Does one piece of work on another thread, and waits for it unless the game hangs.
pub(crate) fn watched<T: Send + 'static>(
    patience: Duration,
    work: impl Fn(Arc<Pulse>) -> T + Send + Sync + 'static,
) -> io::Result<Outcome<T>> {
    let mut crew = Crew::start(1, patience, move |_, pulse| work(pulse))?;
    loop {
        match crew.watch() {
            News::Nothing => {}
            News::Done(result) => return Ok(Outcome::Done(result)),
            News::Stuck(pulse) => return Ok(Outcome::Hung(pulse)),
            News::AllDone => return Err(io::Error::other("a thread has gone")),
        }
    }
}
