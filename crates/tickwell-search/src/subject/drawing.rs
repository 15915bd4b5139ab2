//! The one target that the threads take turns to draw on.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, TryLockError};
use std::time::{Duration, Instant};

use tickwell_core::Frame;

/// A thread that hangs while it draws never gives the target back, and must not make the others look hung.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

type Draw<G, T> = Box<dyn FnMut(&G, &Frame) -> T + Send>;

pub(crate) struct Drawing<G, T> {
    draw: Mutex<Draw<G, T>>,
    /// Whether a thread has waited in vain. Nobody waits then, until the target has been free again.
    is_stuck: AtomicBool,
}

impl<G, T> Drawing<G, T> {
    pub fn new(draw: impl FnMut(&G, &Frame) -> T + Send + 'static) -> Self {
        Self { draw: Mutex::new(Box::new(draw)), is_stuck: AtomicBool::new(false) }
    }

    /// Draws, unless another thread keeps the target for too long.
    pub fn in_turn(&self, game: &G, frame: &Frame) -> Option<T> {
        let began = Instant::now();
        let mut draw = loop {
            match self.draw.try_lock() {
                Ok(draw) => break draw,
                Err(TryLockError::Poisoned(after_panic)) => break after_panic.into_inner(),
                Err(_) if self.is_stuck.load(Relaxed) || began.elapsed() > LONGEST_WAIT => {
                    self.is_stuck.store(true, Relaxed);
                    return None;
                }
                Err(_) => std::thread::sleep(Duration::from_micros(100)),
            }
        };
        self.is_stuck.store(false, Relaxed);
        Some(draw(game, frame))
    }
}
