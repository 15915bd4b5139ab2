//! Files on a disk, replaced so that a crash leaves either all of the old text or all of the new.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::links::follow_links;
use crate::replace::replace_file;

pub const READ_REMEDY: &str = "check the path and its permissions";
pub const WRITE_REMEDY: &str = "check the path, its permissions and the free space";

#[cfg(feature = "files")]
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

#[cfg(feature = "files")]
pub fn write(path: &Path, text: &str) -> io::Result<()> {
    write_bytes(path, text.as_bytes())
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(folder) = follow_links(path)?.parent() {
        fs::create_dir_all(folder)?;
    }
    replace_file(path, bytes)
}

/// Where the system keeps a user's data. `XDG_DATA_HOME` counts on any system, so that a test can move it.
pub fn data_folder() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_DATA_HOME").map(PathBuf::from);
    chosen.filter(|folder| folder.is_absolute()).or_else(dirs::data_dir)
}
