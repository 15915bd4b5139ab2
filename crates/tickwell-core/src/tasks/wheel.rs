//! Finds the next timer that is due, in exact order, without keeping all the timers sorted.
//!
//! Time is cut into buckets of 2^24 ns (17 ms). The next 1,024 buckets (17 s, one *lap*) form a
//! ring, and later timers wait in lists by the highest bit in which their lap differs from the
//! present one. A bucket is sorted only when time reaches it and *opens* it. A large one is sorted a
//! sixteenth at a time, so that its timers are still in the processor's cache when they fire.
//!
//! Nothing in an open bucket is searched for when a timer is cancelled or moved. It just goes stale.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::buckets::Buckets;
use super::timers::{Place, Slot};

const BUCKET_BITS: u32 = 24;
const LAP_BITS: u32 = 10;
const RING: usize = 1 << LAP_BITS;
const FAR_LISTS: usize = (64 - BUCKET_BITS - LAP_BITS) as usize;
/// The list of timers that were added too soon for the ring, and wait for the next pass to begin.
const FRESH: usize = RING + FAR_LISTS;
/// An item of a list is a slot's number, below the sixteenth of its bucket in which it is due.
pub(super) const SLOT_BITS: u32 = 28;
/// A bucket with up to this many timers is sorted at one go.
const SMALL: usize = 1024;
/// Room for the worst case is set aside for up to this many timers.
const MOST_RESERVED: usize = 64;

fn slot_of(item: u32) -> usize {
    (item & ((1 << SLOT_BITS) - 1)) as usize
}

/// A latecomer's turn. Ordered by deadline, then by creation.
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

    fn is_current<T>(self, slots: &[Slot<T>]) -> bool {
        slots[self.slot as usize].place == Place::Late && Self::of(slots, self.slot) == self
    }
}

#[derive(Clone, Debug)]
pub(super) struct Wheel {
    buckets: Buckets<{ FRESH + 1 }>,
    /// The first bucket that has not been opened.
    cursor: u64,
    /// The open bucket's items that are not sorted yet, with the earliest sixteenth at the end.
    staged: Vec<u32>,
    /// Those that are, with the earliest at the end: each its time in the bucket above its slot.
    sorted: Vec<u64>,
    /// Timers that fell before the cursor after their bucket was opened.
    latecomers: BinaryHeap<Reverse<Turn>>,
    scratch: Vec<u32>,
}

impl Wheel {
    pub const fn new() -> Self {
        Self {
            buckets: Buckets::new(),
            cursor: 0,
            staged: Vec::new(),
            sorted: Vec::new(),
            latecomers: BinaryHeap::new(),
            scratch: Vec::new(),
        }
    }

    /// Makes room for `timers` however their deadlines fall, so that the first frame in which many
    /// periods happen to meet does not allocate. Greater numbers even out by themselves.
    pub fn reserve_for(&mut self, timers: usize) {
        let room = timers.min(MOST_RESERVED);
        self.buckets.reserve_for(room);
        self.staged.reserve_exact(room.saturating_sub(self.staged.len()));
        self.sorted.reserve_exact(room.saturating_sub(self.sorted.len()));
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
        let list = match bucket.checked_sub(self.cursor) {
            Some(ahead) if ahead < RING as u64 => bucket as usize % RING,
            Some(_) => RING + ((bucket ^ self.cursor) >> LAP_BITS).ilog2() as usize,
            None => {
                slots[slot as usize].place = Place::Late;
                return self.latecomers.push(Reverse(Turn::of(slots, slot)));
            }
        };
        self.list(slots, slot, list);
    }

    pub fn remove<T>(&mut self, slots: &mut [Slot<T>], slot: u32) {
        let timer = &slots[slot as usize];
        let position = timer.position;
        if timer.place == Place::Listed
            && !is_staged(timer, self.cursor)
            && let Some(moved) = self.buckets.remove(timer.list.into(), position)
        {
            slots[slot_of(moved)].position = position;
        }
    }

    #[inline]
    pub fn begin_pass<T>(&mut self, slots: &mut [Slot<T>]) {
        if self.buckets.first_occupied(FRESH, FRESH + 1).is_some() {
            if self.latecomers.len() > 2 * slots.len() {
                // Timers that are moved again and again while time stands still would pile up.
                let mut turns = core::mem::take(&mut self.latecomers).into_sorted_vec();
                turns.dedup();
                turns.retain(|turn| turn.0.is_current(slots));
                self.latecomers = turns.into();
            }
            self.requeue(slots, FRESH..FRESH + 1);
        }
    }

    /// Takes the earliest timer that is due by `now`. The caller queues it again or frees it.
    #[inline]
    pub fn pop<T>(&mut self, slots: &mut [Slot<T>], now: u64) -> Option<u32> {
        match self.sorted.last().map(|&key| (key as u32, &slots[key as u32 as usize])) {
            Some((index, slot)) if slot.place == Place::Sorted && self.latecomers.is_empty() => {
                (slot.due <= now).then(|| self.sorted.pop())?.map(|_| index)
            }
            _ => self.pop_slowly(slots, now),
        }
    }

    fn pop_slowly<T>(&mut self, slots: &mut [Slot<T>], now: u64) -> Option<u32> {
        loop {
            let first = self.sorted.last().map(|&key| Turn::of(slots, key as u32));
            match (first, self.latecomers.peek().map(|turn| turn.0)) {
                (Some(first), _) if slots[first.slot as usize].place != Place::Sorted => {
                    self.sorted.pop();
                }
                (None, _) if !self.staged.is_empty() => self.sort_next(slots),
                (_, Some(late)) if !late.is_current(slots) => _ = self.latecomers.pop(),
                (_, Some(late)) if first.is_none_or(|first| late < first) => {
                    return (late.due <= now).then(|| self.latecomers.pop())?.map(|_| late.slot);
                }
                (Some(first), _) => {
                    return (first.due <= now).then(|| self.sorted.pop())?.map(|_| first.slot);
                }
                (None, _) => self.open_next(slots, now >> BUCKET_BITS)?,
            }
        }
    }

