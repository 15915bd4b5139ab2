//! Takes what the player has typed out of a recording.

use alloc::collections::VecDeque;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::ops::Range;

use super::{Arrival, Encoder, Ending, FrameRecord, Replay, Returned, Tape};
use crate::input::{Button, Event, Key, Preedit};
use crate::state::{SaveError, TypedText};

/// Gives a save without its typed text, or `None` if it has none.
pub(crate) type MaskSave = fn(&[u8], &TypedText) -> Result<Option<Vec<u8>>, SaveError>;

/// A time for which the game wanted text, by the numbers of the run's presses. It begins before the
/// host has heard of it, since the player types on at once.
#[derive(Clone)]
pub(super) struct Typing {
    pub presses: Range<u64>,
    /// The first of those presses that is not of a modifier is kept if its number is below this, since
    /// it has opened the text field.
    pub opener_before: u64,
}

impl Typing {
    /// One that goes on, and that one of these presses may have begun.
    pub fn after(fresh_presses: Range<u64>) -> Self {
        Self { presses: fresh_presses.start..u64::MAX, opener_before: fresh_presses.end }
    }

    pub fn add_to(self, in_order: &mut VecDeque<Self>) {
        let place = in_order.partition_point(|it| it.presses.start <= self.presses.start);
        in_order.insert(place, self);
    }
}

pub(super) struct Redaction<'a> {
    /// In the order of their beginnings.
    pub typings: VecDeque<Typing>,
    /// The number of the next press.
    pub press: u64,
    pub typed: &'a TypedText,
    pub text_messages: &'a [&'static str],
    pub mask_save: MaskSave,
    /// Whether anything has been changed. Checksums would then differ, and could give the text away.
    pub has_changed: bool,
    pub seen: Seen,
}

/// What a redaction has met so far.
#[derive(Default)]
pub(super) struct Seen {
    is_typing: bool,
    /// Whether text may have been typed, and so may come back in a message or a recorded value.
    pub has_text: bool,
    /// The keys whose presses were left out, and whose releases must be too.
    hidden: Vec<Key>,
    /// The last save that was loaded, and what it has become.
    save: Option<[Rc<[u8]>; 2]>,
}

impl Redaction<'_> {
    pub fn apply(mut self, recording: Vec<u8>) -> Option<Vec<u8>> {
        let mut replay = Replay::from_bytes(recording).ok()?;
        let (mut encoder, mut tape, mut frame) =
            (Encoder::default(), Tape::default(), FrameRecord::default());
        tape.append(encoder.about(replay.about(), replay.rules)).ok()?;
        replay.next(&mut frame);
        self.mask_closing(&mut frame);
        encoder.close(&frame);
        while replay.next(&mut frame) {
            frame.arrivals.retain_mut(|(_, arrival)| self.keeps(arrival));
            tape.append(encoder.open(&frame)).ok()?;
            self.mask_closing(&mut frame);
            encoder.close(&frame);
        }
        if let Some((Ending::Abandoned | Ending::Excerpt, end)) = replay.into_end().ok()? {
            tape.append(encoder.end(end)).ok()?;
        }
        let mut bytes = Vec::new();
        tape.take(&mut bytes);
        Some(bytes)
    }

    fn mask_closing(&mut self, frame: &mut FrameRecord) {
        frame.saves.iter_mut().for_each(|save| self.mask_loaded(save));
        self.mask_bytes(&mut frame.readings);
        if self.has_changed {
            frame.checksums.clear();
        }
    }

    /// A file that is no whole save may hold anything, so it is left empty. It fails to load either way.
    fn mask_loaded(&mut self, save: &mut Rc<[u8]>) {
        let known = self.seen.save.take().filter(|[loaded, _]| loaded == save);
        let [loaded, masked] = known.unwrap_or_else(|| {
            let masked = (self.mask_save)(save, self.typed).unwrap_or_else(|_| Some(Vec::new()));
            self.has_changed |= masked.is_some();
            self.seen.has_text |= masked.is_some();
            [Rc::clone(save), masked.map_or_else(|| Rc::clone(save), Rc::from)]
        });
        *save = Rc::clone(&masked);
        self.seen.save = Some([loaded, masked]);
    }

    fn mask_bytes(&mut self, bytes: &mut [u8]) {
        self.has_changed |= self.seen.has_text && self.typed.mask_bytes(bytes);
    }

    /// Masks an arrival, and says whether it stays.
    fn keeps(&mut self, arrival: &mut Arrival) -> bool {
        match arrival {
            Arrival::Input(event) => return self.keeps_event(event),
            Arrival::Message(envelope) if self.text_messages.contains(&&*envelope.name) => {
                self.has_changed = true;
                return false;
            }
            Arrival::Message(envelope) => self.mask_bytes(&mut envelope.bytes),
            Arrival::Returned(_, Returned::Recorded(bytes)) => self.mask_bytes(bytes),
            _ => {}
        }
        true
    }

    fn keeps_event(&mut self, event: &mut Event) -> bool {
        let is_typing = self.is_typing_at(event);
        let seen = &mut self.seen;
        let stays = match event {
            Event::TextEntry(on) => {
                seen.is_typing = *on;
                return true;
            }
            Event::Text(character) => {
                (*character, seen.has_text) = (TypedText::STAND_IN, true);
                true
            }
            Event::Preedit(preedit) => {
                let text: String = preedit.text.chars().map(|_| TypedText::STAND_IN).collect();
                *preedit = Preedit { text, cursor: None };
                true
            }
            Event::Pressed(Button::Key(key)) | Event::Held(Button::Key(key))
                if is_typing && !only_edits(*key) =>
            {
                seen.hidden.push(*key);
                false
            }
            Event::Released(Button::Key(key)) if seen.hidden.contains(key) => {
                seen.hidden.retain(|hidden| hidden != key);
                false
            }
            Event::Repeated(key) if seen.hidden.contains(key) => false,
            // Some hosts learn a key's label when it is first pressed.
            Event::Repeated(key) | Event::Label(key, _) if is_typing && !only_edits(*key) => false,
            _ => return true,
        };
        self.has_changed = true;
        stays
    }

    /// Whether a key's event here is typing. It counts the presses.
    fn is_typing_at(&mut self, event: &Event) -> bool {
        let number = self.press;
        while self.typings.front().is_some_and(|it| it.presses.end <= number) {
            self.typings.pop_front();
        }
        let may_open = match *event {
            Event::Pressed(Button::Key(key)) => !key.is_modifier(),
            _ => matches!(event, Event::Pressed(_)),
        };
        self.press += u64::from(matches!(event, Event::Pressed(_)));
        let mut is_typing = self.seen.is_typing;
        for typing in self.typings.iter_mut().take_while(|it| it.presses.start <= number) {
            is_typing |= number >= typing.opener_before && number < typing.presses.end;
            if may_open {
                typing.opener_before = 0;
            }
        }
        is_typing
    }
}

fn only_edits(key: Key) -> bool {
    use Key::*;
    let moves = matches!(key, ArrowUp | ArrowDown | ArrowLeft | ArrowRight | Home | End | Tab);
    moves || matches!(key, Enter | NumpadEnter | Escape | Backspace | Delete)
}
