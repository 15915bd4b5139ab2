//! Gamepads, read through gilrs on a thread that sleeps until one of them sends an event.

mod adapter;
mod census;
mod identity;
mod instance;
mod layout;
mod mappings;
mod motors;
mod reader;
mod source;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tickwell_core::{Pad, Rumble};

use crate::Sender;
use identity::Identity;
use motors::Motors;

/// The pads that may have motors. The readers keep it up to date.
type Rumblers = Mutex<BTreeMap<Pad, Identity>>;

/// The loop's end of the gamepads. gilrs's wait cannot be cut short, so the threads outlive this
/// until the next event.
pub struct Gamepads {
    rumblers: Arc<Rumblers>,
    /// Made at the first rumble, because outside Linux gilrs wakes every 50 ms from then on.
    motors: Option<Motors>,
}

impl Gamepads {
    /// Starts to listen. Where that fails, there are simply no pads.
    pub fn start(sender: Sender, mapping_files: Vec<PathBuf>) -> Self {
        let rumblers = Arc::<Rumblers>::default();
        reader::start(sender, Arc::clone(&rumblers), mapping_files);
        Self { rumblers, motors: None }
    }

    pub fn rumble(&mut self, pad: Pad, rumble: Rumble) {
        let found = lock(&self.rumblers).get(&pad).cloned();
        if let Some(identity) = found
            && (self.motors.is_some() || motors::is_felt(rumble))
        {
            self.motors.get_or_insert_with(Motors::start).play(identity, motors::clamped(rumble));
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
