//! A serializer that gives each plain value with its path. Unlike JSON it takes any key, and tells
//! `NaN` from infinity.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;
use core::fmt::Debug;

use serde::Serialize;
use serde::ser::{self, SerializeMap, SerializeSeq, Serializer};

use crate::state::encoding::is_hash_set;

type List = Vec<(String, String)>;
/// Only a `Serialize` of the game's own can fail, and why is not passed on.
type Unserialisable = serde::de::value::Error;

pub fn flatten<T: Serialize + ?Sized>(value: &T) -> Result<List, Unserialisable> {
    let mut list = List::new();
    value.serialize(Place {
        list: &mut list,
        path: String::new(),
        count: 0,
        key: String::new(),
    })?;
    Ok(list)
}

/// Where in the state a value lies.
struct Place<'a> {
    list: &'a mut List,
    path: String,
    /// How many parts of the value have been listed.
    count: usize,
    /// In a map, the key of the entry that comes next.
    key: String,
}

impl Place<'_> {
    fn value(self, value: impl Debug) -> Result<(), Unserialisable> {
        self.list.push((self.path, format!("{value:?}")));
        Ok(())
    }

    /// Lists which variant an enum is. Its contents follow, under the same path.
    fn variant(self, name: &str) -> Result<Self, Unserialisable> {
        self.list.push((self.path.clone(), name.into()));
        Ok(self)
    }

    fn part(
        &mut self,
        step: &str,
        value: &(impl Serialize + ?Sized),
    ) -> Result<(), Unserialisable> {
        let step = if self.path.is_empty() { step.trim_start_matches('.') } else { step };
        let path = format!("{}{step}", self.path);
        self.count += 1;
        value.serialize(Place { list: self.list, path, count: 0, key: String::new() })
    }
}

macro_rules! plain_values {
    ($($method:ident($type:ty))*) => {$(
        fn $method(self, value: $type) -> Result<(), Unserialisable> {
            self.value(value)
        }
    )*};
}

impl Serializer for Place<'_> {
    type Ok = ();
    type Error = Unserialisable;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    plain_values! {
        serialize_bool(bool) serialize_char(char) serialize_str(&str) serialize_bytes(&[u8])
        serialize_i8(i8) serialize_i16(i16) serialize_i32(i32) serialize_i64(i64) serialize_i128(i128)
        serialize_u8(u8) serialize_u16(u16) serialize_u32(u32) serialize_u64(u64) serialize_u128(u128)
        serialize_f32(f32) serialize_f64(f64)
    }

    fn serialize_none(self) -> Result<(), Unserialisable> {
        self.value(None::<()>)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<(), Unserialisable> {
        value.serialize(self)
    }

    fn serialize_unit(self) -> Result<(), Unserialisable> {
        self.value(())
    }

    fn serialize_unit_struct(self, _: &str) -> Result<(), Unserialisable> {
        self.value(())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, name: &str) -> Result<(), Unserialisable> {
        self.variant(name).map(drop)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &str,
        value: &T,
    ) -> Result<(), Unserialisable> {
        if name == crate::saved::local::NAME { Ok(()) } else { value.serialize(self) }
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        name: &str,
        value: &T,
    ) -> Result<(), Unserialisable> {
        self.variant(name)?.part(".0", value)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Unserialisable> {
        Ok(self)
    }

    /// A `HashSet` is listed as a map, since the places of its items mean nothing.
    fn collect_seq<I: IntoIterator<Item: Serialize>>(
        mut self,
        items: I,
    ) -> Result<(), Unserialisable> {
        let is_set = is_hash_set(core::any::type_name::<I>());
        items.into_iter().try_for_each(|item| match is_set {
            true => self.serialize_entry(&item, &true),
            false => self.serialize_element(&item),
        })
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Unserialisable> {
        Ok(self)
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Self, Unserialisable> {
        Ok(self)
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Self, Unserialisable> {
        self.variant(name)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Unserialisable> {
        Ok(self)
    }

    fn serialize_struct(self, _: &str, _: usize) -> Result<Self, Unserialisable> {
        Ok(self)
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        name: &str,
        _: usize,
    ) -> Result<Self, Unserialisable> {
        self.variant(name)
    }
}

macro_rules! compounds {
    ($($kind:ident::$method:ident($($name:ident)?) => $step:literal;)*) => {$(
        impl ser::$kind for Place<'_> {
            type Ok = ();
            type Error = Unserialisable;

            fn $method<T: Serialize + ?Sized>(&mut self, $($name: &str,)? value: &T) -> Result<(), Unserialisable> {
                let label: &dyn core::fmt::Display = [$(&$name as _,)? &self.count as _][0];
                self.part(&format!($step, label), value)
            }

            fn end(self) -> Result<(), Unserialisable> {
                Ok(())
            }
        }
    )*};
}

// A part is labelled with its name if it has one, and otherwise with its number.
compounds! {
    SerializeSeq::serialize_element() => "[{}]";
    SerializeTuple::serialize_element() => ".{}";
    SerializeTupleStruct::serialize_field() => ".{}";
    SerializeTupleVariant::serialize_field() => ".{}";
    SerializeStruct::serialize_field(name) => ".{}";
    SerializeStructVariant::serialize_field(name) => ".{}";
}

impl ser::SerializeMap for Place<'_> {
    type Ok = ();
    type Error = Unserialisable;

    fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Result<(), Unserialisable> {
        let parts: Vec<String> = flatten(key)?.into_iter().map(|(_, value)| value).collect();
        self.key = format!("[{}]", parts.join(", "));
        Ok(())
    }

    fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Result<(), Unserialisable> {
        let key = core::mem::take(&mut self.key);
        self.part(&key, value)
    }

    fn end(self) -> Result<(), Unserialisable> {
        Ok(())
    }
}
