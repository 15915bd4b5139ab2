//! What a thread that plays the game shares with the one that watches it.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use crate::trail::{Move, Trail};
use crate::util::lock;

/// It has a line of the cache to itself, since its thread writes to it in every frame.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Pulse {
    /// It counts up as the game's code is entered and left, so it is odd within.
    beat: AtomicU64,
    must_stop: AtomicBool,
    /// The last tick that has ended in the present run.
    pub tick: AtomicU64,
    /// The present run, with the move that is being made.
    pub whereabouts: Mutex<Whereabouts>,
}

#[derive(Default)]
pub(crate) struct Whereabouts {
    pub trail: Option<Trail>,
    /// What has followed the trail.
    pub moves: Vec<Move>,
}

impl Pulse {
    /// Runs the game's code, which may never return.
    #[inline]
    pub fn during<T>(&self, run: impl FnOnce() -> T) -> T {
        struct Leave<'a>(&'a AtomicU64, u64);

        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.store(self.1, Relaxed);
            }
        }

        let before = self.beat.load(Relaxed);
        self.beat.store(before + 1, Relaxed);
        let _leave = Leave(&self.beat, before + 2);
        run()
    }

    /// A number that stays the same for as long as the thread is in one call of the game's code.
    pub fn call(&self) -> Option<u64> {
        Some(self.beat.load(Relaxed)).filter(|beat| beat % 2 == 1)
    }

    pub fn stop(&self) {
        self.must_stop.store(true, Relaxed);
    }

    #[inline]
    pub fn must_stop(&self) -> bool {
        self.must_stop.load(Relaxed)
    }

    pub fn trail(&self) -> Option<Trail> {
        let Whereabouts { trail, moves } = &*lock(&self.whereabouts);
        Some(trail.as_ref()?.then(moves))
    }
}
