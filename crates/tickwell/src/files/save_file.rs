//! A saved game in a file, read and written so that the run still replays.

use std::io::{ErrorKind, Read};
use std::path::PathBuf;

use serde::Serialize;
use serde::de::DeserializeOwned;
use tickwell_core::{Context, Failure, SaveError, Unrecorded};

use super::error::Fault;
use super::store;

/// A loaded save goes into the recording, whose frames hold up to twice this.
const MAX_BYTES: usize = 8 << 20;
/// It goes there in parts, since one recorded value may take 1 MiB.
const PART_BYTES: usize = 512 << 10;

/// A file for a saved game: the game's state, and all that a [`Snapshot`](crate::Snapshot) holds of
/// the loop. A loaded game goes on tick for tick as the saved one would have.
///
/// Writing is atomic. A file that is damaged, another game's or newer is an error that changes
/// nothing. A replay neither reads nor writes the file, and gets the recorded results. A save may
/// take 8 MiB. In a browser it is an entry of the site's `localStorage`.
///
/// ```no_run
/// use serde::{Deserialize, Serialize};
/// use tickwell::SaveFile;
/// use tickwell::prelude::*;
///
/// #[derive(Serialize, Deserialize)]
/// struct Quest {
///     gold: u32,
/// }
///
/// impl Game for Quest {
///     fn before_tick(&mut self, input: &Input, cx: &mut Context<Self>) -> Result<(), Failure> {
///         let file = || SaveFile::new("quick.save", 1);
///         let outcome = match (input.pressed(Key::F2), input.pressed(Key::F4)) {
///             (true, _) => file().save(cx, self),
///             (_, true) => file().load(cx).map(|saved| *self = saved),
///             _ => Ok(()),
///         };
///         if let Err(error) = outcome {
///             eprintln!("{error}");
///         }
///         Ok(())
///     }
/// }
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(alias("quicksave", "savegame", "SaveState"))]
pub struct SaveFile {
    path: PathBuf,
    version: u32,
}

impl SaveFile {
    /// `version` is the game's own number for the form of its state. Raise it when that changes:
    /// saves of a higher version are refused.
    pub fn new(path: impl Into<PathBuf>, version: u32) -> Self {
        Self { path: path.into(), version }
    }

    /// Saves `state` as JSON. It waits for the disk, and works in any hook or task but a tick.
    ///
    /// The state is read back first. So one that JSON cannot hold, as with a NaN in it, is an error
    /// and replaces no good save.
    pub fn save<G, T>(&self, cx: &mut Context<G>, state: &T) -> Result<(), SaveError>
    where
        T: Serialize + DeserializeOwned,
    {
        let checked = |json: Vec<u8>| serde_json::from_slice::<T>(&json).map(|_| json);
        let json = serde_json::to_vec(state).and_then(checked);
        self.save_encoded(cx, &json.map_err(|error| SaveError::State(error.into()))?)
    }

    /// Takes the loop to the saved moment, as [`Context::restore`] does, and returns the saved state
    /// to put in place of the present one.
    ///
    /// The state of an older version is read as a `T` too, so give new fields `#[serde(default)]`.
    pub fn load<G, T: DeserializeOwned>(&self, cx: &mut Context<G>) -> Result<T, SaveError> {
        self.load_with(cx, |_, json| serde_json::from_slice(json))
    }

    /// As [`save`](Self::save), for a state that you have encoded in a format of your own choice.
    pub fn save_encoded<G>(&self, cx: &mut Context<G>, state: &[u8]) -> Result<(), SaveError> {
        let save = cx.make_save(self.version, state)?;
        let written = cx.recorded(|| self.write(&save));
        written.map_err(unrecorded)?.map_err(|problem| SaveError::File(problem.into()))
    }

    /// As [`load`](Self::load), with your own `decode`: for another format, or to convert the state of
    /// an older version. It is given the save's version, and the bytes of its state.
    pub fn load_with<G, T, E: Into<Failure>>(
        &self,
        cx: &mut Context<G>,
        decode: impl FnOnce(u32, &[u8]) -> Result<T, E>,
    ) -> Result<T, SaveError> {
        let mut live = Vec::new();
        let parts = cx.recorded(|| self.read(&mut live)).map_err(unrecorded)?;
        let parts = parts.map_err(|problem| SaveError::File(problem.into()))?;
        let mut live_parts = live.chunks(PART_BYTES);
        let mut save = Vec::new();
        for _ in 0..parts.ok_or(SaveError::Missing)? {
            let part = cx.recorded(|| live_parts.next().unwrap_or_default().to_vec());
            save.append(&mut part.map_err(unrecorded)?);
        }
        cx.load_save(&save, self.version, decode)
    }

    /// The error is text, so that a recording can hold it.
    fn write(&self, save: &[u8]) -> Result<(), String> {
        if save.len() > MAX_BYTES {
            return Err(self.describe(Fault::new("the save is larger than 8 MiB", "save less")));
        }
        store::write_bytes(&self.path, save).map_err(|it| self.describe(Fault::unwritable(it)))
    }

    /// Says how many parts it has read into `save`, unless there is no file.
    fn read(&self, save: &mut Vec<u8>) -> Result<Option<usize>, String> {
        let file = store::open_bytes(&self.path);
        match file.and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(save)) {
            Ok(length @ ..=MAX_BYTES) => Ok(Some(length.div_ceil(PART_BYTES))),
            Ok(_) => {
                let remedy = "check that it is the right file";
                Err(self.describe(Fault::new("it is larger than 8 MiB", remedy)))
            }
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(self.describe(Fault::unreadable(error))),
        }
    }

    fn describe(&self, fault: Fault) -> String {
        fault.in_file(&self.path).to_string()
    }
}

fn unrecorded(error: Unrecorded) -> SaveError {
    SaveError::File(error.into())
}