    pub fn next_due<T>(&self, slots: &[Slot<T>]) -> Option<u64> {
        let sorted = self.sorted.iter().rev().map(|&key| &slots[key as u32 as usize]);
        let sorted = sorted.filter(|slot| slot.place == Place::Sorted).take(1);
        let staged = self.staged.iter().map(|&item| &slots[slot_of(item)]);
        let staged = staged.filter(|slot| is_staged(slot, self.cursor));
        let ring = self.next_in_ring().map(|bucket| bucket as usize % RING);
        let lists = [ring, self.buckets.first_occupied(RING, FRESH), Some(FRESH)];
        let listed = lists.into_iter().flatten().flat_map(|list| self.buckets.iter(list));
        let listed = listed.map(|item| &slots[slot_of(item)]);
        let late = self.latecomers.iter().filter(|turn| turn.0.is_current(slots));
        sorted
            .chain(staged)
            .chain(listed)
            .map(|slot| slot.due)
            .chain(late.map(|turn| turn.0.due))
            .min()
    }

    #[inline]
    fn list<T>(&mut self, slots: &mut [Slot<T>], index: u32, list: usize) {
        let slot = &mut slots[index as usize];
        let sixteenth = (slot.due >> (BUCKET_BITS - 4)) as u32;
        slot.position = self.buckets.push(list, sixteenth << SLOT_BITS | index);
        (slot.place, slot.list) = (Place::Listed, list as u16);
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
                self.buckets.drain(near as usize % RING, &mut self.staged);
                if self.staged.len() > SMALL {
                    self.staged.sort_unstable_by(|a, b| b.cmp(a));
                }
                self.move_cursor(slots, near + 1);
                return Some(());
            }
            self.move_cursor(slots, far.min(last + 1));
        }
        None
    }

    /// Sorts the next part of the open bucket.
    fn sort_next<T>(&mut self, slots: &mut [Slot<T>]) {
        let from = match self.staged[..] {
            [.., last] if self.staged.len() > SMALL => {
                self.staged.partition_point(|item| item >> SLOT_BITS > last >> SLOT_BITS)
            }
            _ => 0,
        };
        // A tight loop over independent slots lets their cache misses overlap.
        for &item in &self.staged[from..] {
            let slot = &mut slots[slot_of(item)];
            if is_staged(slot, self.cursor) {
                slot.place = Place::Sorted;
                self.sorted.push((slot.due % (1 << BUCKET_BITS)) << 32 | slot_of(item) as u64);
            }
        }
        self.staged.truncate(from);
        sort_descending(&mut self.sorted);
        // Slots are reused, so among equal deadlines their order is not always that of creation.
        let serial = |key: &u64| Reverse(slots[*key as u32 as usize].serial);
        let is_amiss =
            |pair: &[u64]| (pair[0] >> 32 == pair[1] >> 32) & (serial(&pair[0]) > serial(&pair[1]));
        if self.sorted.windows(2).any(is_amiss) {
            let ties = self.sorted.chunk_by_mut(|a, b| a >> 32 == b >> 32);
            ties.for_each(|tie| tie.sort_unstable_by_key(serial));
        }
    }

    #[inline]
    fn next_in_ring(&self) -> Option<u64> {
        let here = self.cursor as usize % RING;
        let ahead = self.buckets.first_occupied(here, RING);
        let list = ahead.or_else(|| Some(self.buckets.first_occupied(0, here)? + RING))?;
        Some(self.cursor + (list - here) as u64)
    }

    /// Moves over empty buckets. On entering a new lap, far timers are brought nearer.
    #[inline]
    fn move_cursor<T>(&mut self, slots: &mut [Slot<T>], cursor: u64) {
        let changed = (self.cursor ^ cursor) >> LAP_BITS;
        self.cursor = cursor;
        if let Some(level) = changed.checked_ilog2() {
            self.requeue(slots, RING..FRESH.min(RING + level as usize + 1));
        }
    }

    fn requeue<T>(&mut self, slots: &mut [Slot<T>], lists: Range<usize>) {
        self.scratch.clear();
        lists.for_each(|list| self.buckets.drain(list, &mut self.scratch));
        for index in 0..self.scratch.len() {
            self.queue(slots, slot_of(self.scratch[index]) as u32);
        }
        if self.scratch.capacity() > slots.len() / 8 + 2 * MOST_RESERVED {
            // Only a rare burst needs this much, so do not keep it.
            self.scratch = Vec::new();
        }
    }
}

/// Whether a timer's list has been opened, and the timer not yet sorted.
#[inline]
fn is_staged<T>(slot: &Slot<T>, cursor: u64) -> bool {
    (slot.place == Place::Listed)
        & (usize::from(slot.list) < RING)
        & (slot.due >> BUCKET_BITS < cursor)
}

/// For a few distinct keys, counting the greater ones beats a sort, whose branches are guesswork.
#[inline]
fn sort_descending(keys: &mut [u64]) {
    let mut copy = [0; 20];
    match copy.get_mut(..keys.len()) {
        Some(copy) => {
            copy.copy_from_slice(keys);
            for &key in &*copy {
                keys[copy.iter().filter(|&&other| other > key).count()] = key;
            }
        }
        None => keys.sort_unstable_by(|a, b| b.cmp(a)),
    }
}
