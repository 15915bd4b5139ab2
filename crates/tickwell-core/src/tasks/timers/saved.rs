//! Timers without their wheel: the form in which they are saved, and kept in snapshots.
//!
//! It holds just what a game can observe. Two sets of timers that will behave alike therefore have
//! the same form, whether or not one of them has been loaded.

use alloc::vec::Vec;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{TimerId, Timers};
use crate::saved::MAX_COUNT;
use crate::saved::sealed::{Load, Save};
use crate::tasks::buckets::Position;
use crate::tasks::slot::{Location, Slot};
use crate::tasks::wheel::{SLOT_BITS, Wheel, waits_for_next_pass};
use crate::tasks::{Group, Missed};
use crate::time::Instant;

/// Timers that owe more firings than this are refused, since they would seem to hang the game.
const MAX_OVERDUE_FIRINGS: u64 = 1 << 24;

/// This is stored data: its fields keep their names and their order. Times are in nanoseconds.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedTimers<T> {
    now: u64,
    serial: u64,
    next_group: Group,
    timers: Vec<SavedTimer<T>>,
    /// The unused slots, in the order in which new timers will take them.
    free: Vec<u32>,
}

#[derive(Clone, Serialize, Deserialize)]
struct SavedTimer<T> {
    id: TimerId,
    activity: Activity,
    /// For a paused timer, the time that it has left.
    due: u64,
    period: u64,
    left: u32,
    group: Option<Group>,
    missed: Missed,
    payload: T,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Activity {
    Running,
    WaitsForNextPass,
    Paused,
}

impl<T, I: Instant> Timers<T, I> {
    /// Puts the saved form in the place and the memory of `saved`. `save` gives each payload, and may
    /// take the one that it replaces.
    pub(crate) fn save_into<'a, U>(
        &'a self,
        saved: &mut SavedTimers<U>,
        mut save: impl FnMut(&'a T, Option<&mut U>) -> U,
    ) {
        let now = self.now.raw();
        (saved.now, saved.serial, saved.next_group) = (now, self.serial, self.next_group);
        let SavedTimers { timers, free, .. } = saved;
        timers.truncate(self.len);
        timers.reserve(self.len - timers.len());
        let slots = self.slots.iter().zip(0..);
        let used = slots.filter_map(|(slot, index)| Some((slot, index, slot.payload.as_ref()?)));
        for (place, (slot, index, payload)) in used.enumerate() {
            let Slot { serial, due, period, left, group, missed, .. } = *slot;
            let activity = match slot.location {
                Location::Paused => Activity::Paused,
                _ if waits_for_next_pass(slot, now) => Activity::WaitsForNextPass,
                _ => Activity::Running,
            };
            let id = TimerId { slot: index, serial };
            let payload = save(payload, timers.get_mut(place).map(|old| &mut old.payload));
            let timer = SavedTimer { id, activity, due, period, left, group, missed, payload };
            match timers.get_mut(place) {
                Some(old) => *old = timer,
                None => timers.push(timer),
            }
        }
        free.clear();
        let mut next = self.free;
        while let Some(slot) = self.slots.get(next as usize) {
            free.push(core::mem::replace(&mut next, slot.left));
        }
    }
}

impl<T> Default for SavedTimers<T> {
    fn default() -> Self {
        Self { now: 0, serial: 0, next_group: Group::FIRST, timers: Vec::new(), free: Vec::new() }
    }
}

impl<T> SavedTimers<T> {
    pub fn len(&self) -> usize {
        self.timers.len() + self.free.len()
    }

    pub fn payloads(&self) -> impl Iterator<Item = &T> {
        self.timers.iter().map(|timer| &timer.payload)
    }

    pub fn payloads_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.timers.iter_mut().map(|timer| &mut timer.payload)
    }

    /// Each timer's period, with its payload.
    pub fn periods(&self) -> impl Iterator<Item = (u64, &T)> {
        self.timers.iter().map(|timer| (timer.period, &timer.payload))
    }

    /// Gives each repeat the period that `change` makes of its own. None then waits longer than that.
    pub fn change_periods(&mut self, change: impl Fn(u64, &T) -> Option<u64>) {
        for timer in self.timers.iter_mut().filter(|it| it.period > 0) {
            if let Some(period) = change(timer.period, &timer.payload).filter(|it| *it > 0) {
                let since = if timer.activity == Activity::Paused { 0 } else { self.now };
                timer.due = timer.due.clamp(since, since.saturating_add(period));
                timer.period = period;
            }
        }
    }

