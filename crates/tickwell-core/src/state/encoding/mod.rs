//! The bytes of a state, as the history, saves, keyframes and checksums use them.
//!
//! The encoding describes itself and holds all of serde's data model. Its numbers have fixed widths,
//! so a value that changes moves no other, and two states differ in few bytes. This is stored data,
//! and `docs/formats.md` describes it.

mod bare_number;
mod decode;
mod direct_sum;
mod encode;
mod interpolated;
mod mismatch;
mod number;
mod numbers;
mod reader;
mod sum;
mod text;
mod texts;

use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

pub(crate) use self::decode::{decode, find_renamed_field, heap_bytes_of};
pub(crate) use self::encode::{Encoded, is_hash_set};
pub(crate) use self::interpolated::Glide;
pub use self::numbers::Numbers;
pub(crate) use self::sum::StateSum;
pub(crate) use self::text::{ValueText, variant_of};
pub(crate) use self::texts::{Text, Texts, Unit, names_in};

/// Values may lie this deep within one another. The limit keeps a file from overflowing the stack.
const MAX_DEPTH: u32 = 400;

/// The byte in front of each value. Those below `UNIT` are the tags of [`number::Kind`].
mod tag {
    pub const UNIT: u8 = 16;
    pub const NONE: u8 = 17;
    /// A value follows.
    pub const SOME: u8 = 18;
    /// A length and that many bytes follow.
    pub const STRING: u8 = 19;
    pub const BYTES: u8 = 20;
    /// An optional `RUN`, any number of values and `END` follow.
    pub const LIST: u8 = 21;
    /// As `LIST`, but the order means nothing.
    pub const SET: u8 = 22;
    /// The tag of a number, a count, and that many numbers without tags follow.
    pub const RUN: u8 = 23;
    /// Keys and values follow in turns, and then `END`.
    pub const MAP: u8 = 24;
    /// Names and values follow in turns, and then the name 0.
    pub const STRUCT: u8 = 25;
    /// A name follows.
    pub const UNIT_VARIANT: u8 = 26;
    /// A name and a value follow.
    pub const VARIANT: u8 = 27;
    pub const END: u8 = 28;
    /// One of the player's settings follows, such as the bindings of an `Actions`.
    pub const SETTING: u8 = 29;
    /// As `SETTING`, for one that no checksum covers.
    pub const LOCAL: u8 = 30;

    /// The tag of a newtype with this name, if that marks a setting.
    #[inline(always)]
    pub fn of_mark(name: &str) -> Option<u8> {
        match name {
            crate::saved::setting::NAME => Some(SETTING),
            crate::saved::local::NAME => Some(LOCAL),
            _ => None,
        }
    }
}

/// Why a state cannot be encoded or decoded. It is one word, so that a result fits in registers.
#[derive(Debug)]
pub(crate) struct Error(Box<Cause>);

#[derive(Debug)]
enum Cause {
    Damaged,
    TooLarge,
    TooDeep,
    Other(String),
}

impl Error {
    #[cold]
    fn damaged() -> Self {
        Self(Box::new(Cause::Damaged))
    }

    #[cold]
    fn too_large() -> Self {
        Self(Box::new(Cause::TooLarge))
    }

    #[cold]
    fn too_deep() -> Self {
        Self(Box::new(Cause::TooDeep))
    }

    #[cold]
    fn other(message: &dyn fmt::Display) -> Self {
        Self(Box::new(Cause::Other(message.to_string())))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            Cause::Damaged => f.write_str("its bytes are damaged"),
            Cause::TooLarge => f.write_str("it would take more than 2 GiB of memory"),
            Cause::TooDeep => {
                write!(f, "its values lie more than {MAX_DEPTH} deep within one another")
            }
            Cause::Other(message) => f.write_str(message),
        }
    }
}

impl core::error::Error for Error {}

impl serde::ser::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::other(&message)
    }
}

impl serde::de::Error for Error {
    fn custom<T: fmt::Display>(message: T) -> Self {
        Self::other(&message)
    }
}
