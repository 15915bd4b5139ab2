//! Timers that hold plain data.

mod saved;

use alloc::vec::Vec;
use core::time::Duration;

pub(crate) use self::saved::SavedTimers;
use super::buckets::{Position, make_room};
use super::slot::{Location, Slot};
use super::wheel::{SLOT_BITS, Wheel};
use super::{Group, GroupIndex, Missed, Schedule};
use crate::reuse::clone_in_place;
use crate::time::{GameInstant, Instant, nanos};

/// Names one timer. Once that timer has ended, the handle matches nothing, for ever.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
pub struct TimerId {
    slot: u32,
    serial: u64,
}

impl TimerId {
    pub(crate) fn serial(self) -> u64 {
        self.serial
    }
}

/// Options with which the loop pops its own timers. [`Timers::pop`] uses the defaults.
#[derive(Clone, Copy, Default)]
pub(crate) struct PopOptions {
    /// A timer that will not fire again is paused and kept, and the caller ends it.
    pub keeps_last: bool,
    /// Missed firings that would be delivered one by one are merged.
    pub merges_missed: bool,
}

/// One firing of a timer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Firing<T, I = GameInstant> {
    /// The timer that fired.
    pub id: TimerId,
    /// When it was due, which may be earlier than now.
    pub due: I,
    /// How many firings this stands for: 1, unless missed ones were merged.
    pub count: u64,
    /// What the timer holds.
    pub payload: T,
}

/// Any number of timers, each holding a `T`. They fire by deadline, then by order of creation.
///
/// This is plain data: keep it in the game's state, and a clone of that state holds the timers too.
///
/// Adding and cancelling take constant time, or logarithmic time for a timer in a group. A pass
/// starts with [`advance_to`](Self::advance_to); a timer added during a pass fires in the next one
/// at the earliest, and a cancel counts at once.
///
/// ```
/// use std::time::Duration;
/// use tickwell_core::{GameInstant, Schedule, Timers};
///
/// let mut timers: Timers<&str> = Timers::new();
/// timers.add(Schedule::every(Duration::from_secs(2))?, "drip");
/// timers.add(Schedule::after(Duration::from_secs(3)), "boom");
///
/// timers.advance_to(GameInstant::ZERO + Duration::from_secs(4));
/// let fired: Vec<_> = std::iter::from_fn(|| timers.pop()).map(|firing| firing.payload).collect();
/// assert_eq!(fired, ["drip", "boom", "drip"]);
/// # Ok::<(), tickwell_core::ZeroPeriod>(())
/// ```
#[derive(Debug)]
pub struct Timers<T, I = GameInstant> {
    slots: Vec<Slot<T>>,
    wheel: Wheel,
    now: I,
    free: u32,
    len: usize,
    serial: u64,
    next_group: Group,
    /// The slots of each group's timers.
    groups: GroupIndex<u32>,
}

clone_in_place!([T: Clone, I: Copy] for Timers<T, I>: slots, wheel; groups);

impl<T, I: Instant> Default for Timers<T, I> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T, I: Instant> Timers<T, I> {
    /// No timers, at time zero.
    pub fn new() -> Self {
        Self {
            slots: Vec::new(),
            wheel: Wheel::at(0),
            now: I::default(),
            free: u32::MAX,
            len: 0,
            serial: 0,
            next_group: Group::FIRST,
            groups: GroupIndex::default(),
        }
    }

    /// The time of the present pass, from which delays are counted.
    pub fn now(&self) -> I {
        self.now
    }

    /// How many timers there are, paused ones included.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Starts a timer. One whose schedule allows no firing has ended by the time this returns.
    ///
    /// # Panics
    /// Beyond 2^28 (268 million) timers at once, which would take over 12 GiB.
    pub fn add(&mut self, schedule: Schedule, payload: T) -> TimerId {
        self.serial += 1;
        let count = schedule.count();
        if count == Some(0) {
            return TimerId { slot: u32::MAX, serial: self.serial };
        }
        let timer = Slot {
            due: self.now.raw().saturating_add(schedule.delay),
            serial: self.serial,
            period: schedule.period,
            left: count.unwrap_or(0),
            position: Position::default(),
            list: 0,
            group: schedule.group,
            location: Location::Listed,
            missed: schedule.missed,
            payload: Some(payload),
        };
        let mut slot = self.free;
        if let Some(unused) = self.slots.get_mut(slot as usize) {
            self.free = core::mem::replace(unused, timer).left;
        } else {
            slot = self.slots.len() as u32;
            assert!(slot < 1 << SLOT_BITS, "there can be 268 million timers at most");
            if self.slots.len() == self.slots.capacity() {
                make_room(&mut self.slots, 1);
                self.wheel.reserve_for(self.slots.capacity());
            }
            self.slots.push(timer);
        }
        self.len += 1;
        self.groups.insert(schedule.group, slot);
        self.wheel.add(&mut self.slots, slot, self.now.raw());
        TimerId { slot, serial: self.serial }
    }

