//! Finds floats in a state that is only bytes, such as the memory of a C game.

use std::ops::Range;

/// This is mixed into the path of a float's first byte, to give the float a path of its own.
pub(crate) const FLOAT: u64 = 0x5f10_a75f_10a7_5f10;
/// Other bits than those of a position seldom give a float of such a size.
const LIKELY_FLOATS: Range<f32> = 1e-4..1e7;

/// The little-endian float that begins at a place, if four bytes do and they look like one.
pub(super) fn float_at(numbers: &[(u64, f64)], place: usize) -> Option<f64> {
    let four: &[(u64, f64); 4] = numbers.get(place..)?.first_chunk()?;
    let is_byte = |(_, value): &(u64, f64)| f64::from(*value as u8) == *value;
    let are_bytes = four[3].0 == four[0].0.wrapping_add(3) && four.iter().all(is_byte);
    let float = f32::from_le_bytes(four.map(|(_, value)| value as u8));
    (are_bytes && (float == 0.0 || LIKELY_FLOATS.contains(&float.abs()))).then_some(float.into())
}
