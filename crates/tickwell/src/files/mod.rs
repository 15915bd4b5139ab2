//! Reads and writes a player's files, such as bindings and saves. Text is read leniently, writing is
//! atomic, and each error gives a remedy.

mod bindings;
mod chord;
mod error;
mod foreign_names;
mod format;
mod names;
mod read;
mod spelling;
mod update;
mod write;

pub use bindings::{BindingsFile, read_bindings};
pub use chord::parse_binding;
pub use error::FileError;
pub use format::bindings_to_toml;
pub use read::read_text;

pub use write::write_atomically;