    /// Starts a pass that runs up to `now`. Time does not go back.
    #[inline]
    pub fn advance_to(&mut self, now: I) {
        self.now = self.now.max(now);
        self.wheel.begin_pass(&mut self.slots);
    }

    /// The next firing of this pass. A timer that will fire again keeps a clone of its payload.
    #[inline]
    pub fn pop(&mut self) -> Option<Firing<T, I>>
    where
        T: Clone,
    {
        self.pop_with(PopOptions::default(), |_| {}).map(|(firing, _)| firing)
    }

    /// Also says whether the timer has been kept beyond its last firing. `prefetch` may read
    /// what a payload points to, which brings that into the cache before its timer fires.
    #[inline(always)]
    pub(crate) fn pop_with(
        &mut self,
        options: PopOptions,
        prefetch: impl Fn(&T),
    ) -> Option<(Firing<T, I>, bool)>
    where
        T: Clone,
    {
        let now = self.now.raw();
        while self.len > 0 {
            let index = self.wheel.pop(&mut self.slots, now, &prefetch)?;
            let slot = &mut self.slots[index as usize];
            let id = TimerId { slot: index, serial: slot.serial };
            let due = slot.due;
            let behind = slot.periods_behind(now, options.merges_missed);
            let skipping = slot.missed == Missed::Skip && behind > 0;
            let count = if skipping { behind } else { behind + 1 };
            let next = due.checked_add(slot.period.saturating_mul(count));
            let next = next.filter(|_| u64::from(slot.left) != count);
            let is_kept = options.keeps_last && next.is_none();
            let payload = match next {
                None if is_kept => {
                    slot.keep_paused();
                    slot.payload.clone()
                }
                None => self.release(index),
                Some(next) => {
                    slot.due = next;
                    slot.left = slot.left.saturating_sub(count as u32);
                    let payload = if skipping { None } else { slot.payload.clone() };
                    self.wheel.queue(&mut self.slots, index);
                    payload
                }
            };
            if let Some(payload) = payload {
                return Some((Firing { id, due: I::from_raw(due), count, payload }, is_kept));
            }
        }
        None
    }

    /// Takes the next timer of this pass as it is, and leaves it paused. The caller moves or ends it.
    #[inline]
    pub(crate) fn pop_and_keep(&mut self, prefetch: impl Fn(&T)) -> Option<(TimerId, I, &mut T)> {
        let index = self.wheel.pop(&mut self.slots, self.now.raw(), prefetch)?;
        let slot = &mut self.slots[index as usize];
        let due = I::from_raw(slot.due);
        slot.keep_paused();
        Some((TimerId { slot: index, serial: slot.serial }, due, slot.payload.as_mut()?))
    }

