//! Finds the places in an encoded state that can hold text.

use alloc::vec::Vec;
use core::ops::Range;

use super::number::Kind;
use super::reader::Reader;
use super::{Error, tag};

/// What lies at such a place.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Text {
    String,
    /// Bytes, which may hold text in any form, as the memory of a C game does.
    Bytes,
    /// Characters of four bytes each.
    Characters,
    /// Numbers, which may be the units of a text.
    Numbers(Unit),
    /// Any values in the compact encoding of messages. No state has this.
    Compact,
}

/// A form of Unicode, with the width of its units in bytes. They are little-endian.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Utf8 = 1,
    Utf16 = 2,
    Utf32 = 4,
}

impl Text {
    /// The ways to read it: each form that it may have, and how many bytes may come before the first unit.
    pub fn readings(self) -> &'static [(Unit, usize)] {
        use Unit::*;
        match self {
            Self::String | Self::Numbers(Utf8) => &[(Utf8, 0)],
            Self::Numbers(Utf16) => &[(Utf16, 0)],
            Self::Characters | Self::Numbers(Utf32) => &[(Utf32, 0)],
            Self::Bytes | Self::Compact => {
                &[(Utf8, 0), (Utf16, 0), (Utf16, 1), (Utf32, 0), (Utf32, 1), (Utf32, 2), (Utf32, 3)]
            }
        }
    }
}

/// Where a state has text, as far as it can be read.
#[derive(Default)]
pub(crate) struct Texts {
    /// Its strings and bytes, and its lists of characters and of numbers that could be characters.
    pub whole: Vec<(Text, Range<usize>)>,
    /// The characters that stand alone, as in the cells of a console. Together they count as one text.
    letters: Vec<Range<usize>>,
}

impl Texts {
    pub fn of(state: &[u8]) -> Self {
        let mut found = Self::default();
        let _ = Reader::new(state, 0).and_then(|mut from| walk(&mut from, &mut found));
        found
    }

    pub fn for_each(&self, state: &[u8], mut visit: impl FnMut(Text, &[u8])) {
        self.whole.iter().for_each(|(text, place)| visit(*text, &state[place.clone()]));
        visit(Text::Characters, &self.join_letters(state));
    }

    pub fn join_letters(&self, state: &[u8]) -> Vec<u8> {
        self.letters.iter().flat_map(|place| &state[place.clone()]).copied().collect()
    }

    pub fn put_letters(&self, joined: &[u8], state: &mut [u8]) {
        for (place, letter) in self.letters.iter().zip(joined.chunks(size_of::<char>())) {
            state[place.clone()].copy_from_slice(letter);
        }
    }
}

/// The names of a state's fields and variants.
pub(crate) fn names_in(state: &[u8]) -> Vec<&str> {
    Reader::new(state, 0).map(|it| it.names).unwrap_or_default()
}

fn walk(from: &mut Reader, found: &mut Texts) -> Result<(), Error> {
    let tag = from.byte()?;
    let just_read = |from: &Reader, bytes: &[u8]| from.offset() - bytes.len()..from.offset();
    if let Some(kind) = Kind::from_tag(tag) {
        let bytes = from.take(kind.width())?;
        found.letters.extend(matches!(kind, Kind::Char).then(|| just_read(from, bytes)));
        return Ok(());
    }
    from.descend()?;
    match tag {
        tag::UNIT | tag::NONE => {}
        tag::STRING | tag::BYTES => {
            let bytes = from.bytes()?;
            let text = if tag == tag::STRING { Text::String } else { Text::Bytes };
            found.whole.push((text, just_read(from, bytes)));
        }
        tag::SOME | tag::SETTING | tag::LOCAL => walk(from, found)?,
        tag::UNIT_VARIANT => _ = from.name()?,
        tag::VARIANT => from.name().and_then(|_| walk(from, found))?,
        tag::LIST | tag::SET | tag::MAP => {
            if let Some((kind, bytes)) = from.run()? {
                found.whole.extend(text_in_run(kind).map(|text| (text, just_read(from, bytes))));
            }
            while !from.skips(tag::END) {
                walk(from, found)?;
            }
        }
        tag::STRUCT => {
            while !from.skips(0) {
                from.name().and_then(|_| walk(from, found))?;
            }
        }
        _ => return Err(Error::damaged()),
    }
    from.ascend();
    Ok(())
}

fn text_in_run(kind: Kind) -> Option<Text> {
    match kind {
        Kind::U8 => Some(Text::Bytes),
        Kind::Char => Some(Text::Characters),
        Kind::I8 => Some(Text::Numbers(Unit::Utf8)),
        Kind::U16 | Kind::I16 => Some(Text::Numbers(Unit::Utf16)),
        Kind::U32 | Kind::I32 => Some(Text::Numbers(Unit::Utf32)),
        _ => None,
    }
}
