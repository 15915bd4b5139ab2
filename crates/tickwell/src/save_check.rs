//! A test that a folder of earlier saves still loads.

use std::fs;
use std::path::Path;

use tickwell_core::{Failure, Game, check_save};

/// Checks that each file in a folder still loads, and that the game then runs for a second. Keep a few
/// saves of each release there. The error names each file that fails, with its cause.
///
/// Hidden files and folders within it are passed over. A folder with no saves is an error too.
///
/// ```no_run
/// # #[derive(Default)] struct Quest;
/// # impl tickwell::Game for Quest {}
/// tickwell::check_saves(Quest::default, "tests/saves").unwrap();
/// ```
pub fn check_saves<G: Game>(
    mut new_game: impl FnMut() -> G,
    folder: impl AsRef<Path>,
) -> Result<(), Failure> {
    let folder = folder.as_ref();
    let entries = fs::read_dir(folder).and_then(|it| it.collect::<Result<Vec<_>, _>>());
    let entries = entries.map_err(|error| format!("cannot read {folder:?}: {error}"))?;
    let shown = entries.iter().filter(|it| !it.file_name().as_encoded_bytes().starts_with(b"."));
    let mut paths: Vec<_> = shown.map(fs::DirEntry::path).filter(|it| it.is_file()).collect();
    if paths.is_empty() {
        return Err(format!("there are no saves in {folder:?}").into());
    }
    paths.sort();
    let failures = paths.iter().filter_map(|path| {
        let checked =
            fs::read(path).map_err(Failure::from).and_then(|it| check_save(new_game(), &it));
        checked.err().map(|cause| format!("{path:?} does not load: {cause}"))
    });
    let failures: Vec<String> = failures.collect();
    if failures.is_empty() { Ok(()) } else { Err(failures.join("; ").into()) }
}
