//! The threads that a game's workers run on.

use std::collections::VecDeque;
use std::num::NonZero;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

use tickwell_core::host::{Output, Threads, Work, Worker};
use tickwell_core::{Progress, WorkerError};

use crate::{Starvation, ThreadPriority};

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// One worker's state, shared between the loop and whichever thread has its slice.
#[derive(Default)]
struct Task {
    state: Mutex<TaskState>,
    finished: Condvar,
}

#[derive(Default)]
struct TaskState {
    share: f32,
    paused: bool,
    cancelled: bool,
    /// The work, while it is paused and so not in the queue.
    parked: Option<Work>,
    result: Option<Result<Output, WorkerError>>,
}

#[derive(Default)]
struct Queue {
    ready: VecDeque<(Arc<Task>, Work)>,
    idle_threads: usize,
    closed: bool,
}

struct Shared {
    queue: Mutex<Queue>,
    filled: Condvar,
    wake_loop: Box<dyn Fn() + Send + Sync>,
}

/// Workers take turns, a slice each, on up to a thread for each core (and at least two). Threads
/// start as they are needed, run below the loop's priority, and are joined when this is dropped.
pub(super) struct Pool {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
}

impl Pool {
    pub fn new(wake_loop: impl Fn() + Send + Sync + 'static) -> Self {
        let shared = Shared {
            queue: Mutex::default(),
            filled: Condvar::new(),
            wake_loop: Box::new(wake_loop),
        };
        Self { shared: Arc::new(shared), threads: Vec::new() }
    }
}

impl Threads for Pool {
    fn start(&mut self, work: Work) -> Result<Box<dyn Worker>, Work> {
        let all_busy = {
            let queue = lock(&self.shared.queue);
            queue.idle_threads <= queue.ready.len()
        };
        let most = || thread::available_parallelism().map_or(2, NonZero::get).max(2);
        if all_busy && self.threads.len() < most() {
            let shared = Arc::clone(&self.shared);
            self.threads
                .extend(thread::Builder::new().name("worker".into()).spawn(move || shared.serve()));
        }
        if self.threads.is_empty() {
            return Err(work);
        }
        let task = Arc::<Task>::default();
        self.shared.enqueue(Arc::clone(&task), work);
        Ok(Box::new(Handle { task, shared: Arc::clone(&self.shared) }))
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        lock(&self.shared.queue).closed = true;
        self.shared.filled.notify_all();
        self.threads.drain(..).for_each(|thread| drop(thread.join()));
    }
}

impl Shared {
    fn enqueue(&self, task: Arc<Task>, work: Work) {
        lock(&self.queue).ready.push_back((task, work));
        self.filled.notify_one();
    }

    fn serve(&self) {
        // Workers still work at the usual priority, so a refusal is no reason to stop.
        let _ = ThreadPriority::Lowest.set(Starvation::Prevent);
        let mut unfinished = None;
        while let Some((task, work)) = self.exchange(unfinished) {
            unfinished = self.run_slice(&task, work).map(|work| (task, work));
        }
    }

    /// Puts unfinished work at the back of the queue, and waits for what is at the front.
    fn exchange(&self, unfinished: Option<(Arc<Task>, Work)>) -> Option<(Arc<Task>, Work)> {
        let mut queue = lock(&self.queue);
        queue.ready.extend(unfinished);
        queue.idle_threads += 1;
        let waited = self.filled.wait_while(queue, |queue| queue.ready.is_empty() && !queue.closed);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        queue.idle_threads -= 1;
        if queue.closed { None } else { queue.ready.pop_front() }
    }

    /// Returns the work if it is to go on.
    fn run_slice(&self, task: &Task, mut work: Work) -> Option<Work> {
        match &mut *lock(&task.state) {
            TaskState { cancelled: true, .. } => return None,
            TaskState { paused: true, parked, .. } => return parked.replace(work),
            _ => {}
        }
        let result = match catch_unwind(AssertUnwindSafe(&mut work)) {
            Ok(Progress::More(share)) => {
                lock(&task.state).share = share;
                return Some(work);
            }
            Ok(Progress::Done(output)) => Ok(output),
            Err(payload) => Err(WorkerError::from_panic(&*payload)),
        };
        lock(&task.state).result = Some(result);
        task.finished.notify_one();
        (self.wake_loop)();
        None
    }
}

struct Handle {
    task: Arc<Task>,
    shared: Arc<Shared>,
}

impl Worker for Handle {
    fn progress(&self) -> Progress<()> {
        let state = lock(&self.task.state);
        if state.result.is_some() { Progress::Done(()) } else { Progress::More(state.share) }
    }

    fn set_paused(&mut self, paused: bool) {
        let mut state = lock(&self.task.state);
        state.paused = paused;
        if let Some(work) = state.parked.take_if(|_| !paused) {
            drop(state);
            self.shared.enqueue(Arc::clone(&self.task), work);
        }
    }

    fn join(mut self: Box<Self>) -> Result<Output, WorkerError> {
        self.set_paused(false);
        let mut state = lock(&self.task.state);
        loop {
            if let Some(result) = state.result.take() {
                return result;
            }
            state = self.task.finished.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        lock(&self.task.state).cancelled = true;
    }
}
