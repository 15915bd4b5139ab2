//! The folder in which settings, bindings, best times and the quick-save are kept.

#[cfg(target_family = "wasm")]
mod browser;
#[cfg(not(target_family = "wasm"))]
mod folder;
mod format;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tickwell::{Bindings, BindingsFile, Failure, read_text, write_atomically};

#[cfg(target_family = "wasm")]
use self::browser as system;
#[cfg(not(target_family = "wasm"))]
use self::folder as system;
use crate::{BestTime, BestTimes, Priorities, Priority, Steer};

const SETTINGS: &str = "settings.toml";
const BEST_TIMES: &str = "best-times.toml";
const BINDINGS: &str = "bindings.toml";
pub(crate) const QUICK_SAVE: &str = "quick.save";

/// The game's config folder.
///
/// Each change reads its file afresh and alters one thing. So a damaged file is never overwritten,
/// and what an editor or a second game has written in the meantime is not lost.
#[derive(Clone, Debug)]
pub struct Storage(PathBuf);

/// All that a [`Storage`] holds, with defaults in place of a file that is missing or damaged.
#[derive(Debug, Serialize, Deserialize)]
pub struct Saved {
    /// The priorities that were chosen.
    pub priorities: Priorities,
    /// The quickest wins.
    pub best_times: BestTimes,
    /// What steers the ship.
    pub bindings: Bindings<Steer>,
    /// A line for each damaged file.
    pub problems: Vec<String>,
}

impl Storage {
    /// `moby-dick` in `XDG_CONFIG_HOME` on any system, or else the system's own config folder.
    /// In a browser it is the site's storage.
    pub fn of_user() -> Option<Self> {
        system::of_user().map(Self)
    }

    /// This folder, which is made when something is first saved.
    pub fn at(folder: &Path) -> Self {
        Self(folder.to_owned())
    }

    /// The paths of all its files, whether or not they exist.
    pub fn files(&self) -> [PathBuf; 4] {
        [SETTINGS, BEST_TIMES, BINDINGS, QUICK_SAVE].map(|name| self.0.join(name))
    }

    /// The folder for the recordings of crashes.
    pub fn crashes(&self) -> PathBuf {
        self.0.join("crashes")
    }

    /// The folder itself, in which the loop is to keep the quick-save.
    pub fn folder(&self) -> &Path {
        &self.0
    }

    /// Reads the settings, the best times and the bindings.
    pub fn load(&self) -> Saved {
        let mut problems = Vec::new();
        let mut note = |error: Failure| {
            problems.push(format!("{error}. The file is kept as it is: mend it or delete it."));
        };
        let priorities = self.read(SETTINGS, format::parse_settings).map_err(&mut note);
        let best_times = self.read(BEST_TIMES, format::parse_best_times).map_err(&mut note);
        let bindings = self.read_bindings().map_err(&mut note);
        Saved {
            priorities: priorities.unwrap_or_default(),
            best_times: best_times.unwrap_or_default(),
            bindings: bindings.unwrap_or_else(|()| Steer::default_bindings()),
            problems,
        }
    }

    pub(crate) fn save_priority(&self, priority: Priority) -> Result<(), Failure> {
        let mut priorities = self.read(SETTINGS, format::parse_settings)?;
        priorities.set(priority);
        Ok(write_atomically(&self.prepare(SETTINGS)?, &format::settings(priorities))?)
    }

    pub(crate) fn save_win(&self, win: BestTime) -> Result<(), Failure> {
        let mut times = self.read(BEST_TIMES, format::parse_best_times)?;
        times.enter(win);
        Ok(write_atomically(&self.prepare(BEST_TIMES)?, &format::best_times(&times)?)?)
    }

    pub(crate) fn save_bindings(
        &self,
        change: impl FnOnce(&mut Bindings<Steer>),
    ) -> Result<(), Failure> {
        let mut bindings = self.read_bindings()?;
        change(&mut bindings);
        Ok(bindings.save(&self.prepare(BINDINGS)?)?)
    }

    fn read<T: Default>(
        &self,
        name: &str,
        parse: fn(&str) -> Result<T, String>,
    ) -> Result<T, Failure> {
        let path = self.0.join(name);
        match read_text(&path)?.filter(|text| !text.trim().is_empty()) {
            Some(text) => Ok(parse(&text).map_err(|why| format!("{}: {why}", path.display()))?),
            None => Ok(T::default()),
        }
    }

    fn read_bindings(&self) -> Result<Bindings<Steer>, Failure> {
        let mut bindings = Steer::default_bindings();
        bindings.load(&self.0.join(BINDINGS))?;
        Ok(bindings)
    }

    fn prepare(&self, name: &str) -> Result<PathBuf, Failure> {
        system::make(&self.0)?;
        Ok(self.0.join(name))
    }
}

impl Default for Saved {
    fn default() -> Self {
        Self {
            priorities: Priorities::default(),
            best_times: BestTimes::default(),
            bindings: Steer::default_bindings(),
            problems: Vec::new(),
        }
    }
}
