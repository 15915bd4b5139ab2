//! Files on a disk, replaced so that a crash leaves either all of the old text or all of the new.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use crate::links::follow_links;
use crate::replace::replace_file;

pub const READ_REMEDY: &str = "check the path and its permissions";
pub const WRITE_REMEDY: &str = "check the path, its permissions and the free space";

pub fn open(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path)
}

/// Refuses a device or a pipe, which could keep the game waiting for ever.
pub fn open_bytes(path: &Path) -> io::Result<impl Read + use<>> {
    match fs::metadata(path)?.is_file() {
        true => File::open(path),
        false => Err(io::Error::other("it is not an ordinary file")),
    }
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    write_bytes(path, text.as_bytes())
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(folder) = follow_links(path)?.parent() {
        fs::create_dir_all(folder)?;
    }
    replace_file(path, bytes)
}
