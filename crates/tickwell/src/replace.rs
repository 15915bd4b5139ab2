//! Replaces a file on a disk, so that a failure leaves all of the old content or all of the new.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use crate::os::exceeds_file_size_limit;

/// Writes beside the file, waits for the disk, and renames it into place. `path` must be absolute,
/// and no symbolic link.
pub(crate) fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        old => old.ok().map(|old| old.permissions()),
    };
    // The write would not fail, but kill the process with SIGXFSZ.
    if exceeds_file_size_limit(bytes.len()) {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let folder = path.parent().unwrap_or(path);
    // We open the file ourselves, because `tempfile` would make it readable by its owner only.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    new.as_file_mut().write_all(bytes)?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    // Syncing the folder makes the rename durable. Windows and some file systems cannot do it, but
    // the file is complete either way, so the error is ignored.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
