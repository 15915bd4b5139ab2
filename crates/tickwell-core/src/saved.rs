//! The saved form of [`Timers`](crate::Timers) and [`States`](crate::States), for serde's `with`.
//!
//! Their own `Serialize` writes only what a [`checksum`](crate::checksum) needs, and cannot change,
//! since recordings hold such checksums. This form is complete, and can be read again.
//!
//! ```
//! use serde::{Deserialize, Serialize};
//! use tickwell_core::{self as tickwell, States, Timers};
//!
//! #[derive(Serialize, Deserialize)]
//! struct Level {
//!     #[serde(with = "tickwell::saved")]
//!     fuses: Timers<u32>,
//!     #[serde(with = "tickwell::saved")]
//!     screens: States<String>,
//! }
//! ```

use serde::{Deserializer, Serializer};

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
