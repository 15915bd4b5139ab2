//! Saving, loading and rewinding.
//!
//! A game says once what its state is, with a [`State`]. It can then call
//! [`save`](crate::Context::save), [`load`](crate::Context::load_save) and
//! [`rewind`](crate::Context::rewind) from any hook. The loop keeps the history and the saves.

mod checksum;
mod declaration;
mod delta;
pub(crate) mod encoding;
mod error;
mod fields;
mod form;
mod history;
mod legend;
mod save_file;
mod storage;
mod typed_text;

pub use self::checksum::checksum;
pub use self::declaration::State;
pub(crate) use self::declaration::{Cloner, EncodedGame, Rest};
pub(crate) use self::encoding::{Encoded, Glide, StateSum, ValueText, decode, variant_of};
pub use self::error::SaveError;
pub use self::fields::{Difference, Fields};
pub(crate) use self::history::{History, Past, Rewound, Spacing};
pub(crate) use self::legend::{Legend, NameHash, ValueForm};
pub(crate) use self::save_file::{Encoding, SaveFile, SaveLabel, SaveOrigin};
pub use self::save_file::{MAX_SAVE_BYTES, OldState};
pub use self::storage::Storage;
pub(crate) use self::storage::{Draft, check_name};
pub(crate) use self::typed_text::TypedText;
