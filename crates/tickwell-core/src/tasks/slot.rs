//! The storage of one timer. `Timers` owns the slots, and the wheel orders them.

use super::buckets::Position;
use super::{Group, Missed};
use crate::reuse::clone_in_place;

/// Where a slot's timer is at present.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Location {
    /// In the wheel's `list`, at `position`, unless that list has been opened.
    Listed,
    /// In the sorted part of the wheel's open bucket.
    Sorted,
    /// In the wheel's heap of timers that were added after their bucket was opened.
    Late,
    /// Out of the wheel. `due` holds the time that it has left.
    Paused,
    /// No timer. `left` holds the next free slot.
    Free,
}

/// One timer. The order of the fields is fixed, because the wheel reads the first and the last,
/// which brings the whole slot into the cache before the timer fires.
#[derive(Debug)]
#[repr(C)]
pub(super) struct Slot<T> {
    pub due: u64,
    /// Counts up with each new timer, so it is both the order of creation and a generation.
    pub serial: u64,
    pub period: u64,
    pub payload: Option<T>,
    /// Firings to come, or 0 for no limit.
    pub left: u32,
    pub position: Position,
    pub group: Option<Group>,
    pub list: u16,
    pub missed: Missed,
    pub location: Location,
}

clone_in_place!([T: Clone] for Slot<T>: payload);

impl<T> Slot<T> {
    /// Holds a timer that the wheel has just given up, with one firing left and no time to wait.
    #[inline]
    pub fn keep_paused(&mut self) {
        self.location = Location::Paused;
        self.due = 0;
        self.left = 1;
    }

    /// How many later firings are due as well and are to be merged or skipped.
    #[inline]
    pub fn periods_behind(&self, now: u64, merges_all: bool) -> u64 {
        if (self.missed == Missed::Deliver && !merges_all) || self.period == 0 {
            return 0;
        }
        let most = if self.left == 0 { u64::MAX - 1 } else { u64::from(self.left) - 1 };
        ((now - self.due) / self.period).min(most)
    }
}
