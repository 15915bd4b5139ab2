//! Follows symbolic links, also to a file that does not exist yet, which `fs::canonicalize` cannot.

use std::path::{self, Path, PathBuf};
use std::{fs, io, iter};

/// The most symbolic links to follow before reporting a loop. Linux has the same limit.
const MAX_LINKS: usize = 40;

/// The path itself, and then each path that its links lead to.
pub(crate) fn link_chain(path: &Path) -> impl Iterator<Item = PathBuf> {
    let target = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    iter::successors(Some(path.to_owned()), target).take(MAX_LINKS + 1)
}

/// The absolute path at which the links end.
pub(crate) fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let end = link_chain(path).find(|it| !it.is_symlink());
    path::absolute(end.ok_or_else(|| io::Error::other("its symbolic links form a loop"))?)
}
