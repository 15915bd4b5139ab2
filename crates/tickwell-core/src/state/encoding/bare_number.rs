//! Decodes a number whose tag has been read, or that shares the tag of its run.

use serde::de::{Deserializer, Expected, Visitor};
use serde::forward_to_deserialize_any;

use super::Error;
use super::mismatch::mismatch;
use super::number::Kind;

/// A number's type, and just its bytes.
pub(super) struct BareNumber<'a>(pub Kind, pub &'a [u8]);

impl BareNumber<'_> {
    #[inline(always)]
    pub fn bytes<const N: usize>(&self) -> [u8; N] {
        self.1.first_chunk().copied().unwrap_or([0; N])
    }

    #[cold]
    fn mismatch(self, expected: &dyn Expected) -> Error {
        mismatch(self, expected)
    }
}

macro_rules! refuse {
    ($($method:ident($($argument:ty),*))+) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $argument,)* visitor: V) -> Result<V::Value, Error> {
            Err(self.mismatch(&visitor))
        }
    )+};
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

    refuse! {
        deserialize_seq()
        deserialize_tuple(usize)
        deserialize_tuple_struct(&'static str, usize)
        deserialize_map()
        deserialize_struct(&'static str, &'static [&'static str])
        deserialize_enum(&'static str, &'static [&'static str])
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf unit
        unit_struct identifier ignored_any
    }
}