    pub(crate) fn payloads(&self) -> impl Iterator<Item = &T> {
        self.slots.iter().filter_map(|slot| slot.payload.as_ref())
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = TimerId> {
        let used = self.slots.iter().zip(0..).filter(|(slot, _)| slot.payload.is_some());
        used.map(|(slot, index)| TimerId { slot: index, serial: slot.serial })
    }

    /// The group that [`new_group`](Self::new_group) will give next.
    pub(crate) fn next_group(&self) -> Group {
        self.next_group
    }

    /// About how much memory a clone has on the heap, without what the payloads point to.
    pub(crate) fn heap_bytes(&self) -> usize {
        let wheel = if self.slots.is_empty() { 0 } else { 5 << 10 };
        wheel + self.slots.len() * (size_of::<Slot<T>>() + 16)
    }

    pub(crate) fn payload_mut(&mut self, id: TimerId) -> Option<&mut T> {
        self.find(id)?;
        self.slots[id.slot as usize].payload.as_mut()
    }

    /// When the next timer is due. This searches among the nearest timers, so ask once a pass.
    pub fn next_due(&self) -> Option<I> {
        (self.len > 0).then(|| self.wheel.next_due(&self.slots))?.map(I::from_raw)
    }

    /// The time until a timer's next firing, or `None` if it has ended.
    pub fn remaining(&self, id: TimerId) -> Option<Duration> {
        let slot = self.find(id)?;
        let since = if slot.location == Location::Paused { 0 } else { self.now.raw() };
        Some(Duration::from_nanos(slot.due.saturating_sub(since)))
    }

    /// Ends a timer and returns its payload, or `None` if it had already ended.
    pub fn cancel(&mut self, id: TimerId) -> Option<T> {
        self.find(id)?;
        self.wheel.remove(&mut self.slots, id.slot);
        self.release(id.slot)
    }

    /// Stops a timer's countdown. Returns false if it has ended.
    pub fn pause(&mut self, id: TimerId) -> bool {
        self.pause_after(id, Duration::ZERO)
    }

    /// Pauses a timer as if the call were made `late` after this pass's time.
    pub(crate) fn pause_after(&mut self, id: TimerId, late: Duration) -> bool {
        let Some(slot) = self.find(id) else { return false };
        if slot.location != Location::Paused {
            self.set(id.slot, I::from_raw(slot.due) - (self.now + late), true);
        }
        true
    }

    /// Lets a paused timer go on with the time that it had left. Returns false if it has ended.
    pub fn resume(&mut self, id: TimerId) -> bool {
        self.resume_after(id, Duration::ZERO)
    }

    /// Resumes a timer as if the call were made `late` after this pass's time.
    pub(crate) fn resume_after(&mut self, id: TimerId, late: Duration) -> bool {
        let Some(slot) = self.find(id) else { return false };
        if slot.location == Location::Paused {
            self.set(id.slot, Duration::from_nanos(slot.due) + late, false);
        }
        true
    }

    /// Moves a timer's next firing to `delay` from now; repeats follow on from there, and a paused
    /// timer stays paused. Returns false if it has ended.
    pub fn reschedule(&mut self, id: TimerId, delay: Duration) -> bool {
        let paused = self.find(id).map(|slot| slot.location == Location::Paused);
        paused.map(|paused| self.set(id.slot, delay, paused)).is_some()
    }

    /// Does what [`reschedule`](Self::reschedule) and then `pause` or `resume` would, and gives the payload.
    #[inline]
    pub(crate) fn restart(&mut self, id: TimerId, delay: Duration, paused: bool) -> Option<&mut T> {
        self.find(id)?;
        self.set(id.slot, delay, paused);
        self.slots[id.slot as usize].payload.as_mut()
    }

    /// A new group, for [`Schedule::group`].
    pub fn new_group(&mut self) -> Group {
        let next = self.next_group.next();
        core::mem::replace(&mut self.next_group, next)
    }

    /// Cancels every timer in a group.
    pub fn cancel_group(&mut self, group: Group) {
        self.each_in(group, Self::cancel);
    }

    /// Pauses every timer that is now in a group.
    pub fn pause_group(&mut self, group: Group) {
        self.each_in(group, Self::pause);
    }

    /// Resumes every timer in a group, also one that was paused alone.
    pub fn resume_group(&mut self, group: Group) {
        self.each_in(group, Self::resume);
    }

    /// The timer of a group that follows `after`, or its first.
    pub(crate) fn next_in(&self, group: Group, after: Option<TimerId>) -> Option<TimerId> {
        let slot = self.groups.next(group, after.map(|id| id.slot))?;
        Some(TimerId { slot, serial: self.slots[slot as usize].serial })
    }

    #[inline]
    pub(crate) fn is_alive(&self, id: TimerId) -> bool {
        self.find(id).is_some()
    }

    /// Whether a timer's deadline has come.
    #[inline]
    pub(crate) fn is_due(&self, id: TimerId) -> bool {
        self.find(id).is_some_and(|it| it.location != Location::Paused && it.due <= self.now.raw())
    }

    fn each_in<R>(&mut self, group: Group, act: impl Fn(&mut Self, TimerId) -> R) {
        let mut member = self.next_in(group, None);
        while let Some(id) = member {
            act(self, id);
            member = self.next_in(group, member);
        }
    }

    fn find(&self, id: TimerId) -> Option<&Slot<T>> {
        let slot = self.slots.get(id.slot as usize)?;
        (slot.serial == id.serial && slot.location != Location::Free).then_some(slot)
    }

    fn set(&mut self, index: u32, left: Duration, paused: bool) {
        self.wheel.remove(&mut self.slots, index);
        let slot = &mut self.slots[index as usize];
        if paused {
            slot.location = Location::Paused;
            slot.due = nanos(left);
        } else {
            slot.due = (self.now + left).raw();
            self.wheel.add(&mut self.slots, index, self.now.raw());
        }
    }

    fn release(&mut self, index: u32) -> Option<T> {
        let slot = &mut self.slots[index as usize];
        slot.location = Location::Free;
        slot.left = self.free;
        self.free = index;
        self.len -= 1;
        self.groups.remove(slot.group, index);
        slot.payload.take()
    }
}
