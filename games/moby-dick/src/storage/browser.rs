//! Where the files are in a browser. The folder's name is only the prefix of their keys in
//! `localStorage`.

use std::path::{Path, PathBuf};

use tickwell::Failure;

pub fn of_user() -> Option<PathBuf> {
    Some("moby-dick".into())
}

pub fn make(_: &Path) -> Result<(), Failure> {
    Ok(())
}
