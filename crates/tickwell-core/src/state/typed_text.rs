//! Knows what the player has typed well enough to find it again, in a state or in any bytes.
//!
//! It keeps each three characters that were typed in a row, in lower case. So it finds a text that
//! has been edited, cut or joined to another, but not one that has been hashed or compressed.

use alloc::collections::BTreeSet;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::ops::Range;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::encoding::{Text, Texts, Unit, names_in};
use crate::input::{Button, Event, Key};

/// The first one or two characters of a line are kept too, with this in front of them.
const NOTHING: char = '\u{ffff}';
/// Beyond this many, all text counts as typed.
const MAX_TRIPLES: usize = 1 << 18;
/// How many characters of a line can be taken back with Backspace.
const MAX_LINE: usize = 256;
/// In more bytes than this, three characters can match by chance, so four must.
const LONG: usize = 4096;
/// This many numbers in equal steps are a table, even if some of them spell "123" or "www".
const TABLE: usize = 16;

type Triple = [char; 3];

/// This is stored data.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct TypedText {
    triples: BTreeSet<Triple>,
    #[serde(skip)]
    line: Vec<char>,
    /// The fields and variants of the saves of format 1 that have loaded. In JSON they look like text.
    #[serde(skip)]
    names: BTreeSet<String>,
    /// The CRC of the state in each of those saves.
    #[serde(skip)]
    loaded: BTreeSet<u32>,
}

impl TypedText {
    /// It stands for each typed character, so that texts keep their lengths.
    pub const STAND_IN: char = 'x';

    /// A save of format 1 does not say what was typed. So this takes for typed all the text in the `state`
    /// that the game has made of the `saved` one. If that state cannot be encoded, it takes the saved text.
    pub fn of_format_1(saved: &[u8], state: Option<&Vec<u8>>) -> Self {
        let mut this = Self::default();
        let Some(state) = state else {
            this.note_runs(saved);
            return this;
        };
        this.names = names_in(state).into_iter().map(String::from).collect();
        this.loaded.insert(crc32fast::hash(saved));
        Texts::of(state).for_each(state, |text, bytes| {
            let unit = match text {
                Text::String => Unit::Utf8,
                Text::Characters => Unit::Utf32,
                Text::Bytes
                    if str::from_utf8(bytes).is_ok_and(|it| !it.contains(char::is_control)) =>
                {
                    Unit::Utf8
                }
                _ => return,
            };
            for_each_character(unit, bytes, |it, _| this.push(fold(it)));
            this.line.clear();
        });
        this
    }

