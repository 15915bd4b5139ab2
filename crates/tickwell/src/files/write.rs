//! Replaces a file so that a crash leaves either all of the old text or all of the new.

use std::path::Path;

use super::error::{Fault, FileError};
use crate::store;

/// Writes `text` as UTF-8 beside the file, waits for the disk, and renames it into place.
///
/// Missing folders are created. An existing file keeps its permissions, and a read-only one is
/// refused. A symbolic link stays a link, and the file that it points to is replaced.
///
/// In a browser, a file is an entry of the site's `localStorage`, with the path as its key.
pub fn write_atomically(path: &Path, text: &str) -> Result<(), FileError> {
    store::write(path, text).map_err(|error| Fault::unwritable(error).in_file(path))
}
