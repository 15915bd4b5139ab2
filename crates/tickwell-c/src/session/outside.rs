//! Records what the program does outside the ticks, in an event handler or in drawing.
//!
//! The bytes that it changes in its state go to the game as patches. A replay applies the recorded
//! ones, and undoes what the program changes meanwhile, so it is exact all the same.

use super::Session;
use crate::error::Result;
use crate::memory::{Bytes, MAX_PATCH_BYTES, Patch, WORD_BYTES};
use crate::request::Request;

/// Looking for stray pointers reads all of the state.
const FRAMES_BETWEEN_CHECKS: u64 = 64;

/// Who takes typed text outside the ticks.
#[derive(Clone, Copy, Default)]
pub(super) struct Typing {
    /// The program reads it from its window system.
    in_host: bool,
    /// It has called `tw_next_char` outside its ticks, as an immediate-mode interface does.
    in_drawing: bool,
}

impl Session {
    pub fn set_typing_in_host(&self, in_host: bool) {
        self.set_typing(Typing { in_host, ..self.typing.get() });
    }

    fn set_typing(&self, typing: Typing) {
        let [was_on, is_on] =
            [self.typing.replace(typing), typing].map(|it| it.in_host || it.in_drawing);
        if is_on != was_on {
            self.link.has_had_text.set(true);
            self.post(Request::Typing(is_on));
        }
    }

    /// Before a frame: passes on what has changed since the last one.
    pub fn note_changes(&self) -> Result<()> {
        let mut memory = self.memory.borrow_mut();
        self.send_patches(memory.take_changes()?);
        if self.link.progress.get().frames.is_multiple_of(FRAMES_BETWEEN_CHECKS) {
            let image = memory.mirror().clone();
            memory.warn_of_stray_pointer(&image);
        }
        Ok(())
    }

    /// After a frame: passes on what drawing has changed, and puts the real state in the memory. The
    /// picture may have shown look-ahead's prediction.
    pub(super) fn put_real_state(&self) -> Result<()> {
        self.set_typing(Typing { in_drawing: self.reads_text_outside.take(), ..self.typing.get() });
        let real = self.link.turn.borrow().world.image.clone();
        let mut memory = self.memory.borrow_mut();
        let (shown, drawn) = (memory.mirror().clone(), memory.take()?);
        let mut changed = real.clone();
        if drawn != shown && !self.link.progress.get().is_replaying {
            // A change that depends on a predicted state must not get into the real one again.
            if !self.has_stopped_look_ahead.replace(true) {
                self.post(Request::StopLookAhead);
            }
            for (place, shape) in memory.shapes().into_iter().enumerate() {
                let [real, shown, drawn] = [&real, &shown, &drawn].map(|it| &it.parts[place]);
                changed.parts[place] = match shape.size {
                    _ if shown == real => drawn.clone(),
                    Some(_) => with_changed_words(real, shown, drawn),
                    // What callbacks write may have any form, so a change to it cannot be carried over.
                    None => real.clone(),
                };
            }
            // A save that the drawing has asked for must come after its changes.
            let asked = self.link.requests.take();
            self.send_patches(real.changes_to(&changed));
            self.link.requests.borrow_mut().extend(asked);
        }
        self.link.held_saves.borrow_mut().end_drawing();
        memory.put(&changed)
    }

    fn send_patches(&self, patches: Vec<Patch>) {
        let mut patches = patches.into_iter().peekable();
        while patches.peek().is_some() {
            let (mut batch, mut size) = (Vec::new(), 0);
            while let Some(patch) = patches.next_if(|_| size < MAX_PATCH_BYTES) {
                size += patch.size();
                batch.push(patch);
            }
            self.post(Request::Patch(batch));
        }
    }
}

fn with_changed_words(real: &[u8], shown: &[u8], drawn: &[u8]) -> Bytes {
    let words = real.chunks(WORD_BYTES).zip(shown.chunks(WORD_BYTES)).zip(drawn.chunks(WORD_BYTES));
    Bytes(
        words
            .flat_map(|((real, shown), drawn)| if drawn == shown { real } else { drawn })
            .copied()
            .collect(),
    )
}
