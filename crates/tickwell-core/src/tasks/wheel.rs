//! Finds the next timer that is due, in exact order, without keeping all the timers sorted.
//!
//! Time is cut into buckets of 2^24 ns (17 ms). The next 1,024 buckets (17 s, one *lap*) form a
//! ring, and later timers wait in lists by the highest bit in which their lap differs from the
//! present one. A bucket is sorted only when time reaches it and *opens* it. A large one is sorted a
//! sixteenth at a time, so that its timers are still in the processor's cache when they fire.
//!
//! Cancelling or moving a timer does not search the open bucket. Its entry there goes stale, and is
//! skipped when it is reached.

use alloc::collections::BinaryHeap;
use alloc::vec::Vec;
use core::cmp::Reverse;
use core::ops::Range;

use super::buckets::Buckets;
use super::slot::{Location, Slot};
use crate::reuse::clone_in_place;

const BUCKET_BITS: u32 = 24;
const LAP_BITS: u32 = 10;
const RING: usize = 1 << LAP_BITS;
const FAR_LISTS: usize = (64 - BUCKET_BITS - LAP_BITS) as usize;
/// The list of timers that were added too soon for the ring, and wait for the next pass to begin.
const NEXT_PASS: usize = RING + FAR_LISTS;
/// An item of a list holds a slot's index in its low 28 bits. The top 4 bits say in which sixteenth
/// of its bucket the timer is due.
pub(super) const SLOT_BITS: u32 = 28;
/// A bucket with up to this many timers is sorted at one go.
const MAX_SORTED_AT_ONCE: usize = 1024;
/// Where no more than this many are sorted at once, all the timers fit in the processor's cache.
const MAX_WITHOUT_PREFETCH: usize = 32;
/// Room for the worst case is set aside for up to this many timers.
const MAX_RESERVED: usize = 64;

fn slot_of(item: u32) -> usize {
    (item & ((1 << SLOT_BITS) - 1)) as usize
}

/// A timer's position in the firing order: by deadline, then by creation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct OrderKey {
    due: u64,
    serial: u64,
    slot: u32,
}

impl OrderKey {
    fn of<T>(slots: &[Slot<T>], slot: u32) -> Self {
        let Slot { due, serial, .. } = slots[slot as usize];
        Self { due, serial, slot }
    }

    fn is_current<T>(self, slots: &[Slot<T>]) -> bool {
        slots[self.slot as usize].location == Location::Late && Self::of(slots, self.slot) == self
    }
}

#[derive(Debug, Default)]
pub(super) struct Wheel {
    buckets: Buckets<{ NEXT_PASS + 1 }>,
    /// The first bucket that has not been opened.
    cursor: u64,
    /// The open bucket's items that are not sorted yet, with the earliest sixteenth at the end.
    staged: Vec<u32>,
    /// The open bucket's sorted items, with the earliest at the end. Each holds the timer's time
    /// within the bucket in its high 32 bits, and its slot's index in the low ones.
    sorted: Vec<u64>,
    /// Timers that fell before the cursor after their bucket was opened.
    late_heap: BinaryHeap<Reverse<OrderKey>>,
    scratch: Vec<u32>,
}

clone_in_place!(Wheel: buckets, staged, sorted, late_heap, scratch);

impl Wheel {
    /// An empty wheel, for timers whose present pass runs to `now`.
    pub fn at(now: u64) -> Self {
        Self { cursor: now >> BUCKET_BITS, ..Self::default() }
    }

    /// Makes room for `timers` however their deadlines fall, so that the first frame in which many
    /// periods coincide does not allocate. Beyond `MAX_RESERVED`, the load evens out between frames.
    pub fn reserve_for(&mut self, timers: usize) {
        let room = timers.min(MAX_RESERVED);
        self.buckets.reserve_for(room);
        self.staged.reserve_exact(room.saturating_sub(self.staged.len()));
        self.sorted.reserve_exact(room.saturating_sub(self.sorted.len()));
        self.late_heap.reserve_exact(room.saturating_sub(self.late_heap.len()));
        self.scratch.reserve_exact(room.saturating_sub(self.scratch.len()));
    }

