//! Takes an author's cell apart into its fields, by listening to how it hashes itself.
//!
//! The search can then tell the room from the tile, although it was given only one value.

use std::hash::Hasher;

use crate::util::hash;

/// Each field has its place in the order as its path.
#[derive(Default)]
pub(crate) struct HintedCells(pub Vec<(u64, f64)>);

impl HintedCells {
    fn push(&mut self, value: f64) {
        self.0.push((self.0.len() as u64, value));
    }
}

macro_rules! write_numbers {
    ($($method:ident: $type:ty),*) => {$(
        fn $method(&mut self, number: $type) {
            self.push(number.into());
        }
    )*};
}

impl Hasher for HintedCells {
    write_numbers!(write_u8: u8, write_i8: i8, write_u16: u16, write_i16: i16, write_u32: u32, write_i32: i32);

    fn write_u64(&mut self, number: u64) {
        self.write_i64(number.cast_signed());
    }

    fn write_i64(&mut self, number: i64) {
        match i32::try_from(number) {
            Ok(small) => self.write_i32(small),
            Err(_) => self.write(&number.to_le_bytes()),
        }
    }

    fn write_usize(&mut self, number: usize) {
        self.write_u64(number as u64);
    }

    fn write(&mut self, bytes: &[u8]) {
        // An `f64` holds 53 bits exactly.
        self.push((hash(bytes) >> 11) as f64);
    }

    fn finish(&self) -> u64 {
        self.0.iter().fold(0, |sum, (_, value)| hash((sum, value.to_bits())))
    }
}
