//! Records what the program changes in its state outside the ticks, as an event handler or drawing may.
//!
//! The changed bytes go to the game as patches. A replay applies the recorded ones, and undoes what the
//! program changes meanwhile, so it is exact all the same.

use super::Session;
use crate::engine::Arrival;
use crate::error::Result;
use crate::memory::{MAX_PATCH_BYTES, Patch};
use crate::request::Request;

/// Looking for stray pointers reads all of the state.
const FRAMES_BETWEEN_CHECKS: u64 = 64;

impl Session {
    /// Before a frame: passes on what has changed since the last one.
    pub(super) fn note_changes(&self) -> Result<()> {
        let mut memory = self.memory.borrow_mut();
        self.send_patches(memory.take_changes()?);
        if self.link.progress.get().frames.is_multiple_of(FRAMES_BETWEEN_CHECKS) {
            memory.warn_of_stray_pointer();
        }
        Ok(())
    }

    /// After a frame: passes on what drawing has changed, and puts the real state in the memory. The
    /// picture may have shown look-ahead's prediction.
    pub(super) fn put_real_state(&self) -> Result<()> {
        let mut real = self.link.turn.borrow().world.image.clone();
        let mut memory = self.memory.borrow_mut();
        let shown = memory.mirror().clone();
        let mut patches = memory.take_changes()?;
        if !patches.is_empty() && !self.link.progress.get().is_replaying {
            // A change that depends on a predicted state must not get into the real one again.
            if !self.has_stopped_look_ahead.replace(true) {
                self.send(Arrival::Request(Request::StopLookAhead));
            }
            // What callbacks write may have any form, so a patch suits only the bytes that it was made for.
            let shapes = memory.shapes();
            let suits =
                |part: usize| shapes[part].size.is_some() || shown.parts[part] == real.parts[part];
            patches.retain(|patch| suits(patch.part()));
            real.apply(&patches, |_, _| true);
            self.send_patches(patches);
        }
        memory.put(&real)
    }

    fn send_patches(&self, patches: Vec<Patch>) {
        let mut patches = patches.into_iter().peekable();
        while patches.peek().is_some() {
            let (mut batch, mut size) = (Vec::new(), 0);
            while let Some(patch) = patches.next_if(|_| size < MAX_PATCH_BYTES) {
                size += patch.size();
                batch.push(patch);
            }
            self.send(Arrival::Request(Request::Patch(batch)));
        }
    }
}
