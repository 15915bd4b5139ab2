//! Turns bytes back into a state.

mod list;
mod map;

use alloc::collections::{BTreeMap, BTreeSet};

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, Expected, IgnoredAny,
    VariantAccess, Visitor,
};
use serde::{Deserialize, forward_to_deserialize_any};

use self::list::List;
use self::map::{Map, NamedFields};
use super::bare_number::BareNumber;
use super::mismatch::mismatch;
use super::number::Kind;
use super::reader::Reader;
use super::{Encoded, Error, StateSum, tag};

/// What an allocator adds to each block, about.
const BLOCK_OVERHEAD: usize = 24;
/// One byte can stand for a large value, such as an empty slot, so a small file could fill the memory.
const MAX_HEAP_BYTES: usize = 2 << 30;
/// Each guess at a renamed field takes one decoding. Beyond this many, the next is taken to be right.
const MAX_TRIALS: usize = 16;

/// Decodes a state. If the `present` one is given, each of the player's settings is taken from
/// the same place in that, where it has one.
pub(crate) fn decode<T: DeserializeOwned>(
    bytes: &[u8],
    present: Option<&Encoded>,
) -> Result<T, Error> {
    let places = present.map(|it| places_of_settings(bytes, &it.bytes)).transpose()?;
    let settings = present.map(|it| &it.bytes[..]).zip(places.as_ref());
    T::deserialize(&mut Decoder { settings, ..Decoder::new(Reader::new(bytes, 0)?) })
}

/// For the offset of each setting in `state`, that of the setting with the same path in `present`.
fn places_of_settings(state: &[u8], present: &[u8]) -> Result<BTreeMap<usize, usize>, Error> {
    let by_path: BTreeMap<_, _> = StateSum::of(present)?.settings.into_iter().collect();
    let settings = StateSum::of(state)?.settings.into_iter();
    Ok(settings.filter_map(|(path, offset)| Some((offset, *by_path.get(&path)?))).collect())
}

/// About how much memory a state has on the heap. Only decoding shows the sizes of its types.
pub(crate) fn heap_bytes_of<T: DeserializeOwned>(bytes: &[u8]) -> Result<usize, Error> {
    let mut decoder = Decoder::new(Reader::new(bytes, 0)?);
    T::deserialize(&mut decoder)?;
    Ok(decoder.heap_bytes.max(bytes.len()))
}

/// Looks for a field that a struct no longer has, and whose value would fit one that the struct has
/// gained. It gives the names of those two.
pub(crate) fn find_renamed_field<T: DeserializeOwned>(
    bytes: &[u8],
) -> Option<(&str, &'static str)> {
    let decode = |trial| {
        let renamings = Some(Renamings { trial, possible: BTreeSet::new() });
        let mut decoder = Decoder { renamings, ..Decoder::new(Reader::new(bytes, 0).ok()?) };
        T::deserialize(&mut decoder).ok().and(decoder.renamings)
    };
    let mut possible = decode(None)?.possible.into_iter().enumerate();
    let (_, found) =
        possible.find(|(nth, it)| *nth == MAX_TRIALS || decode(Some(*it)).is_some())?;
    Some((found.gone, found.new))
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Renaming<'de> {
    /// The struct is known by its fields.
    fields: &'static [&'static str],
    gone: &'de str,
    new: &'static str,
}

struct Renamings<'de> {
    /// This one is made as the state is read.
    trial: Option<Renaming<'de>>,
    possible: BTreeSet<Renaming<'de>>,
}

struct Decoder<'de> {
    from: Reader<'de>,
    /// The present state, and where in it the settings lie that replace this one's.
    settings: Option<(&'de [u8], &'de BTreeMap<usize, usize>)>,
    heap_bytes: usize,
    /// It is there while fields are being compared.
    renamings: Option<Renamings<'de>>,
}

impl<'de> Decoder<'de> {
    fn new(from: Reader<'de>) -> Self {
        Self { from, settings: None, heap_bytes: 0, renamings: None }
    }

