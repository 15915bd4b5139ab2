//! Files on a disk, replaced so that a crash leaves either all of the old text or all of the new.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

pub const READ_REMEDY: &str = "check the path and its permissions";
pub const WRITE_REMEDY: &str = "check the path, its permissions and the free space";

/// The most symbolic links to follow before reporting a loop. Linux has the same limit.
const MAX_LINKS: usize = 40;

pub fn open(path: &Path) -> io::Result<impl Read + use<>> {
    File::open(path)
}

pub fn write(path: &Path, text: &str) -> io::Result<()> {
    replace(&follow_links(path)?, text)
}

/// Unlike `canonicalize`, this works when the file at the end does not exist yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Ok(target) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(target);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn replace(path: &Path, text: &str) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        old => old.ok().map(|old| old.permissions()),
    };
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder)?;
    // We open the file ourselves, because `tempfile` would make it readable by its owner only.
    let mut new = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(permissions) = permissions {
        new.as_file().set_permissions(permissions)?;
    }
    new.write_all(text.as_bytes())?;
    new.as_file().sync_all()?;
    new.persist(path)?;
    // Syncing the folder makes the rename durable. Windows and some file systems cannot do it, but
    // the file is complete either way, so the error is ignored.
    let _ = File::open(folder).and_then(|folder| folder.sync_all());
    Ok(())
}
