//! Turns a state into bytes.

use alloc::vec::Vec;
use core::time::Duration;

use serde::ser::{self, Serialize, Serializer};

use super::number::{Kind, Number, serialize_numbers};
use super::{Error, MAX_DEPTH, tag};

/// A list or a map of this many bytes is compared on its own, so that what lies before it may grow.
const LARGE: usize = 1024;
const MAX_CUTS: usize = 64;
const CACHED_NAMES: usize = 256;

/// An encoded state. It keeps its memory from one state to the next.
#[derive(Clone, Default)]
pub(crate) struct Encoded {
    pub bytes: Vec<u8>,
    /// Where the large lists and maps begin and end, in order.
    pub cuts: Vec<usize>,
    /// Where the numbers of its [angles](crate::Angle) are, in order.
    pub(super) angles: Vec<usize>,
    /// Whether the state holds any of the player's settings.
    pub has_settings: bool,
    /// Whether it is read only by `Numbers`. A struct then ends at its first setting, and the names are
    /// kept from one state to the next, and are not written.
    pub(super) is_for_numbers: bool,
    pub(super) names: Vec<&'static str>,
    /// The numbers of names that were looked up lately, by their addresses.
    cache: Vec<usize>,
    /// How many values have a tag of their own.
    values: u64,
    depth: u32,
}

impl Encoded {
    /// Replaces what it holds with `state`.
    pub fn fill<T: Serialize + ?Sized>(&mut self, state: &T) -> Result<(), Error> {
        self.clear();
        state.serialize(&mut *self)?;
        if self.is_for_numbers { Ok(()) } else { self.write_names() }
    }

    /// About how long it takes to encode this state and to compare it with another. It decides
    /// where a rewind can stop, so recordings depend on it, and it must not change.
    pub fn cost(&self) -> Duration {
        Duration::from_nanos(self.bytes.len() as u64 / 2 + self.values * 8)
    }

    fn clear(&mut self) {
        self.bytes.clear();
        self.cuts.clear();
        self.angles.clear();
        self.has_settings = false;
        if !self.is_for_numbers {
            self.names.clear();
        }
        self.cache.resize(CACHED_NAMES, 0);
        (self.values, self.depth) = (0, 0);
    }

    fn write_names(&mut self) -> Result<(), Error> {
        let start = self.bytes.len();
        for name in &self.names {
            self.bytes.extend_from_slice(&length(name.len())?);
            self.bytes.extend_from_slice(name.as_bytes());
        }
        let table = length(self.bytes.len() - start)?;
        self.bytes.extend_from_slice(&table);
        if self.cuts.len() > MAX_CUTS {
            self.cuts.clear();
        }
        Ok(())
    }

    #[inline]
    fn tag(&mut self, tag: u8) {
        self.values += 1;
        self.bytes.push(tag);
    }

    #[inline(always)]
    fn number(&mut self, number: Number) {
        self.tag(number.kind as u8);
        self.bare_number(number);
    }

    #[inline(always)]
    fn bare_number(&mut self, Number { kind, bits }: Number) {
        self.bytes.extend_from_slice(&bits.to_le_bytes()[..kind.width()]);
    }

    fn text(&mut self, tag: u8, bytes: &[u8]) -> Result<(), Error> {
        self.tag(tag);
        self.bytes.extend_from_slice(&length(bytes.len())?);
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    /// Writes the name's number, which counts from 1, seven bits to a byte.
    #[inline]
    fn name(&mut self, name: &'static str) {
        let slot = (name.as_ptr().addr() ^ name.len()) % CACHED_NAMES;
        let mut place = self.cache[slot];
        if !self.names.get(place).is_some_and(|it| core::ptr::eq(*it, name) || *it == name) {
            place = self.look_up(name);
            self.cache[slot] = place;
        }
        let mut number = place + 1;
        while number >= 0x80 {
            self.bytes.push(number as u8 | 0x80);
            number >>= 7;
        }
        self.bytes.push(number as u8);
    }

    fn look_up(&mut self, name: &'static str) -> usize {
        // Most names differ in their last byte, which spares a call to compare them.
        let is_same = |it: &&str| it.as_bytes().last() == name.as_bytes().last() && *it == name;
        self.names.iter().position(is_same).unwrap_or_else(|| {
            self.names.push(name);
            self.names.len() - 1
        })
    }

    #[inline]
    fn open(&mut self, tag: u8) -> Result<Compound<'_>, Error> {
        let start = self.bytes.len();
        self.tag(tag);
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(Error::too_deep());
        }
        Ok(Compound { to: self, start, levels: 1, run: Run::Possible })
    }

    #[inline]
    fn open_variant(&mut self, name: &'static str, tag: u8) -> Result<Compound<'_>, Error> {
        self.open(tag::VARIANT)?;
        self.name(name);
        Ok(Compound { levels: 2, ..self.open(tag)? })
    }

    #[inline]
    fn inner<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(&mut *self)?;
        self.depth -= 1;
        Ok(())
    }
}

