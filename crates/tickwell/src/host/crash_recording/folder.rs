//! Writes a crash recording to a file that is new in its folder.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::Occasion;
use crate::host::tell;
use crate::replace::replace_file;

/// A folder is given no more files of one kind than this.
const MAX_FILES: u32 = 100;

/// Returns the file's path, and tells the user of it.
pub(super) fn write(folder: &Path, occasion: Occasion, bytes: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(folder)?;
    for number in 1..=MAX_FILES {
        let path = folder.join(format!("{}-{number}.replay", occasion.file_stem()));
        match write_fresh(&path, bytes) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error),
            Ok(()) => {
                // The error of a desync names its file.
                if !matches!(occasion, Occasion::Desync) {
                    tell(format_args!("The last moments of this run are in {path:?}."));
                }
                return Ok(path);
            }
        }
    }
    Err(io::Error::other(format!("it has {MAX_FILES} already: delete some")))
}

/// Writes a file that does not exist yet, and leaves none if that fails.
fn write_fresh(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // The empty file reserves the name, so that two games that crash at once get one each.
    fs::File::create_new(path)?;
    replace_file(path, bytes).inspect_err(|_| _ = fs::remove_file(path))
}
