//! Keeps a thread waiting in the middle of opening a pad, so that a test can act at that moment.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

const PATIENCE: Duration = Duration::from_secs(10);

static GATE: Mutex<Gate> = Mutex::new(Gate::Open);
static CHANGED: Condvar = Condvar::new();

#[derive(Clone, Copy, PartialEq)]
enum Gate {
    Open,
    Shut,
    /// It is shut, and an ioctl waits for its answer.
    Reached,
}

/// No pad answers an ioctl until this is dropped.
pub struct Stall(());

impl Stall {
    /// Makes the pads stop answering.
    pub fn begin() -> Self {
        *GATE.lock().unwrap() = Gate::Shut;
        Self(())
    }

    /// Waits until a thread is stuck in opening a pad, and lets it go on once `meanwhile` has returned.
    pub fn end_after(self, meanwhile: impl FnOnce()) {
        let is_shut = |gate: &mut Gate| *gate == Gate::Shut;
        let wait = CHANGED.wait_timeout_while(GATE.lock().unwrap(), PATIENCE, is_shut).unwrap().1;
        assert!(!wait.timed_out(), "no pad was opened");
        meanwhile();
    }
}

impl Drop for Stall {
    fn drop(&mut self) {
        *GATE.lock().unwrap() = Gate::Open;
        CHANGED.notify_all();
    }
}

/// Returns once there is no stall.
pub fn wait() {
    let mut gate = GATE.lock().unwrap();
    while *gate != Gate::Open {
        if *gate == Gate::Shut {
            *gate = Gate::Reached;
            CHANGED.notify_all();
        }
        gate = CHANGED.wait(gate).unwrap();
    }
}
