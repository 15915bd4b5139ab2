//! Works out a [`StateSum`] straight from a value, several times as fast as from its encoded form.
//!
//! An online match needs one after every tick. It must be just what `sum.rs` makes of the bytes that
//! `encode.rs` writes, and a property test holds it to that.

use alloc::vec::Vec;

use serde::ser::{self, Serialize, Serializer};

use super::encode::{compounds, is_hash_set};
use super::number::{Kind, Number, serialize_numbers};
use super::sum::{DEEPEST_FIELD, Field, StateSum, UNLISTED, mix, mix_bytes, mix_numbers};
use super::{Error, MAX_DEPTH, tag};

impl StateSum<'static> {
    /// It lists no settings.
    pub fn of_value<T: Serialize + ?Sized>(state: &T) -> Result<Self, Error> {
        let mut fields = Vec::with_capacity(16);
        let total = state.serialize(Summer { fields: &mut fields, depth: 1, nesting: 0 })?;
        Ok(Self { total, fields, settings: Vec::new() })
    }
}

/// Hashes one value. If that is a struct, its fields are listed at `depth`.
struct Summer<'a> {
    fields: &'a mut Vec<Field<'static>>,
    depth: u8,
    nesting: u32,
}

impl<'a> Summer<'a> {
    #[inline(always)]
    fn number(self, Number { kind, bits }: Number) -> u64 {
        mix_numbers(start(kind as u8), kind, &bits.to_le_bytes()[..kind.width()])
    }

    #[inline(always)]
    fn open(self, tag: u8, variant: Option<&str>) -> Result<Compound<'a>, Error> {
        let nesting = self.nesting + 1 + u32::from(variant.is_some());
        if nesting > MAX_DEPTH {
            return Err(Error::too_deep());
        }
        Ok(Compound {
            fields: self.fields,
            depth: if variant.is_some() { UNLISTED } else { self.depth },
            nesting,
            variant: variant.map(|name| mix_bytes(start(tag::VARIANT), name.as_bytes())),
            hash: start(tag),
            run: Run::Possible,
            key: 0,
        })
    }
}

#[inline(always)]
fn start(tag: u8) -> u64 {
    mix(0, tag.into())
}

/// The numbers of one type with which a list begins.
#[derive(Clone, Copy)]
enum Run {
    Possible,
    /// Whole numbers are hashed eight bytes at a time. `word` holds the `filled` bytes that are left over.
    Open {
        kind: Kind,
        word: u64,
        filled: usize,
    },
    Over,
}

/// A list, a map or a struct that is being hashed.
struct Compound<'a> {
    fields: &'a mut Vec<Field<'static>>,
    depth: u8,
    nesting: u32,
    /// The hash of the variant's name, if it is the content of one.
    variant: Option<u64>,
    hash: u64,
    run: Run,
    /// In a map, the hash of the latest key.
    key: u64,
}

