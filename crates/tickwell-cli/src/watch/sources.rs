//! Notices when a file that the game is built from has changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use notify_debouncer_full::notify::{self, Event, RecommendedWatcher, RecursiveMode};
use notify_debouncer_full::{DebounceEventResult, Debouncer, RecommendedCache, new_debouncer};
use tickwell::Failure;

/// One save can be several writes. This is long enough for an editor to finish them.
const SETTLING_TIME: Duration = Duration::from_millis(50);

pub struct Sources {
    watcher: Debouncer<RecommendedWatcher, RecommendedCache>,
    events: Receiver<DebounceEventResult>,
    /// Each with whether the folders within it are watched too.
    folders: BTreeMap<PathBuf, bool>,
    /// What the last build has read, which need not be Rust.
    files: BTreeSet<PathBuf>,
}

impl Sources {
    pub fn watch<'a>(folders: impl Iterator<Item = (&'a Path, bool)>) -> Result<Self, Failure> {
        let (sender, events) = mpsc::channel();
        let mut this = Self {
            watcher: new_debouncer(SETTLING_TIME, None, sender)?,
            events,
            folders: BTreeMap::new(),
            files: BTreeSet::new(),
        };
        for (folder, is_deep) in folders.filter(|(folder, _)| folder.is_dir()) {
            let added = this.add_folder(folder, is_deep);
            added.map_err(|cause| format!("cannot watch {folder:?}: {cause}"))?;
        }
        Ok(this)
    }

    /// Editors save a file by replacing it, so it is its folder that is watched.
    pub fn add_files(&mut self, files: Vec<PathBuf>) {
        self.files = files.iter().filter_map(|file| tidy(file)).collect();
        let folders: BTreeSet<_> = self.files.iter().map(|it| it.with_file_name("")).collect();
        for folder in folders {
            if let Err(cause) = self.add_folder(&folder, false) {
                eprintln!("tickwell: warning: cannot watch {folder:?}: {cause}");
            }
        }
    }

    /// Whether there has been a change since the last call. An error may hide one, so it counts.
    pub fn have_changed(&self) -> bool {
        let batches: Vec<_> = self.events.try_iter().collect();
        let has_change = |batch: &DebounceEventResult| match batch {
            Ok(events) => events.iter().any(|event| self.is_change(event)),
            Err(_) => true,
        };
        batches.iter().any(has_change)
    }

    fn is_change(&self, event: &Event) -> bool {
        event.need_rescan()
            || (!event.kind.is_access() && event.paths.iter().any(|path| self.is_source(path)))
    }

    fn is_source(&self, path: &Path) -> bool {
        path.extension().is_some_and(|it| it == "rs")
            || path.ends_with("Cargo.toml")
            || tidy(path).is_some_and(|path| self.files.contains(&path))
    }

    fn add_folder(&mut self, folder: &Path, is_deep: bool) -> notify::Result<()> {
        let folder = folder.canonicalize()?;
        let is_covered = self.folders.iter().any(|(known, is_known_deep)| {
            (*known == folder && !is_deep) || (*is_known_deep && folder.starts_with(known))
        });
        if !is_covered {
            let mode = if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive };
            self.watcher.watch(&folder, mode)?;
            self.folders.insert(folder, is_deep);
        }
        Ok(())
    }
}

/// One name for a file, which need not exist: `include_str!("../art")` leaves its dots in the list.
fn tidy(file: &Path) -> Option<PathBuf> {
    Some(file.parent()?.canonicalize().ok()?.join(file.file_name()?))
}