fn length(length: usize) -> Result<[u8; 4], Error> {
    u32::try_from(length).map(u32::to_le_bytes).map_err(|_| ser::Error::custom("it is over 4 GiB"))
}

/// Serde shows a `HashSet` as a list, and only its type's name tells that the order is random.
#[inline]
pub(crate) fn is_hash_set(type_name: &str) -> bool {
    type_name.split('<').next().is_some_and(|path| path.ends_with("::HashSet"))
}

/// The numbers of one type with which a list begins. They share one tag.
#[derive(Clone, Copy, PartialEq)]
enum Run {
    Possible,
    /// The numbers begin at `from`, just after their count.
    Open {
        kind: Kind,
        from: usize,
    },
    Over,
}

/// A list, a map or a struct that is being written.
pub(crate) struct Compound<'a> {
    to: &'a mut Encoded,
    start: usize,
    /// It is 2 within a variant.
    levels: u32,
    run: Run,
}

impl Compound<'_> {
    #[inline]
    fn element<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        if self.run != Run::Over {
            match (Number::of(value), self.run) {
                (Some(number), Run::Possible) => {
                    self.to.tag(tag::RUN);
                    self.to.bytes.extend_from_slice(&[number.kind as u8, 0, 0, 0, 0]);
                    self.run = Run::Open { kind: number.kind, from: self.to.bytes.len() };
                    self.to.bare_number(number);
                    return Ok(());
                }
                (Some(number), Run::Open { kind, .. }) if number.kind == kind => {
                    self.to.bare_number(number);
                    return Ok(());
                }
                _ => self.end_run()?,
            }
        }
        value.serialize(&mut *self.to)
    }

    /// Writes numbers for as long as `items` gives those of the open run, and returns the first item
    /// that is none. For a `Vec` of numbers, the compiler turns this into a plain copy.
    #[inline(always)]
    fn fill_run<I: Iterator<Item: Serialize>>(
        &mut self,
        kind: Kind,
        items: &mut I,
    ) -> Option<I::Item> {
        let (width, start) = (kind.width(), self.to.bytes.len());
        self.to.bytes.resize(start + items.size_hint().0 * width, 0);
        let (mut end, mut other) = (start, None);
        for (slot, item) in self.to.bytes[start..].chunks_exact_mut(width).zip(items) {
            match Number::of(&item) {
                Some(it) if it.kind == kind => {
                    slot.copy_from_slice(&it.bits.to_le_bytes()[..width])
                }
                _ => {
                    other = Some(item);
                    break;
                }
            }
            end += width;
        }
        self.to.bytes.truncate(end);
        other
    }

    #[inline]
    fn end_run(&mut self) -> Result<(), Error> {
        if let Run::Open { kind, from } = core::mem::replace(&mut self.run, Run::Over) {
            let count = length((self.to.bytes.len() - from) / kind.width())?;
            self.to.bytes[from - 4..from].copy_from_slice(&count);
        }
        Ok(())
    }

    #[inline]
    fn end_list(mut self) -> Result<(), Error> {
        self.end_run()?;
        let Self { to, start, levels, .. } = self;
        to.bytes.push(tag::END);
        to.depth -= levels;
        if to.bytes.len() - start >= LARGE {
            to.cuts.truncate(to.cuts.partition_point(|cut| *cut <= start));
            to.cuts.extend([start, to.bytes.len()]);
        }
        Ok(())
    }

    #[inline]
    fn field<T: Serialize + ?Sized>(&mut self, name: &'static str, value: &T) -> Result<(), Error> {
        if self.to.is_for_numbers && self.to.has_settings {
            return Ok(());
        }
        self.to.name(name);
        value.serialize(&mut *self.to)
    }

    #[inline]
    fn end_struct(self) -> Result<(), Error> {
        self.to.has_settings &= !self.to.is_for_numbers;
        self.to.bytes.push(0);
        self.to.depth -= self.levels;
        Ok(())
    }
}

