//! Finds out whether a blocking present queues pictures, and when that queue should be emptied.
//!
//! With a queue, a present waits only when the queue is full, and then for the vblank of an earlier
//! picture. Without one, it waits for the vblank of its own.

/// The most pictures that are expected to wait behind the one being shown next.
pub(super) const MAX_BACKLOG: u32 = 2;
/// A queue that is full again within this many frames was not filled by one slow frame.
const FRAMES_TO_REFILL: u32 = 120;

/// Why a present waited, in a frame that was aimed to end just before its vblank.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Wait {
    OwnVblank,
    Backlog,
    /// The queue was emptied a moment ago, so pictures must be reaching the compositor too late.
    BacklogAgain,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Queue {
    is_suspected: bool,
    frames_since_emptied: Option<u32>,
}

impl Queue {
    pub fn is_suspected(&self) -> bool {
        self.is_suspected
    }

    /// Notes a present that did not wait. That suggests a queue only if `is_telling`, which means
    /// that the frame was early enough to have waited.
    pub fn note_no_wait(&mut self, is_telling: bool) {
        self.is_suspected |= is_telling;
        let frames = self.frames_since_emptied.map(|frames| frames + 1);
        self.frames_since_emptied = frames.filter(|frames| *frames < FRAMES_TO_REFILL);
    }

    /// Notes a present that waited. If there is a backlog, the caller must let it run out.
    pub fn explain_wait(&mut self) -> Wait {
        if !self.is_suspected || self.frames_since_emptied == Some(0) {
            // An empty queue would have taken the picture at once.
            *self = Self::default();
            return Wait::OwnVblank;
        }
        match self.frames_since_emptied.replace(0) {
            None => Wait::Backlog,
            Some(_) => Wait::BacklogAgain,
        }
    }
}