    /// The same timers with other payloads, unless `convert` refuses one.
    pub fn convert<U>(self, convert: impl Fn(T) -> Option<U>) -> Option<SavedTimers<U>> {
        let Self { now, serial, next_group, timers, free } = self;
        let timers = timers.into_iter().map(|timer| {
            let SavedTimer { id, activity, due, period, left, group, missed, payload } = timer;
            let payload = convert(payload)?;
            Some(SavedTimer { id, activity, due, period, left, group, missed, payload })
        });
        Some(SavedTimers { now, serial, next_group, timers: timers.collect::<Option<_>>()?, free })
    }

    /// Puts the timers at another time, each with the time that it had left. None fires in the
    /// present pass.
    pub fn move_to(&mut self, now: impl Instant) {
        for timer in self.timers.iter_mut().filter(|it| it.activity != Activity::Paused) {
            timer.due = now.raw().saturating_add(timer.due.saturating_sub(self.now));
            timer.activity = Activity::WaitsForNextPass;
        }
        self.now = now.raw();
    }

    /// Whether [`into_timers`](Self::into_timers) can rely on it. What has been read must pass this.
    pub fn is_consistent(&self) -> bool {
        let mut is_unseen = alloc::vec![true; self.len()];
        let mut slots = self.timers.iter().map(|it| it.id.slot).chain(self.free.iter().copied());
        let overdue = |timer: &SavedTimer<T>| match (timer.activity, timer.missed) {
            (Activity::Paused, _) | (_, Missed::Merge | Missed::Skip) => 0,
            _ => {
                let behind = self.now.saturating_sub(timer.due).checked_div(timer.period);
                behind.unwrap_or(0).min(if timer.left == 0 { u64::MAX } else { timer.left.into() })
            }
        };
        self.len() < 1 << SLOT_BITS
            && self.serial < MAX_COUNT
            && slots.all(|slot| is_unseen.get_mut(slot as usize).is_some_and(core::mem::take))
            && self.timers.iter().all(|timer| timer.period > 0 || timer.left == 1)
            && self.timers.iter().map(overdue).fold(0, u64::saturating_add) <= MAX_OVERDUE_FIRINGS
    }

    /// Builds the timers again, with each payload as `load` gives it.
    pub fn into_timers<U, I: Instant, E>(
        self,
        mut load: impl FnMut(T) -> Result<U, E>,
    ) -> Result<Timers<U, I>, E> {
        let mut timers = Timers {
            wheel: Wheel::at(self.now),
            now: I::from_raw(self.now),
            len: self.timers.len(),
            serial: self.serial,
            next_group: self.next_group,
            ..Timers::new()
        };
        let Timers { slots, wheel, groups, free, .. } = &mut timers;
        slots.resize_with(self.len(), free_slot);
        if !slots.is_empty() {
            wheel.reserve_for(slots.capacity());
        }
        for &index in self.free.iter().rev() {
            slots[index as usize].left = core::mem::replace(free, index);
        }
        for SavedTimer { id, activity, due, period, left, group, missed, payload } in self.timers {
            let payload = Some(load(payload)?);
            let location = Location::Paused;
            let serial = id.serial;
            slots[id.slot as usize] =
                Slot { due, serial, period, payload, left, group, missed, location, ..free_slot() };
            groups.insert(group, id.slot);
            match activity {
                Activity::Running => wheel.queue(slots, id.slot),
                Activity::WaitsForNextPass => wheel.add(slots, id.slot, self.now),
                Activity::Paused => {}
            }
        }
        Ok(timers)
    }
}

fn free_slot<T>() -> Slot<T> {
    Slot {
        due: 0,
        serial: 0,
        period: 0,
        payload: None,
        left: 0,
        position: Position::default(),
        group: None,
        list: 0,
        missed: Missed::default(),
        location: Location::Free,
    }
}

/// A compact format gets only when each timer is due and what it holds, since recordings hold
/// [checksums](crate::checksum) of that. See [`saved`](crate::saved).
impl<T: Serialize, I: Instant> Serialize for Timers<T, I> {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            return self.save(to);
        }
        to.collect_seq(self.slots.iter().map(|slot| slot.payload.as_ref().map(|it| (slot.due, it))))
    }
}

impl<'de, T: Deserialize<'de>, I: Instant> Deserialize<'de> for Timers<T, I> {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        crate::saved::deserialize_unmarked(from)
    }
}

impl<T: Serialize, I: Instant> Save for Timers<T, I> {
    fn save<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let mut saved = SavedTimers::default();
        self.save_into(&mut saved, |payload, _| payload);
        saved.serialize(to)
    }
}

impl<'de, T: Deserialize<'de>, I: Instant> Load<'de> for Timers<T, I> {
    fn load<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        let saved = SavedTimers::deserialize(from)?;
        if !saved.is_consistent() {
            return Err(D::Error::custom("the saved timers do not fit together"));
        }
        saved.into_timers(Ok)
    }
}