    /// Takes for typed whatever could be text in bytes of any kind.
    pub fn note_runs(&mut self, bytes: &[u8]) {
        let runs = bytes.utf8_chunks().flat_map(|it| it.valid().split(char::is_control));
        for run in runs.filter(|run| run.chars().count() > 2) {
            run.chars().for_each(|it| self.push(fold(it)));
            self.line.clear();
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.triples.is_empty()
    }

    #[inline]
    pub fn note(&mut self, event: &Event) {
        match *event {
            Event::Text(character) => self.push(fold(character)),
            Event::TextEntry(_) => self.line.clear(),
            Event::Pressed(Button::Key(key)) | Event::Repeated(key) => match key {
                Key::Backspace => _ = self.line.pop(),
                Key::Enter | Key::NumpadEnter | Key::Tab => self.line.clear(),
                _ => {}
            },
            _ => {}
        }
    }

    pub fn add(&mut self, other: &Self) {
        other.triples.iter().for_each(|triple| self.insert(*triple));
        self.names.extend(other.names.iter().cloned());
        self.loaded.extend(&other.loaded);
    }

    /// Adds to `found` what an encoded state holds of this text.
    pub fn find_in_state(&self, state: &[u8], found: &mut Self) {
        if !self.is_empty() {
            Texts::of(state).for_each(state, |text, bytes| {
                for &(unit, lead) in text.readings() {
                    let bytes = bytes.get(lead..).unwrap_or_default();
                    self.search(text, unit, bytes, |triple, _| found.insert(triple));
                }
            });
        }
    }

    pub fn mask_state(&self, state: &mut [u8]) {
        if self.is_empty() {
            return;
        }
        let texts = Texts::of(state);
        let mut letters = texts.join_letters(state);
        self.mask(Text::Characters, &mut letters);
        texts.put_letters(&letters, state);
        texts.whole.into_iter().for_each(|(text, at)| _ = self.mask(text, &mut state[at]));
    }

    /// Masks it in bytes of any kind, and says whether it was there.
    pub fn mask_bytes(&self, bytes: &mut [u8]) -> bool {
        !self.is_empty() && self.mask(Text::Compact, bytes)
    }

    /// Masks the state in a save of format 1, and says whether that changed it. The game may have dropped
    /// some of it, so each string is masked unless it is a known name. It is `None` if the text cannot be
    /// found: in a save that has not loaded, and in an encoding of the game's own.
    pub fn mask_format_1(&self, state: &mut Vec<u8>) -> Option<bool> {
        self.loaded.get(&crc32fast::hash(state))?;
        let json: Value = serde_json::from_slice(state).ok()?;
        let masked = self.masked(&json);
        let has_changed = masked != json;
        if has_changed {
            *state = masked.to_string().into_bytes();
        }
        Some(has_changed)
    }

    fn masked(&self, json: &Value) -> Value {
        let stand_ins = |text: &str| text.chars().map(|_| Self::STAND_IN).collect::<String>();
        let key = |key: &String| {
            let mut bytes = key.clone().into_bytes();
            let is_typed = !self.names.contains(key) && self.mask(Text::String, &mut bytes);
            if is_typed { stand_ins(key) } else { key.clone() }
        };
        match json {
            Value::String(text) if !self.names.contains(text) => stand_ins(text).into(),
            Value::Array(values) => match Vec::<u8>::deserialize(json) {
                Ok(mut bytes) => {
                    self.mask(Text::Bytes, &mut bytes);
                    bytes.into()
                }
                Err(_) => values.iter().map(|it| self.masked(it)).collect(),
            },
            Value::Object(fields) => {
                fields.iter().map(|(name, it)| (key(name), self.masked(it))).collect()
            }
            _ => json.clone(),
        }
    }

    fn push(&mut self, character: char) {
        if self.line.len() == MAX_LINE {
            self.line.remove(0);
        }
        self.line.push(character);
        self.insert(
            self.line.iter().rev().take(3).rev().fold([NOTHING; 3], |it, next| shift(it, *next)),
        );
    }

    fn insert(&mut self, triple: Triple) {
        if self.triples.len() < MAX_TRIPLES {
            self.triples.insert(triple);
        }
    }

    fn mask(&self, text: Text, bytes: &mut [u8]) -> bool {
        let mut has_found = false;
        for &(unit, lead) in text.readings() {
            has_found |= self.mask_as(text, unit, bytes.get_mut(lead..).unwrap_or_default());
        }
        has_found
    }

    fn mask_as(&self, text: Text, unit: Unit, bytes: &mut [u8]) -> bool {
        let mut places: Vec<Range<usize>> = Vec::new();
        self.search(text, unit, bytes, |_, place| match places.last_mut() {
            Some(last) if place.start <= last.end => last.end = place.end,
            _ => places.push(place),
        });
        if !matches!(text, Text::String | Text::Characters) {
            places.retain(|place| !lies_in_table(bytes, unit, place));
        }
        let stand_in = &u32::from(Self::STAND_IN).to_le_bytes()[..unit as usize];
        for place in &places {
            let slots = bytes[place.clone()].chunks_exact_mut(stand_in.len());
            slots.for_each(|slot| slot.copy_from_slice(stand_in));
        }
        !places.is_empty()
    }

    /// Gives `hit` each typed triple in `bytes`, with its place. A shorter text must match whole, and is not
    /// looked for among numbers.
    fn search(
        &self,
        text: Text,
        unit: Unit,
        bytes: &[u8],
        mut hit: impl FnMut(Triple, Range<usize>),
    ) {
        let is_typed =
            |triple: &Triple| self.triples.len() == MAX_TRIPLES || self.triples.contains(triple);
        let (mut triple, mut starts, mut count) = ([NOTHING; 3], [0; 3], 0);
        let mut previous = None;
        for_each_character(unit, bytes, |character, place| {
            (triple, starts) = (shift(triple, fold(character)), shift(starts, place.start));
            count += 1;
            // A compact string of two characters follows its length.
            let short = [NOTHING, triple[1], triple[2]];
            let follows_length = count > 2 && triple[0] as usize == place.end - starts[1];
            if (text, unit) == (Text::Compact, Unit::Utf8) && follows_length && is_typed(&short) {
                hit(short, starts[1]..place.end);
            }
            let is_hit = count > 2 && !triple.iter().any(|it| it.is_control()) && is_typed(&triple);
            let this = is_hit.then_some((triple, starts[0]..place.end));
            let previous = core::mem::replace(&mut previous, this.clone());
            if is_hit && (bytes.len() <= LONG || previous.is_some()) {
                previous.into_iter().chain(this).for_each(|(triple, place)| hit(triple, place));
            }
        });
        let is_one_text = matches!(
            (text, unit),
            (Text::String | Text::Bytes, Unit::Utf8) | (Text::Characters, _)
        );
        if is_one_text && (1..3).contains(&count) && is_typed(&triple) {
            hit(triple, 0..bytes.len());
        }
    }
}

fn lies_in_table(bytes: &[u8], unit: Unit, place: &Range<usize>) -> bool {
    let width = unit as usize;
    let number = |at: usize| {
        let bytes = bytes.get(at * width..(at + 1) * width)?;
        Some(bytes.iter().rfold(0, |number, byte| number << 8 | i64::from(*byte)))
    };
    let step_after = |at: usize| Some(number(at + 1)? - number(at)?);
    let first = place.start / width;
    let is_even = |at: &usize| step_after(*at).is_some() && step_after(*at) == step_after(first);
    let before = (0..first).rev().take(TABLE).take_while(is_even).count();
    let onward = 1 + (first..).take(TABLE.max(place.len())).take_while(is_even).count();
    onward >= place.len() / width && before + onward >= TABLE
}

/// Bytes that are no character count as a control character, which nobody types.
fn for_each_character(unit: Unit, bytes: &[u8], mut visit: impl FnMut(char, Range<usize>)) {
    const INVALID: char = '\u{1}';
    let mut end = 0;
    let mut next = |character, width| {
        end += width;
        visit(character, end - width..end);
    };
    match unit {
        Unit::Utf16 => {
            let units = bytes.as_chunks().0.iter().map(|it| u16::from_le_bytes(*it));
            let characters = char::decode_utf16(units).map(|it| it.unwrap_or(INVALID));
            characters.for_each(|it| next(it, 2 * it.len_utf16()));
        }
        Unit::Utf32 => bytes.as_chunks().0.iter().for_each(|it| {
            next(char::from_u32(u32::from_le_bytes(*it)).unwrap_or(INVALID), 4);
        }),
        Unit::Utf8 => bytes.utf8_chunks().for_each(|chunk| {
            chunk.valid().chars().for_each(|it| next(it, it.len_utf8()));
            chunk.invalid().iter().for_each(|_| next(INVALID, 1));
        }),
    }
}

fn fold(character: char) -> char {
    character.to_lowercase().next().unwrap_or(character)
}

fn shift<T>([_, second, third]: [T; 3], next: T) -> [T; 3] {
    [second, third, next]
}
