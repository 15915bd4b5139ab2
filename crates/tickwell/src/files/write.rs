//! Replaces a file so that a crash leaves either all of the old text or all of the new.

use std::ffi::OsStr;
use std::io::{self, Read};
use std::path::Path;

use super::error::{Fault, FileError};
use super::read::MAX_BYTES;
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

/// Copies a file that is about to be replaced to its name with `.old` added. If an earlier copy has
/// that name, it is `.old2`, and so on.
pub(super) fn keep_copy(path: &Path) -> Result<(), FileError> {
    let copy = || {
        let mut bytes = Vec::new();
        if store::open(path)?.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_BYTES {
            return Err(io::Error::other("a file of over 1 MiB is there, which would be lost"));
        }
        let endings = [".old".to_owned()].into_iter().chain((2..100).map(|it| format!(".old{it}")));
        let mut names =
            endings.map(|ending| [path.as_os_str(), ending.as_ref()].join(OsStr::new("")));
        let free = names.find(|name| store::open_bytes(name.as_ref()).is_err());
        let free =
            free.ok_or_else(|| io::Error::other("it has too many .old copies: delete some"))?;
        match str::from_utf8(&bytes) {
            Ok(text) => store::write(free.as_ref(), text),
            Err(_) => store::write_bytes(free.as_ref(), &bytes),
        }
    };
    copy().map_err(|error| Fault::unwritable(error).in_file(path))
}
