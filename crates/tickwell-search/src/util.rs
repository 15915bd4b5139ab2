//! Hashing and locking, in the forms that the search needs everywhere.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, Hash};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tickwell_core::Random;

/// These have a fixed seed, so that a search repeats exactly.
pub(crate) type Map<K, V> = HashMap<K, V, foldhash::fast::FixedState>;
pub(crate) type Set<T> = HashSet<T, foldhash::fast::FixedState>;

pub(crate) fn hash(value: impl Hash) -> u64 {
    foldhash::quality::FixedState::default().hash_one(value)
}

/// The games that are searched are expected to panic, so a poisoned lock is as good as any.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A number from `least` up to so many `doublings` of it, with each doubling as likely as any other.
pub(crate) fn spread(least: f32, doublings: f32, random: &mut Random) -> f32 {
    let doublings = random.between(0.0, doublings);
    least * (1 << doublings as u32) as f32 * (1.0 + doublings.fract())
}

/// An index below `count`, or 0 if that is 0.
pub(crate) fn index_below(count: usize, random: &mut Random) -> usize {
    ((u64::from(random.next_u32()) * count as u64) >> 32) as usize
}