impl<'a> Serializer for &'a mut Encoded {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Compound<'a>;
    type SerializeTuple = Compound<'a>;
    type SerializeTupleStruct = Compound<'a>;
    type SerializeTupleVariant = Compound<'a>;
    type SerializeMap = Compound<'a>;
    type SerializeStruct = Compound<'a>;
    type SerializeStructVariant = Compound<'a>;

    serialize_numbers!();

    fn serialize_str(self, text: &str) -> Result<(), Error> {
        self.text(tag::STRING, text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Result<(), Error> {
        self.text(tag::BYTES, bytes)
    }

    #[inline]
    fn serialize_none(self) -> Result<(), Error> {
        self.tag(tag::NONE);
        Ok(())
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Error> {
        self.open(tag::SOME)?;
        self.inner(value)
    }

    #[inline]
    fn serialize_unit(self) -> Result<(), Error> {
        self.tag(tag::UNIT);
        Ok(())
    }

    fn serialize_unit_struct(self, _: &'static str) -> Result<(), Error> {
        self.serialize_unit()
    }

    #[inline]
    fn serialize_unit_variant(self, _: &str, _: u32, name: &'static str) -> Result<(), Error> {
        self.tag(tag::UNIT_VARIANT);
        self.name(name);
        Ok(())
    }

    #[inline]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        if let Some(mark) = tag::of_mark(name) {
            self.has_settings = true;
            self.tag(mark);
            if self.is_for_numbers {
                return self.serialize_unit();
            }
        } else if name == "Angle" {
            self.angles.push(self.bytes.len() + 1);
        }
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        value: &T,
    ) -> Result<(), Error> {
        self.open(tag::VARIANT)?;
        self.name(name);
        self.inner(value)
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST)
    }

    fn collect_seq<I: IntoIterator<Item: Serialize>>(self, items: I) -> Result<(), Error> {
        if is_hash_set(core::any::type_name::<I>()) {
            let mut set = Compound { run: Run::Over, ..self.open(tag::SET)? };
            items.into_iter().try_for_each(|item| set.element(&item))?;
            return set.end_list();
        }
        let (mut list, mut items) = (self.open(tag::LIST)?, items.into_iter());
        if let Some(first) = items.next() {
            list.element(&first)?;
            let other = Number::of(&first).and_then(|it| list.fill_run(it.kind, &mut items));
            other.into_iter().chain(items).try_for_each(|item| list.element(&item))?;
        }
        list.end_list()
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST)
    }

    #[inline]
    fn serialize_tuple_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.open(tag::LIST)
    }

    fn serialize_tuple_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        self.open_variant(name, tag::LIST)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Compound<'a>, Error> {
        self.open(tag::MAP)
    }

    #[inline]
    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Compound<'a>, Error> {
        self.open(tag::STRUCT)
    }

    fn serialize_struct_variant(
        self,
        _: &'static str,
        _: u32,
        name: &'static str,
        _: usize,
    ) -> Result<Compound<'a>, Error> {
        self.open_variant(name, tag::STRUCT)
    }
}

/// Implements serde's traits of compounds for the `Compound` in scope, through two of its own methods.
macro_rules! compounds {
    ($ok:ty; $($kind:ident::$method:ident($($name:ident)?) => $write:ident, $end:ident;)*) => {$(
        impl ser::$kind for Compound<'_> {
            type Ok = $ok;
            type Error = Error;

            #[inline(always)]
            fn $method<T: Serialize + ?Sized>(
                &mut self, $($name: &'static str,)? value: &T
            ) -> Result<(), Error> {
                self.$write($($name,)? value)
            }

            #[inline(always)]
            fn end(self) -> Result<$ok, Error> {
                self.$end()
            }
        }
    )*};
}
pub(super) use compounds;

compounds! {
    ();
    SerializeSeq::serialize_element() => element, end_list;
    SerializeTuple::serialize_element() => element, end_list;
    SerializeTupleStruct::serialize_field() => element, end_list;
    SerializeTupleVariant::serialize_field() => element, end_list;
    SerializeStruct::serialize_field(name) => field, end_struct;
    SerializeStructVariant::serialize_field(name) => field, end_struct;
}

impl ser::SerializeMap for Compound<'_> {
    type Ok = ();
    type Error = Error;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Error> {
        key.serialize(&mut *self.to)
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Error> {
        value.serialize(&mut *self.to)
    }

    fn end(self) -> Result<(), Error> {
        self.end_list()
    }
}