    #[inline]
    fn count(&mut self, heap_bytes: usize) -> Result<(), Error> {
        self.heap_bytes += heap_bytes;
        if self.heap_bytes > MAX_HEAP_BYTES { Err(Error::too_large()) } else { Ok(()) }
    }

    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        self.from.descend()?;
        let value = read(self)?;
        self.from.ascend();
        Ok(value)
    }

    #[inline]
    fn name<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(BorrowedStrDeserializer::new(self.from.name()?))
    }

    #[cold]
    fn mismatch(&mut self, expected: &dyn Expected) -> Error {
        mismatch(self, expected)
    }

    /// Takes the next value's tag if it is one of these. The marks of settings before it mean nothing here.
    #[inline]
    fn tag_among(&mut self, tags: &[u8], expected: &dyn Expected) -> Result<u8, Error> {
        while self.from.skips(tag::SETTING) || self.from.skips(tag::LOCAL) {}
        let found = tags.iter().copied().find(|it| self.from.skips(*it));
        found.ok_or_else(|| self.mismatch(expected))
    }

    fn list<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        let mut list = List::open(self)?;
        let value = visitor.visit_seq(&mut list)?;
        list.close().map(|()| value)
    }

    fn map<V: Visitor<'de>>(&mut self, tag: u8, visitor: V) -> Result<V::Value, Error> {
        let mut map = Map::open(self, tag, &[])?;
        let value = visitor.visit_map(&mut map)?;
        map.close().map(|()| value)
    }

    #[cold]
    fn compare_fields(&mut self, saved: &[&'de str], fields: &'static [&'static str]) {
        let Some(Renamings { possible, .. }) = &mut self.renamings else { return };
        for &gone in saved.iter().filter(|it| !fields.contains(it)) {
            let gained = fields.iter().filter(|it| !saved.contains(it));
            let has_room = possible.len() <= MAX_TRIALS;
            possible.extend(gained.map(|&new| Renaming { fields, gone, new }).filter(|_| has_room));
        }
    }
}

impl<'de> Deserializer<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let tag = self.from.byte()?;
        if let Some(kind) = Kind::from_tag(tag) {
            return BareNumber(kind, self.from.take(kind.width())?).deserialize_any(visitor);
        }
        match tag {
            tag::UNIT => visitor.visit_unit(),
            tag::NONE => visitor.visit_none(),
            tag::SOME => self.nested(|this| visitor.visit_some(this)),
            tag::SETTING | tag::LOCAL => self.nested(|this| this.deserialize_any(visitor)),
            tag::STRING | tag::BYTES => {
                let bytes = self.from.bytes()?;
                self.heap_bytes += BLOCK_OVERHEAD + bytes.len();
                match tag {
                    tag::BYTES => visitor.visit_borrowed_bytes(bytes),
                    _ => visitor
                        .visit_borrowed_str(str::from_utf8(bytes).map_err(|_| Error::damaged())?),
                }
            }
            tag::LIST | tag::SET => self.list(visitor),
            // Serde's untagged and flattened types expect a variant as a name, or as a map of one.
            tag::UNIT_VARIANT => visitor.visit_borrowed_str(self.from.name()?),
            tag::VARIANT | tag::MAP | tag::STRUCT => self.map(tag, visitor),
            _ => Err(Error::damaged()),
        }
    }

    /// A value that has become optional since it was saved is read as `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        if self.from.skips(tag::NONE) {
            return visitor.visit_none();
        }
        self.from.skips(tag::SOME);
        self.nested(|this| visitor.visit_some(this))
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        if tag::of_mark(name).is_some_and(|mark| self.from.skips(mark))
            && let Some((present, places)) = self.settings
            && let Some(offset) = places.get(&self.from.offset())
        {
            let from = Reader::new(present, *offset)?;
            IgnoredAny::deserialize(&mut *self)?;
            return visitor.visit_newtype_struct(&mut Decoder::new(from));
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.tag_among(&[tag::UNIT_VARIANT, tag::VARIANT], &visitor)? {
            tag::UNIT_VARIANT => {
                visitor.visit_enum(BorrowedStrDeserializer::new(self.from.name()?))
            }
            _ => self.nested(|this| visitor.visit_enum(this)),
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.tag_among(&[tag::STRUCT, tag::MAP, tag::VARIANT, tag::LIST], &visitor)? {
            tag::LIST => self.list(visitor),
            tag => {
                let mut map = Map::open(self, tag, fields)?;
                let value = visitor.visit_map(NamedFields(&mut map))?;
                map.close().map(|()| value)
            }
        }
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        let tag = self.tag_among(&[tag::MAP, tag::STRUCT, tag::VARIANT], &visitor)?;
        self.map(tag, visitor)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.tag_among(&[tag::LIST, tag::SET], &visitor)?;
        self.list(visitor)
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        _: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct identifier ignored_any
    }
}

impl<'de> EnumAccess<'de> for &mut Decoder<'de> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((self.name(seed)?, self))
    }
}

impl<'de> VariantAccess<'de> for &mut Decoder<'de> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        <()>::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}
