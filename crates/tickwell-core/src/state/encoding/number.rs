//! Values of a fixed width, and a serializer that tells whether a value is one.

use serde::ser::{Impossible, Serialize, Serializer};

/// The type of a number. Its place in this list is its tag.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Bool,
    U8,
    U16,
    U32,
    U64,
    U128,
    I8,
    I16,
    I32,
    I64,
    I128,
    F32,
    F64,
    Char,
}

impl Kind {
    #[inline]
    pub fn from_tag(tag: u8) -> Option<Self> {
        use Kind::*;
        [Bool, U8, U16, U32, U64, U128, I8, I16, I32, I64, I128, F32, F64, Char]
            .get(usize::from(tag))
            .copied()
    }

    /// How many bytes a number of this type takes.
    #[inline(always)]
    pub fn width(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 | Self::Char => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
            Self::U128 | Self::I128 => 16,
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Number {
    pub kind: Kind,
    pub bits: u128,
}

impl Number {
    /// `value` as a number, if it is one. For most types the compiler knows the answer.
    #[inline(always)]
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Option<Self> {
        value.serialize(Probe).ok()
    }
}

/// Writes the methods of a serializer that take numbers. Each passes its number to `self.number`.
macro_rules! serialize_numbers {
    () => {
        serialize_numbers! {
            serialize_bool(it: bool) Bool it;
            serialize_u8(it: u8) U8 it;
            serialize_u16(it: u16) U16 it;
            serialize_u32(it: u32) U32 it;
            serialize_u64(it: u64) U64 it;
            serialize_u128(it: u128) U128 it;
            serialize_i8(it: i8) I8 it.cast_unsigned();
            serialize_i16(it: i16) I16 it.cast_unsigned();
            serialize_i32(it: i32) I32 it.cast_unsigned();
            serialize_i64(it: i64) I64 it.cast_unsigned();
            serialize_i128(it: i128) I128 it.cast_unsigned();
            serialize_f32(it: f32) F32 it.to_bits();
            serialize_f64(it: f64) F64 it.to_bits();
            serialize_char(it: char) Char it;
        }
    };
    ($($method:ident($value:ident: $type:ty) $kind:ident $bits:expr;)+) => {$(
        #[inline(always)]
        fn $method(self, $value: $type) -> Result<Self::Ok, Self::Error> {
            Ok(self.number(Number { kind: Kind::$kind, bits: u128::from($bits) }))
        }
    )+};
}
pub(super) use serialize_numbers;

struct Probe;

impl Probe {
    #[inline(always)]
    fn number(self, number: Number) -> Number {
        number
    }
}

macro_rules! refuse {
    ($($method:ident $(<$generic:ident>)? ($($argument:ty),*) -> $result:ident;)+) => {$(
        #[inline(always)]
        fn $method $(<$generic: Serialize + ?Sized>)? (
            self, $(_: $argument),*
        ) -> Result<Self::$result, core::fmt::Error> {
            Err(core::fmt::Error)
        }
    )+};
}

impl Serializer for Probe {
    type Ok = Number;
    type Error = core::fmt::Error;
    type SerializeSeq = Impossible<Number, Self::Error>;
    type SerializeTuple = Impossible<Number, Self::Error>;
    type SerializeTupleStruct = Impossible<Number, Self::Error>;
    type SerializeTupleVariant = Impossible<Number, Self::Error>;
    type SerializeMap = Impossible<Number, Self::Error>;
    type SerializeStruct = Impossible<Number, Self::Error>;
    type SerializeStructVariant = Impossible<Number, Self::Error>;

    serialize_numbers!();

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(
        self,
        name: &'static str,
        value: &T,
    ) -> Result<Number, Self::Error> {
        if super::tag::of_mark(name).is_some() {
            Err(core::fmt::Error)
        } else {
            value.serialize(self)
        }
    }

    refuse! {
        serialize_str(&str) -> Ok;
        serialize_bytes(&[u8]) -> Ok;
        serialize_none() -> Ok;
        serialize_some<T>(&T) -> Ok;
        serialize_unit() -> Ok;
        serialize_unit_struct(&'static str) -> Ok;
        serialize_unit_variant(&'static str, u32, &'static str) -> Ok;
        serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> Ok;
        serialize_seq(Option<usize>) -> SerializeSeq;
        serialize_tuple(usize) -> SerializeTuple;
        serialize_tuple_struct(&'static str, usize) -> SerializeTupleStruct;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> SerializeTupleVariant;
        serialize_map(Option<usize>) -> SerializeMap;
        serialize_struct(&'static str, usize) -> SerializeStruct;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> SerializeStructVariant;
    }
}
