//! Files that people edit: forgiving to read, safe to write, and plain about what is wrong.

mod bindings;
mod chord;
mod error;
mod format;
mod names;
mod read;
mod spelling;
mod write;

pub use bindings::{BindingsFile, read_bindings};
pub use error::FileError;
pub use format::bindings_to_toml;
pub use read::read_text;
pub use write::write_atomically;
