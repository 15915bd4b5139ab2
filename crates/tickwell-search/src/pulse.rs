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
        struct Leave<'a>(&'a Pulse);

        impl Drop for Leave<'_> {
            fn drop(&mut self) {
                self.0.count(1);
            }
        }

        self.count(1);
        let _leave = Leave(self);
        run()
    }

    /// Says, within [`during`](Self::during), that one call of the game's code has returned.
    #[inline]
    pub fn show_life(&self) {
        self.count(2);
    }

    /// Only the one thread writes it.
    #[inline]
    fn count(&self, beats: u64) {
        self.beat.store(self.beat.load(Relaxed) + beats, Relaxed);
    }

    /// A number that stays the same for as long as the thread gets no further.
    pub fn beat(&self) -> u64 {
        self.beat.load(Relaxed)
    }

    pub fn is_in_a_frame(&self) -> bool {
        self.beat() % 2 == 1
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
