//! Says that a value is not of the kind that its type has asked for.
//!
//! A decoder that offered every kind of value to every type would be compiled anew for each of them, and
//! would be several times as large.

use core::convert::Infallible;
use core::fmt;

use serde::de::{Deserializer, Expected, Visitor};

use super::Error;

/// The error for the next value, which names what it is and what was `expected`.
pub(super) fn mismatch<'de>(
    value: impl Deserializer<'de, Error = Error>,
    expected: &dyn Expected,
) -> Error {
    let Err(error) = value.deserialize_any(Refusal(expected));
    error
}

/// A visitor that takes nothing.
struct Refusal<'a>(&'a dyn Expected);

impl Visitor<'_> for Refusal<'_> {
    type Value = Infallible;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