    /// Adds a timer that must not fire before the next pass, given that this one runs to `now`.
    pub fn add<T>(&mut self, slots: &mut [Slot<T>], slot: u32, now: u64) {
        let due = slots[slot as usize].due;
        if due <= now || due >> BUCKET_BITS < self.cursor {
            self.list(slots, slot, NEXT_PASS);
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
                slots[slot as usize].location = Location::Late;
                return self.late_heap.push(Reverse(OrderKey::of(slots, slot)));
            }
        };
        self.list(slots, slot, list);
    }

    pub fn remove<T>(&mut self, slots: &mut [Slot<T>], slot: u32) {
        let timer = &slots[slot as usize];
        let position = timer.position;
        if timer.location == Location::Listed
            && !is_staged(timer, self.cursor)
            && let Some(moved) = self.buckets.remove(timer.list.into(), position)
        {
            slots[slot_of(moved)].position = position;
        }
    }

    #[inline]
    pub fn begin_pass<T>(&mut self, slots: &mut [Slot<T>]) {
        if self.buckets.first_occupied(NEXT_PASS, NEXT_PASS + 1).is_some() {
            if self.late_heap.len() > 2 * slots.len() {
                // Timers that are moved again and again while time stands still would pile up.
                let mut keys = core::mem::take(&mut self.late_heap).into_sorted_vec();
                keys.dedup();
                keys.retain(|entry| entry.0.is_current(slots));
                self.late_heap = keys.into();
            }
            self.requeue(slots, NEXT_PASS..NEXT_PASS + 1);
        }
    }

    /// Takes the earliest timer that is due by `now`. The caller queues it again or frees it.
    /// `prefetch` is shown the payloads that are about to fire, many in a row.
    #[inline]
    pub fn pop<T>(
        &mut self,
        slots: &mut [Slot<T>],
        now: u64,
        prefetch: impl Fn(&T),
    ) -> Option<u32> {
        match self.sorted.last().map(|&key| (key as u32, &slots[key as u32 as usize])) {
            Some((index, slot))
                if slot.location == Location::Sorted && self.late_heap.is_empty() =>
            {
                (slot.due <= now).then(|| self.sorted.pop())?.map(|_| index)
            }
            _ => self.pop_slowly(slots, now, prefetch),
        }
    }

    fn pop_slowly<T>(
        &mut self,
        slots: &mut [Slot<T>],
        now: u64,
        prefetch: impl Fn(&T),
    ) -> Option<u32> {
        loop {
            let first = self.sorted.last().map(|&key| OrderKey::of(slots, key as u32));
            match (first, self.late_heap.peek().map(|entry| entry.0)) {
                (Some(first), _) if slots[first.slot as usize].location != Location::Sorted => {
                    self.sorted.pop();
                }
                (None, _) if !self.staged.is_empty() => {
                    self.sort_next(slots);
                    let sorted = self.sorted.iter().map(|&key| &slots[key as u32 as usize]);
                    sorted.filter_map(|slot| slot.payload.as_ref()).for_each(&prefetch);
                }
                (_, Some(late)) if !late.is_current(slots) => _ = self.late_heap.pop(),
                (_, Some(late)) if first.is_none_or(|first| late < first) => {
                    return (late.due <= now).then(|| self.late_heap.pop())?.map(|_| late.slot);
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
        let sorted = sorted.filter(|slot| slot.location == Location::Sorted).take(1);
        let staged = self.staged.iter().map(|&item| &slots[slot_of(item)]);
        let staged = staged.filter(|slot| is_staged(slot, self.cursor));
        let ring = self.next_in_ring().map(|bucket| bucket as usize % RING);
        let lists = [ring, self.buckets.first_occupied(RING, NEXT_PASS), Some(NEXT_PASS)];
        let listed = lists.into_iter().flatten().flat_map(|list| self.buckets.iter(list));
        let listed = listed.map(|item| &slots[slot_of(item)]);
        let late = self.late_heap.iter().filter(|entry| entry.0.is_current(slots));
        sorted
            .chain(staged)
            .chain(listed)
            .map(|slot| slot.due)
            .chain(late.map(|entry| entry.0.due))
            .min()
    }

    #[inline]
    fn list<T>(&mut self, slots: &mut [Slot<T>], index: u32, list: usize) {
        let slot = &mut slots[index as usize];
        let sixteenth = (slot.due >> (BUCKET_BITS - 4)) as u32;
        slot.position = self.buckets.push(list, sixteenth << SLOT_BITS | index);
        slot.location = Location::Listed;
        slot.list = list as u16;
    }

    /// Opens the next bucket that holds timers, unless that lies beyond bucket `last`.
    fn open_next<T>(&mut self, slots: &mut [Slot<T>], last: u64) -> Option<()> {
        while self.cursor <= last {
            let near = self.next_in_ring().unwrap_or(u64::MAX);
            let far = self.buckets.first_occupied(RING, NEXT_PASS).map_or(u64::MAX, |list| {
                let bit = (list - RING) as u32 + LAP_BITS;
                (self.cursor >> bit | 1) << bit
            });
            if near < far && near <= last {
                self.buckets.drain(near as usize % RING, &mut self.staged);
                if self.staged.len() > MAX_SORTED_AT_ONCE {
                    sort_staged(&mut self.staged);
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
            [.., last] if self.staged.len() > MAX_SORTED_AT_ONCE => {
                self.staged.partition_point(|item| item >> SLOT_BITS > last >> SLOT_BITS)
            }
            _ => 0,
        };
        if self.staged.len() - from > MAX_WITHOUT_PREFETCH {
            // A loop that only reads has far more cache misses under way at once than the next one.
            let due = self.staged[from..].iter().map(|&item| &slots[slot_of(item)]);
            core::hint::black_box(due.fold(0, |sum, slot| sum ^ slot.due ^ slot.location as u64));
        }
        for &item in &self.staged[from..] {
            let slot = &mut slots[slot_of(item)];
            if is_staged(slot, self.cursor) {
                slot.location = Location::Sorted;
                self.sorted.push((slot.due % (1 << BUCKET_BITS)) << 32 | slot_of(item) as u64);
            }
        }
        self.staged.truncate(from);
        sort_descending(&mut self.sorted);
        // Slots are reused, so among equal deadlines their order is not always that of creation.
        let serial = |key: &u64| Reverse(slots[*key as u32 as usize].serial);
        let is_out_of_order =
            |pair: &[u64]| (pair[0] >> 32 == pair[1] >> 32) & (serial(&pair[0]) > serial(&pair[1]));
        if self.sorted.windows(2).any(is_out_of_order) {
            sort_ties(&mut self.sorted, &serial);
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
            self.requeue(slots, RING..NEXT_PASS.min(RING + level as usize + 1));
        }
    }

    fn requeue<T>(&mut self, slots: &mut [Slot<T>], lists: Range<usize>) {
        self.scratch.clear();
        lists.for_each(|list| self.buckets.drain(list, &mut self.scratch));
        for index in 0..self.scratch.len() {
            self.queue(slots, slot_of(self.scratch[index]) as u32);
        }
        if self.scratch.capacity() > slots.len() / 8 + 2 * MAX_RESERVED {
            // Only a rare burst needs this much, so do not keep it.
            self.scratch = Vec::new();
        }
    }
}

/// Whether a timer's deadline has come by `now`, but it was added too late for this pass.
pub(super) fn waits_for_next_pass<T>(slot: &Slot<T>, now: u64) -> bool {
    slot.location == Location::Listed && usize::from(slot.list) == NEXT_PASS && slot.due <= now
}

/// Whether a timer's list has been opened, and the timer not yet sorted.
#[inline]
fn is_staged<T>(slot: &Slot<T>, cursor: u64) -> bool {
    (slot.location == Location::Listed)
        & (usize::from(slot.list) < RING)
        & (slot.due >> BUCKET_BITS < cursor)
}

/// Sorts distinct keys, greatest first. For up to 20, it places each by counting the greater ones,
/// which is faster than a sort because it has no branches to mispredict.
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

// These two are not generic, since a sort is much code to compile for each type of payload.

fn sort_staged(items: &mut [u32]) {
    items.sort_unstable_by(|a, b| b.cmp(a));
}

fn sort_ties(keys: &mut [u64], serial: &dyn Fn(&u64) -> Reverse<u64>) {
    keys.chunk_by_mut(|a, b| a >> 32 == b >> 32).for_each(|tie| tie.sort_unstable_by_key(serial));
}
