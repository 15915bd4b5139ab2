//! Takes what the player has typed out of a recording.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Arrival, Encoder, Ending, FrameRecord, Replay, Tape};
use crate::input::{Button, Event, Key, Preedit};

/// It stands for each typed character, so that texts keep their lengths.
const STAND_IN: char = 'x';

/// `recording` without its text. `early_presses` says, for each time that text entry begins, how many
/// of the presses before that were typing already.
pub(super) fn redact(recording: Vec<u8>, early_presses: &[usize]) -> Option<Vec<u8>> {
    let mut replay = Replay::from_bytes(recording).ok()?;
    replay.read_to_end();
    let start = replay.bookmark()?;
    let mut redaction =
        Redaction { early: find_early(&mut replay, early_presses), ..Redaction::default() };
    replay.go_to(&start);

    let (mut encoder, mut tape, mut frame) =
        (Encoder::default(), Tape::default(), FrameRecord::default());
    tape.append(encoder.about(replay.about(), replay.rules)).ok()?;
    replay.next(&mut frame);
    encoder.close(&frame);
    while replay.next(&mut frame) {
        frame.arrivals.retain_mut(|(_, arrival)| redaction.keeps(arrival));
        tape.append(encoder.open(&frame)).ok()?;
        if redaction.has_changed {
            frame.checksums.clear();
        }
        encoder.close(&frame);
    }
    if let Some((Ending::Abandoned | Ending::Excerpt, end)) = replay.into_end().ok()? {
        tape.append(encoder.end(end)).ok()?;
    }
    let mut bytes = Vec::new();
    tape.take(&mut bytes);
    Some(bytes)
}

/// The numbers of those presses, counted from 0.
fn find_early(replay: &mut Replay, early_presses: &[usize]) -> BTreeSet<usize> {
    let (mut early, mut presses, mut counts) = (BTreeSet::new(), 0_usize, early_presses.iter());
    let mut frame = FrameRecord::default();
    while replay.next(&mut frame) {
        for (_, arrival) in &frame.arrivals {
            match arrival {
                Arrival::Input(Event::Pressed(_)) => presses += 1,
                Arrival::Input(Event::TextEntry(true)) => {
                    early.extend(presses.saturating_sub(*counts.next().unwrap_or(&0))..presses);
                }
                _ => {}
            }
        }
    }
    early
}

#[derive(Default)]
struct Redaction {
    is_typing: bool,
    presses: usize,
    early: BTreeSet<usize>,
    /// The keys whose presses were left out, and whose releases must be too.
    hidden: Vec<Key>,
    /// Whether anything has been changed. Checksums would then differ, and could give the text away.
    has_changed: bool,
}

impl Redaction {
    /// Masks an arrival, and says whether it stays.
    fn keeps(&mut self, arrival: &mut Arrival) -> bool {
        let Arrival::Input(event) = arrival else { return true };
        let is_press = matches!(event, Event::Pressed(_));
        let is_early = is_press && self.early.contains(&self.presses);
        self.presses += usize::from(is_press);
        let stays = match event {
            Event::TextEntry(on) => {
                self.is_typing = *on;
                return true;
            }
            Event::Text(character) => {
                *character = STAND_IN;
                true
            }
            Event::Preedit(preedit) => {
                let text: String = preedit.text.chars().map(|_| STAND_IN).collect();
                *preedit = Preedit { text, cursor: None };
                true
            }
            Event::Pressed(Button::Key(key)) | Event::Held(Button::Key(key))
                if (self.is_typing || is_early) && !only_edits(*key) =>
            {
                self.hidden.push(*key);
                false
            }
            Event::Released(Button::Key(key)) if self.hidden.contains(key) => {
                self.hidden.retain(|hidden| hidden != key);
                false
            }
            Event::Repeated(key) if self.hidden.contains(key) => false,
            // Some hosts learn a key's label when it is first pressed.
            Event::Repeated(key) | Event::Label(key, _) if self.is_typing && !only_edits(*key) => {
                false
            }
            _ => return true,
        };
        self.has_changed = true;
        stays
    }
}

fn only_edits(key: Key) -> bool {
    use Key::*;
    let moves = matches!(key, ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Home | End | Tab);
    moves || matches!(key, Enter | NumpadEnter | Escape | Backspace | Delete)
}
