//! Finds the next timer that is due, in exact order, without keeping all the timers sorted.
//!
//! Time is cut into buckets of 2^24 ns (17 ms). The next 1,024 buckets (17 s, one *lap*) form a
//! ring, and later timers wait in lists by the highest bit in which their lap differs from the
//! present one. A bucket is sorted only when time reaches it and *opens* it.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;

use super::buckets::{Buckets, Position};
use super::timers::{Place, Slot};

const BUCKET_BITS: u32 = 24;
const LAP_BITS: u32 = 10;
const RING: usize = 1 << LAP_BITS;
const FAR_LISTS: usize = (64 - BUCKET_BITS - LAP_BITS) as usize;
/// The list of timers that were added too soon for the ring, and wait for the next pass to begin.
const FRESH: usize = RING + FAR_LISTS;
/// Room for the worst case is set aside for up to this many timers. It takes 76 bytes for each.
const MOST_RESERVED: usize = 64;

/// A timer's turn. Ordered by deadline, then by creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Turn {
    due: u64,
    serial: u64,
    slot: u32,
}

impl Turn {
    fn of<T>(slots: &[Slot<T>], slot: u32) -> Self {
        let Slot { due, serial, .. } = slots[slot as usize];
        Self { due, serial, slot }
    }

    /// Open turns are not searched for when a timer is cancelled or moved; they just go stale.
    #[inline]
    fn is_current<T>(self, slots: &[Slot<T>]) -> bool {
        let slot = &slots[self.slot as usize];
        slot.place == Place::Open && slot.serial == self.serial && slot.due == self.due
    }

    /// One integer that sorts as the turn does among those of its bucket.
    #[inline]
    fn pack(self) -> u128 {
        let within = u128::from(self.due & ((1 << BUCKET_BITS) - 1));
        within << 96 | u128::from(self.serial) << 32 | u128::from(self.slot)
    }

