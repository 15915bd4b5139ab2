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
    /// Bytes, which may be UTF-8.
    Bytes,
    /// Characters of four bytes each.
    Characters,
    /// Any values in the compact encoding of messages. No state has this.
    Compact,
}

/// The places of a state's strings, bytes and lists of characters, as far as it can be read.
pub(crate) fn find_texts(state: &[u8]) -> Vec<(Text, Range<usize>)> {
    let mut found = Vec::new();
    let _ = Reader::new(state, 0).and_then(|mut from| walk(&mut from, &mut found));
    found
}

/// The names of a state's fields and variants.
pub(crate) fn names_in(state: &[u8]) -> Vec<&str> {
    Reader::new(state, 0).map(|it| it.names).unwrap_or_default()
}

fn walk(from: &mut Reader, found: &mut Vec<(Text, Range<usize>)>) -> Result<(), Error> {
    let tag = from.byte()?;
    if let Some(kind) = Kind::from_tag(tag) {
        return from.take(kind.width()).map(drop);
    }
    let just_read = |from: &Reader, bytes: &[u8]| from.offset() - bytes.len()..from.offset();
    from.descend()?;
    match tag {
        tag::UNIT | tag::NONE => {}
        tag::STRING | tag::BYTES => {
            let bytes = from.bytes()?;
            let text = if tag == tag::STRING { Text::String } else { Text::Bytes };
            found.push((text, just_read(from, bytes)));
        }
        tag::SOME | tag::SETTING => walk(from, found)?,
        tag::UNIT_VARIANT => _ = from.name()?,
        tag::VARIANT => from.name().and_then(|_| walk(from, found))?,
        tag::LIST | tag::SET | tag::MAP => {
            match from.run()? {
                Some((Kind::U8, bytes)) => found.push((Text::Bytes, just_read(from, bytes))),
                Some((Kind::Char, bytes)) => found.push((Text::Characters, just_read(from, bytes))),
                _ => {}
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
