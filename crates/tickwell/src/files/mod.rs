//! Reads and writes files that people edit, such as bindings. Reading is lenient, writing is atomic,
//! and each error gives the line and a remedy.

mod bindings;
mod chord;
mod error;
mod format;
mod names;
mod read;
mod spelling;
mod store;
mod syntax;
mod write;

pub use bindings::{BindingsFile, read_bindings};
pub use error::FileError;
pub use format::bindings_to_toml;
pub use read::read_text;
pub use write::write_atomically;
