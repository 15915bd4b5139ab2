//! A hash of game state that is the same on every platform and in every release.

use std::hash::Hasher;

use fnv::FnvHasher;
use tickwell::GameInstant;

/// FNV-1a over little-endian words. `std`'s hashers promise neither a byte order nor an algorithm.
pub(crate) struct Checksum(FnvHasher);

impl Checksum {
    pub fn new() -> Self {
        Self(FnvHasher::default())
    }

    pub fn add(&mut self, word: u64) {
        self.0.write(&word.to_le_bytes());
    }

    pub fn add_pair(&mut self, first: i32, second: i32) {
        self.add(u64::from(first as u32) << 32 | u64::from(second as u32));
    }

    pub fn add_moment(&mut self, moment: impl Into<Option<GameInstant>>) {
        self.add(moment.into().map_or(u64::MAX, GameInstant::as_nanos));
    }

    pub fn finish(self) -> u64 {
        self.0.finish()
    }
}
