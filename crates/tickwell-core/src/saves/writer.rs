//! Writes saves to the storage, one after the other, on a thread that the host has lent.

use alloc::boxed::Box;
use alloc::collections::VecDeque;
use alloc::string::ToString;
use alloc::vec::Vec;

use super::Written;
use crate::failure::Failure;
use crate::state::{Draft, Storage};
use crate::tasks::{Output, Progress, Threads, Work, Worker, WorkerError, run_to_end};

/// Each waiting save holds a copy of the state. A game that saves faster than the disk is held up.
const MAX_WAITING: usize = 4;

/// What the thread gives back.
type Returned = (Box<dyn Storage>, Written);

#[derive(Default)]
pub(super) struct Writer {
    /// The thread has it while a save is being written. It is lost if it panics.
    pub storage: Option<Box<dyn Storage>>,
    pub threads: Option<Box<dyn Threads>>,
    running: Option<Box<dyn Worker>>,
    waiting: VecDeque<Draft>,
    outcomes: VecDeque<Written>,
    has_panicked: bool,
}

impl Writer {
    pub fn has_storage(&self) -> bool {
        self.storage.is_some() || self.running.is_some() || self.has_panicked
    }

    pub fn read(&mut self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        self.finish_all();
        match &self.storage {
            Some(storage) => storage.read(name),
            None if self.has_panicked => Err(BROKEN.into()),
            None => Ok(None),
        }
    }

    pub fn write(&mut self, draft: Draft, can_go_on: bool) -> Option<Written> {
        self.waiting.push_back(draft);
        self.advance(self.waiting.len() > MAX_WAITING);
        if can_go_on && self.threads.is_some() {
            return None;
        }
        self.finish_all();
        self.outcomes.pop_back()
    }

    pub fn has_outcome(&self) -> bool {
        !self.outcomes.is_empty() || self.is_done()
    }

    pub fn take_outcome(&mut self, waits: bool) -> Option<Written> {
        self.advance(waits && self.outcomes.is_empty());
        self.outcomes.pop_front()
    }

    fn is_done(&self) -> bool {
        self.running.as_ref().is_some_and(|worker| worker.progress() == Progress::Done(()))
    }

    fn finish_all(&mut self) {
        while self.running.is_some() {
            self.advance(true);
        }
    }

    /// Ends the write that is running, if it is done or this `waits`, and starts the next.
    fn advance(&mut self, waits: bool) {
        let may_end = waits || self.is_done();
        if let Some(worker) = self.running.take_if(|_| may_end) {
            self.note_end(worker.join());
        }
        while self.running.is_none()
            && let Some(draft) = self.waiting.pop_front()
        {
            let Some(work) = self.storage.take().map(|storage| work_of(storage, draft)) else {
                self.outcomes.push_back(Err(BROKEN.into()));
                continue;
            };
            let started = match &mut self.threads {
                Some(threads) => threads.start(work),
                None => Err(work),
            };
            match started {
                Ok(worker) => self.running = Some(worker),
                Err(work) => self.note_end(run_to_end(work)),
            }
        }
    }

    fn note_end(&mut self, result: Result<Output, WorkerError>) {
        let returned = result.map_err(|error| error.to_string()).and_then(|output| {
            let (storage, written) = *output.downcast::<Returned>().map_err(|_| BROKEN)?;
            self.storage = Some(storage);
            written
        });
        self.has_panicked = self.storage.is_none();
        self.outcomes.push_back(returned);
    }
}

/// A game that ends in a panic still gets the saves that it had asked for.
impl Drop for Writer {
    fn drop(&mut self) {
        self.finish_all();
    }
}

const BROKEN: &str = "the storage has panicked";

fn work_of(storage: Box<dyn Storage>, draft: Draft) -> Work {
    let mut parts = Some((storage, draft));
    Box::new(move || {
        let Some((storage, draft)) = parts.take() else { return Progress::Done(Box::new(())) };
        // A save that cannot be read may still be the player's best, so it is not written over.
        let written =
            storage.read(&draft.name).map_err(|error| error.to_string()).and_then(|old| {
                let replaced =
                    draft.replace(old.as_deref(), |name, bytes| storage.write(name, &bytes));
                replaced.map_err(|error| error.to_string())
            });
        let returned: Returned = (storage, written);
        Progress::Done(Box::new(returned))
    })
}
