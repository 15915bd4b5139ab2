//! Follows symbolic links, also to a file that does not exist yet.

use std::path::{self, Path, PathBuf};
use std::{fs, io};

/// The most symbolic links to follow before reporting a loop. Linux has the same limit.
const MAX_LINKS: usize = 40;

/// The absolute path at which the links end.
///
/// A name for an open file, such as `/dev/fd/1`, counts as the end. What it seems to point to may
/// have been renamed or deleted.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        match fs::read_link(&path) {
            Ok(target) if !names_open_file(&path) => {
                path.pop();
                path.push(target);
            }
            _ => return Ok(path),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Whether the path is one of Unix's names for a file descriptor.
pub(crate) fn names_open_file(path: &Path) -> bool {
    let folder = path.parent().and_then(|folder| folder.canonicalize().ok());
    folder.is_some_and(|it| {
        it.ends_with("fd") && (it.starts_with("/proc") || it == Path::new("/dev/fd"))
    })
}
