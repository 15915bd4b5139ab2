//! Numbers and values as postcard encodes them, written to and read from a record.

use alloc::vec::Vec;

use serde::{Deserialize, Serialize};

/// A record does not decode.
#[derive(Debug)]
pub struct Malformed;

#[inline]
pub fn put(record: &mut Vec<u8>, value: &(impl Serialize + ?Sized)) {
    // Only the crate's own types come here, and they all encode.
    *record = postcard::to_extend(value, core::mem::take(record)).unwrap_or_default();
}

/// Writes `value - base` as a signed varint, which is short for a small change in either direction.
#[inline]
pub fn put_change(record: &mut Vec<u8>, base: u64, value: u64) {
    put(record, &(value.wrapping_sub(base) as i64));
}

/// The part of a block that has not been read yet.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    #[inline]
    pub fn get<T: Deserialize<'a>>(&mut self) -> Result<T, Malformed> {
        let value;
        (value, self.0) = postcard::take_from_bytes(self.0).map_err(|_| Malformed)?;
        Ok(value)
    }

    #[inline]
    pub fn change(&mut self, base: u64) -> Result<u64, Malformed> {
        Ok(base.wrapping_add_signed(self.get()?))
    }

    /// Reads a count and that many items. Memory is taken only for items that are really there.
    #[inline]
    pub fn list<T>(
        &mut self,
        list: &mut Vec<T>,
        max_count: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Malformed>,
    ) -> Result<(), Malformed> {
        let count: usize = self.get()?;
        if count > max_count {
            return Err(Malformed);
        }
        (0..count).try_for_each(|_| item(self).map(|item| list.push(item)))
    }
}
