//! The complete form of [`Timers`](crate::Timers) and [`States`](crate::States), for serde's `with`.
//!
//! A declared [`State`](crate::State) needs none of this, and nor does a format such as JSON. But in a
//! compact format, such as that of messages, those two write only what a
//! [`checksum`](crate::checksum) needs. Mark a field like this if it must be read back from one.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use tickwell_core::{self as tickwell, Timers};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Fuses(#[serde(with = "tickwell::saved")] Timers<u32>);
//! ```

use core::fmt;
use core::marker::PhantomData;

use serde::de::Visitor;
use serde::{Deserialize, Deserializer, Serializer};

/// These are public only so that they can be bounds. They cannot be named outside the crate.
pub(crate) mod sealed {
    use serde::{Deserializer, Serializer};

    pub trait Save {
        fn save<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error>;
    }

    pub trait Load<'de>: Sized {
        fn load<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error>;
    }
}

/// Writes all of a `Timers` or a `States`.
pub fn serialize<T: sealed::Save, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
    value.save(to)
}

/// Reads what [`serialize`] has written. It is an error if the parts do not fit together.
pub fn deserialize<'de, T: sealed::Load<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    T::load(from)
}

/// A loaded counter or instant must be below this, so that it can go on counting.
pub(crate) const MAX_COUNT: u64 = 1 << 62;

/// Reads a `Timers` or a `States` whose field has no mark.
pub(crate) fn deserialize_unmarked<'de, T: sealed::Load<'de>, D: Deserializer<'de>>(
    from: D,
) -> Result<T, D::Error> {
    match from.is_human_readable() {
        true => T::load(from),
        false => {
            Err(serde::de::Error::custom("mark the field with `serde(with = \"tickwell::saved\")`"))
        }
    }
}

/// Marks a field as one of the player's settings, which a load or a rewind leaves as it is. Other
/// formats than the loop's own do not show the mark.
pub(crate) mod setting {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub const NAME: &str = "$tickwell::Setting";

    pub fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_newtype_struct(NAME, value)
    }

    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        from.deserialize_newtype_struct(NAME, super::Marked(super::PhantomData))
    }
}

/// Marks a field of a [`State`](crate::State) as this machine's own, such as a player's controls.
///
/// A load or a rewind leaves it as it is, and neither the state's checksum nor its
/// [`Fields`](crate::Fields) cover it. So it may differ between the machines of an online match, where
/// no tick may depend on it. A rollback does undo a recent change to it, so what changes during a match
/// belongs in the [session](crate::State::session). Write `#[serde(with = "tickwell::saved::local")]`.
pub mod local {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub(crate) const NAME: &str = "$tickwell::Local";

    /// Writes the value with its mark. Other formats than the loop's own do not show the mark.
    pub fn serialize<T: Serialize, S: Serializer>(value: &T, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_newtype_struct(NAME, value)
    }

    /// Reads what [`serialize`] has written.
    pub fn deserialize<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
        from: D,
    ) -> Result<T, D::Error> {
        from.deserialize_newtype_struct(NAME, super::Marked(super::PhantomData))
    }
}

/// Reads the value within a mark.
struct Marked<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for Marked<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a setting")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, from: D) -> Result<T, D::Error> {
        T::deserialize(from)
    }
}