impl Compound<'_> {
    #[inline(always)]
    fn inner<T: Serialize + ?Sized>(&mut self, value: &T, depth: u8) -> Result<u64, Error> {
        value.serialize(Summer { fields: self.fields, depth, nesting: self.nesting })
    }

    #[inline(always)]
    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        match (Number::of(value), self.run) {
            (Some(number), Run::Possible) => self.add_to_run(number, 0, 0),
            (Some(number), Run::Open { kind, word, filled }) if number.kind == kind => {
                self.add_to_run(number, word, filled);
            }
            _ => {
                self.end_run();
                self.hash = mix(self.hash, self.inner(value, UNLISTED)?);
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_to_run(&mut self, Number { kind, bits }: Number, mut word: u64, mut filled: usize) {
        let width = kind.width();
        if matches!(kind, Kind::F32 | Kind::F64) {
            self.hash = mix_numbers(self.hash, kind, &bits.to_le_bytes()[..width]);
        } else if width > size_of::<u64>() {
            self.hash = mix(mix(self.hash, bits as u64), (bits >> u64::BITS) as u64);
        } else {
            (word, filled) = (word | (bits as u64) << (8 * filled), filled + width);
            if filled == size_of::<u64>() {
                (self.hash, word, filled) = (mix(self.hash, word), 0, 0);
            }
        }
        self.run = Run::Open { kind, word, filled };
    }

    #[inline(always)]
    fn end_run(&mut self) {
        if let Run::Open { kind, word, filled } = core::mem::replace(&mut self.run, Run::Over) {
            self.hash = mix_numbers(self.hash, kind, &word.to_le_bytes()[..filled]);
        }
    }

    #[inline(always)]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
        let (place, depth) = (self.fields.len(), self.depth);
        if depth <= DEEPEST_FIELD {
            self.fields.push(Field { name, depth, hash: 0 });
        }
        let own = self.inner(value, depth.saturating_add(1))?;
        if depth <= DEEPEST_FIELD {
            self.fields[place].hash = own;
        }
        self.hash = mix(self.hash, own);
        Ok(())
    }

    /// The order of entries does not count.
    #[inline]
    fn add_entry(&mut self, key: u64, value: u64) {
        self.hash = self.hash.wrapping_add(mix(mix(1, key), value));
    }

    #[inline(always)]
    fn finish(mut self) -> Result<u64, Error> {
        self.end_run();
        Ok(self.variant.map_or(self.hash, |name| mix(name, self.hash)))
    }
}

impl<'a> Serializer for Summer<'a> {
    type Ok = u64;
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    serialize_numbers!();

    fn serialize_str(self, text: &str) -> Result<u64, Error> {
        Ok(mix_bytes(start(tag::STRING), text.as_bytes()))
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<u64, Error> {
        Ok(mix_bytes(start(tag::BYTES), bytes))
    }

    #[inline]
    fn serialize_none(self) -> Result<u64, Error> {
        Ok(start(tag::NONE))
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<u64, Error> {
        Ok(mix(start(tag::SOME), self.open(tag::SOME, None)?.inner(value, UNLISTED)?))
    }

    #[inline]
    fn serialize_unit(self) -> Result<u64, Error> {
        Ok(start(tag::UNIT))
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<u64, Error> {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Result<u64, Error> {
        Ok(mix_bytes(start(tag::UNIT_VARIANT), name.as_bytes()))
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<u64, Error> {
        if tag::of_mark(name) == Some(tag::LOCAL) {
            Ok(start(tag::LOCAL))
        } else {
            value.serialize(self)
        }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<u64, Error> {
        let content = self.open(tag::VARIANT, None)?.inner(value, UNLISTED)?;
        Ok(mix(mix_bytes(start(tag::VARIANT), name.as_bytes()), content))
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST, None)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<u64, Error> {
        let is_set = is_hash_set(core::any::type_name::<I>());
        let mut list = self.open(if is_set { tag::SET } else { tag::LIST }, None)?;
        for item in items {
            match is_set {
                true => list.inner(&item, UNLISTED).map(|key| list.add_entry(key, 0))?,
                false => list.element(&item)?,
            }
        }
        list.finish()
    }

    #[inline(always)]
    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST, None)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST, None)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST, Some(name))
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        self.open(tag::MAP, None)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.open(tag::STRUCT, None)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        self.open(tag::STRUCT, Some(name))
    }
}

compounds! {
    u64;
    SerializeSeq::serialize_element() => element, finish;
    SerializeTuple::serialize_element() => element, finish;
    SerializeTupleStruct::serialize_field() => element, finish;
    SerializeTupleVariant::serialize_field() => element, finish;
    SerializeStruct::serialize_field(name) => field, finish;
    SerializeStructVariant::serialize_field(name) => field, finish;
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = u64;
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        self.inner(key, UNLISTED).map(|key| self.key = key)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        self.inner(value, UNLISTED).map(|value| self.add_entry(self.key, value))
    }

    fn end(self) -> Result<u64, Error> {
        self.finish()
    }
}
