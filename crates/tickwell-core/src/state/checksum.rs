//! A hash of game state that is the same on every platform and in every release.

use postcard::ser_flavors::Flavor;
use serde::Serialize;

/// Hashes any serialisable state, for [`Game::checksum`](crate::Game::checksum). Unlike `std`'s
/// hashers it takes floats, and its value never changes. It is `None` if `state` does not encode.
///
/// ```
/// let (position, score) = ([3.5_f32, 8.0], 120_u32);
/// assert_eq!(tickwell_core::checksum(&(position, score)), Some(0x0bd2_6d16_f0d7_213e));
/// ```
pub fn checksum<T: Serialize + ?Sized>(state: &T) -> Option<u64> {
    postcard::serialize_with_flavor(state, Fnv(0xcbf2_9ce4_8422_2325)).ok()
}

/// FNV-1a, over the bytes that postcard makes.
struct Fnv(u64);

impl Flavor for Fnv {
    type Output = u64;

    #[inline]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<u64> {
        Ok(self.0)
    }
}
