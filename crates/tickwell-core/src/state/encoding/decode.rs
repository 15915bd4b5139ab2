//! Turns bytes back into a state.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{
    self, DeserializeOwned, DeserializeSeed, Deserializer, EnumAccess, IgnoredAny, MapAccess,
    SeqAccess, VariantAccess, Visitor,
};
use serde::{Deserialize, forward_to_deserialize_any};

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

    fn list<V: Visitor<'de>>(&mut self, visitor: V) -> Result<V::Value, Error> {
        let (kind, run) = self.from.run()?.unwrap_or((Kind::U8, &[]));
        self.heap_bytes += BLOCK_OVERHEAD;
        let mut list = List { decoder: self, kind, width: kind.width(), run, has_ended: false };
        let value = visitor.visit_seq(&mut list)?;
        match list.next_element::<IgnoredAny>()? {
            Some(_) => Err(de::Error::custom("a list or a tuple is longer than its type")),
            None => Ok(value),
        }
    }

    /// The names of a struct are compared with its type's `fields`, if there are any.
    fn map<V: Visitor<'de>>(
        &mut self,
        keys: Keys,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let trial =
            self.renamings.as_ref().and_then(|it| it.trial).filter(|it| it.fields == fields);
        let names = (!fields.is_empty()).then(Vec::new);
        let mut map = Map { decoder: self, keys, names, trial };
        let value = visitor.visit_map(&mut map)?;
        while map.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        if let Some(names) = map.names {
            self.compare_fields(&names, fields);
        }
        Ok(value)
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
        let keys = match tag {
            tag::UNIT => return visitor.visit_unit(),
            tag::NONE => return visitor.visit_none(),
            tag::SOME => return self.nested(|this| visitor.visit_some(this)),
            tag::SETTING | tag::LOCAL => return self.nested(|this| this.deserialize_any(visitor)),
            tag::STRING | tag::BYTES => {
                let bytes = self.from.bytes()?;
                self.heap_bytes += BLOCK_OVERHEAD + bytes.len();
                return match tag {
                    tag::BYTES => visitor.visit_borrowed_bytes(bytes),
                    _ => visitor
                        .visit_borrowed_str(str::from_utf8(bytes).map_err(|_| Error::damaged())?),
                };
            }
            tag::LIST | tag::SET => return self.nested(|this| this.list(visitor)),
            // Serde's untagged and flattened types expect a variant as a name, or as a map of one.
            tag::UNIT_VARIANT => return visitor.visit_borrowed_str(self.from.name()?),
            tag::VARIANT => Keys::OneName,
            tag::MAP => Keys::Values,
            tag::STRUCT => Keys::Names,
            _ => return Err(Error::damaged()),
        };
        self.nested(|this| this.map(keys, &[], visitor))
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
        if self.from.skips(tag::UNIT_VARIANT) {
            visitor.visit_enum(BorrowedStrDeserializer::new(self.from.name()?))
        } else if self.from.skips(tag::VARIANT) {
            self.nested(|this| visitor.visit_enum(this))
        } else {
            self.deserialize_any(visitor)
        }
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        match self.renamings.is_some() && self.from.skips(tag::STRUCT) {
            true => self.nested(|this| this.map(Keys::Names, fields, visitor)),
            false => self.deserialize_any(visitor),
        }
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map identifier ignored_any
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
        self.deserialize_any(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_struct("", fields, visitor)
    }
}

struct List<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    kind: Kind,
    width: usize,
    /// The numbers at its beginning that have not been read yet.
    run: &'de [u8],
    has_ended: bool,
}

impl<'de> SeqAccess<'de> for List<'_, 'de> {
    type Error = Error;

    #[inline]
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        if let Some(bytes) = self.run.split_off(..self.width) {
            self.decoder.count(size_of::<S::Value>())?;
            return seed.deserialize(BareNumber(self.kind, bytes)).map(Some);
        }
        self.has_ended = self.has_ended || self.decoder.from.skips(tag::END);
        if self.has_ended {
            return Ok(None);
        }
        self.decoder.count(size_of::<S::Value>())?;
        seed.deserialize(&mut *self.decoder).map(Some)
    }

    fn size_hint(&self) -> Option<usize> {
        (!self.run.is_empty()).then(|| self.run.len() / self.width)
    }
}

/// What the keys of a map are.
#[derive(Clone, Copy, PartialEq)]
enum Keys {
    Values,
    Names,
    OneName,
    NoneLeft,
}

struct Map<'a, 'de> {
    decoder: &'a mut Decoder<'de>,
    keys: Keys,
    /// The names that have been read, if they are to be kept.
    names: Option<Vec<&'de str>>,
    trial: Option<Renaming<'de>>,
}

impl Map<'_, '_> {
    /// The tables and trees of maps are about half full.
    fn count<T>(&mut self) -> Result<(), Error> {
        self.decoder.count(if self.keys == Keys::Values { 2 * size_of::<T>() } else { 0 })
    }
}

impl<'de> MapAccess<'de> for Map<'_, 'de> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.count::<S::Value>()?;
        let from = &mut self.decoder.from;
        match self.keys {
            Keys::Values if !from.skips(tag::END) => seed.deserialize(&mut *self.decoder).map(Some),
            Keys::Names if !from.skips(0) => {
                let name = from.name()?;
                let name = self.trial.filter(|it| it.gone == name).map_or(name, |it| it.new);
                self.names.iter_mut().for_each(|names| names.push(name));
                seed.deserialize(BorrowedStrDeserializer::new(name)).map(Some)
            }
            keys => {
                self.keys = Keys::NoneLeft;
                (keys == Keys::OneName).then(|| self.decoder.name(seed)).transpose()
            }
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.count::<S::Value>()?;
        seed.deserialize(&mut *self.decoder)
    }
}

/// A number's type, and just its bytes.
pub(super) struct BareNumber<'a>(pub Kind, pub &'a [u8]);

impl BareNumber<'_> {
    #[inline(always)]
    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        self.1.first_chunk().copied().unwrap_or([0; N])
    }
}

impl<'de> Deserializer<'de> for BareNumber<'_> {
    type Error = Error;

    #[inline]
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.0 {
            Kind::Bool => visitor.visit_bool(self.bytes() != [0]),
            Kind::U8 => visitor.visit_u8(u8::from_le_bytes(self.bytes())),
            Kind::U16 => visitor.visit_u16(u16::from_le_bytes(self.bytes())),
            Kind::U32 => visitor.visit_u32(u32::from_le_bytes(self.bytes())),
            Kind::U64 => visitor.visit_u64(u64::from_le_bytes(self.bytes())),
            Kind::U128 => visitor.visit_u128(u128::from_le_bytes(self.bytes())),
            Kind::I8 => visitor.visit_i8(i8::from_le_bytes(self.bytes())),
            Kind::I16 => visitor.visit_i16(i16::from_le_bytes(self.bytes())),
            Kind::I32 => visitor.visit_i32(i32::from_le_bytes(self.bytes())),
            Kind::I64 => visitor.visit_i64(i64::from_le_bytes(self.bytes())),
            Kind::I128 => visitor.visit_i128(i128::from_le_bytes(self.bytes())),
            Kind::F32 => visitor.visit_f32(f32::from_le_bytes(self.bytes())),
            Kind::F64 => visitor.visit_f64(f64::from_le_bytes(self.bytes())),
            Kind::Char => {
                let character = char::from_u32(u32::from_le_bytes(self.bytes()));
                visitor.visit_char(character.ok_or_else(Error::damaged)?)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self)
    }

    #[inline]
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct seq tuple tuple_struct map struct enum identifier ignored_any
    }
}