    #[inline]
    fn unpack(packed: u128, bucket: u64) -> Self {
        let due = bucket << BUCKET_BITS | (packed >> 96) as u64;
        Self { due, serial: (packed >> 32) as u64, slot: packed as u32 }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Wheel {
    buckets: Buckets<{ FRESH + 1 }>,
    /// The first bucket that has not been opened.
    cursor: u64,
    /// The packed turns of the bucket opened last, with the earliest at the end.
    open: Vec<u128>,
    open_bucket: u64,
    /// Turns that fell before the cursor after their bucket was opened.
    latecomers: BinaryHeap<Reverse<Turn>>,
    scratch: Vec<u32>,
}

impl Wheel {
    pub const fn new() -> Self {
        Self {
            buckets: Buckets::new(),
            cursor: 0,
            open: Vec::new(),
            open_bucket: 0,
            latecomers: BinaryHeap::new(),
            scratch: Vec::new(),
        }
    }

    /// Makes room for `timers` however their deadlines fall, so that the first frame in which many
    /// periods happen to meet does not allocate.
    pub fn reserve_for(&mut self, timers: usize) {
        let room = timers.min(MOST_RESERVED);
        self.buckets.reserve_for(room);
        self.open.reserve_exact(room.saturating_sub(self.open.len()));
        self.latecomers.reserve_exact(room.saturating_sub(self.latecomers.len()));
        self.scratch.reserve_exact(room.saturating_sub(self.scratch.len()));
    }

    /// Adds a timer that must not fire before the next pass, given that this one runs to `now`.
    pub fn add<T>(&mut self, slots: &mut [Slot<T>], slot: u32, now: u64) {
        let due = slots[slot as usize].due;
        if due <= now || due >> BUCKET_BITS < self.cursor {
            self.list(slots, slot, FRESH);
        } else {
            self.queue(slots, slot);
        }
    }

    /// Queues a timer for its deadline, which may lie within this pass.
    #[inline]
    pub fn queue<T>(&mut self, slots: &mut [Slot<T>], slot: u32) {
        let bucket = slots[slot as usize].due >> BUCKET_BITS;
        match bucket.checked_sub(self.cursor) {
            Some(ahead) if ahead < RING as u64 => self.list(slots, slot, bucket as usize % RING),
            Some(_) => {
                let level = ((bucket ^ self.cursor) >> LAP_BITS).ilog2();
                self.list(slots, slot, RING + level as usize);
            }
            None => {
                slots[slot as usize].place = Place::Open;
                self.latecomers.push(Reverse(Turn::of(slots, slot)));
            }
        }
    }

    pub fn remove<T>(&mut self, slots: &mut [Slot<T>], slot: u32) {
        let Slot { place, position, .. } = slots[slot as usize];
        if place == Place::Listed
            && let Some(moved) = self.buckets.remove(position)
        {
            slots[moved as usize].position = position;
        }
    }

    #[inline]
    pub fn begin_pass<T>(&mut self, slots: &mut [Slot<T>]) {
        if self.buckets.first_occupied(FRESH, FRESH + 1).is_some() {
            if self.latecomers.len() > 2 * slots.len() {
                // Timers that are moved again and again while time stands still would pile up.
                self.latecomers.retain(|turn| turn.0.is_current(slots));
            }
            self.requeue(slots, FRESH..FRESH + 1);
        }
    }

    /// Takes the earliest timer that is due by `now`. The caller queues it again or frees it.
    #[inline]
    pub fn pop<T>(&mut self, slots: &mut [Slot<T>], now: u64) -> Option<u32> {
        loop {
            let sorted = self.open.last().map(|&packed| Turn::unpack(packed, self.open_bucket));
            let late = self.latecomers.peek().map(|turn| turn.0);
            let Some(turn) = [sorted, late].into_iter().flatten().min() else {
                self.open_next(slots, now >> BUCKET_BITS)?;
                continue;
            };
            if turn.due > now {
                return None;
            }
            if late == Some(turn) {
                self.latecomers.pop();
            } else {
                self.open.pop();
            }
            if turn.is_current(slots) {
                return Some(turn.slot);
            }
        }
    }

    pub fn next_due<T>(&self, slots: &[Slot<T>]) -> Option<u64> {
        let sorted = self.open.iter().rev().map(|&packed| Turn::unpack(packed, self.open_bucket));
        let sorted = sorted.filter(|turn| turn.is_current(slots)).take(1);
        let late = self.latecomers.iter().map(|turn| turn.0).filter(|turn| turn.is_current(slots));
        let ring = self.next_in_ring().map(|bucket| bucket as usize % RING);
        let lists = [ring, self.buckets.first_occupied(RING, FRESH), Some(FRESH)];
        let listed = lists.into_iter().flatten().flat_map(|list| self.buckets.iter(list));
        let listed = listed.map(|slot| slots[slot as usize].due);
        sorted.chain(late).map(|turn| turn.due).chain(listed).min()
    }

    #[inline]
    fn list<T>(&mut self, slots: &mut [Slot<T>], slot: u32, list: usize) {
        let position: Position = self.buckets.push(list, slot);
        let slot = &mut slots[slot as usize];
        (slot.place, slot.position) = (Place::Listed, position);
    }

    /// Opens the next bucket that holds timers, unless that lies beyond bucket `last`.
    fn open_next<T>(&mut self, slots: &mut [Slot<T>], last: u64) -> Option<()> {
        while self.cursor <= last {
            let near = self.next_in_ring().unwrap_or(u64::MAX);
            let far = self.buckets.first_occupied(RING, FRESH).map_or(u64::MAX, |list| {
                let bit = (list - RING) as u32 + LAP_BITS;
                (self.cursor >> bit | 1) << bit
            });
            if near < far && near <= last {
                self.scratch.clear();
                self.buckets.drain(near as usize % RING, &mut self.scratch);
                // A tight loop over independent slots lets their cache misses overlap.
                self.open.extend(self.scratch.iter().map(|&slot| {
                    slots[slot as usize].place = Place::Open;
                    Turn::of(slots, slot).pack()
                }));
                self.open.sort_unstable_by(|a, b| b.cmp(a));
                self.open_bucket = near;
                self.move_cursor(slots, near + 1);
                return Some(());
            }
            self.move_cursor(slots, far.min(last + 1));
        }
        None
    }

    fn next_in_ring(&self) -> Option<u64> {
        let here = self.cursor as usize % RING;
        let ahead = self.buckets.first_occupied(here, RING);
        let list = ahead.or_else(|| Some(self.buckets.first_occupied(0, here)? + RING))?;
        Some(self.cursor + (list - here) as u64)
    }

    /// Moves over empty buckets. On entering a new lap, far timers are brought nearer.
    fn move_cursor<T>(&mut self, slots: &mut [Slot<T>], cursor: u64) {
        let changed = (self.cursor ^ cursor) >> LAP_BITS;
        self.cursor = cursor;
        if let Some(level) = changed.checked_ilog2() {
            self.requeue(slots, RING..FRESH.min(RING + level as usize + 1));
        }
    }

    fn requeue<T>(&mut self, slots: &mut [Slot<T>], lists: core::ops::Range<usize>) {
        self.scratch.clear();
        lists.for_each(|list| self.buckets.drain(list, &mut self.scratch));
        for index in 0..self.scratch.len() {
            self.queue(slots, self.scratch[index]);
        }
        if self.scratch.capacity() > slots.len() / 16 + 2 * MOST_RESERVED {
            // Only a rare burst needs this much, so do not keep it.
            self.scratch = Vec::new();
        }
    }
}
