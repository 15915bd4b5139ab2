//! Where the files are on a system that has folders.

use std::path::{Path, PathBuf};

use directories::ProjectDirs;
use tickwell::Failure;

pub fn of_user() -> Option<PathBuf> {
    let chosen = std::env::var_os("XDG_CONFIG_HOME").map(PathBuf::from);
    match chosen.filter(|home| home.is_absolute()) {
        Some(home) => Some(home.join("moby-dick")),
        None => Some(ProjectDirs::from("", "", "moby-dick")?.config_dir().to_owned()),
    }
}

pub fn make(folder: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(folder)
        .map_err(|error| format!("cannot make the folder {}: {error}", folder.display()).into())
}
