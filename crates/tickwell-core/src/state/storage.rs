//! Where saves are kept, and how one is written there without destroying another.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::SaveError;
use super::save_file::{SaveFile, SaveLabel, SaveOrigin};
use super::typed_text::TypedText;
use crate::failure::Failure;

const LONGEST_NAME: usize = 100;

/// A place for the player's saves. The hosts have one for files, so only a cloud or a console needs
/// its own.
///
/// A name is a plain file name. A replay does not use the storage, and a taken-over one only reads it.
/// Writing happens on a thread of its own where there is one, so it may take its time.
pub trait Storage: Send {
    /// The save of this name, or `None` if there is none. It need not read more than
    /// [`MAX_SAVE_BYTES`](crate::state::MAX_SAVE_BYTES).
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure>;

    /// Replaces the save of this name. If that fails, the old one should stay whole.
    fn write(&self, name: &str, save: &[u8]) -> Result<(), Failure>;
}

/// A save whose parts have been copied from the game. All the slow work is still to be done.
pub(crate) struct Draft {
    pub name: String,
    pub label: SaveLabel,
    pub origin: SaveOrigin,
    pub loop_part: Vec<u8>,
    pub state: Vec<u8>,
    /// All that the player has typed, to be looked for in the state.
    pub typed: TypedText,
    /// The CRC of a save of this name that the game has failed to load.
    pub refused: Option<u32>,
}

impl Draft {
    pub fn into_bytes(mut self) -> Result<Vec<u8>, SaveError> {
        self.typed.find_in_state(&self.state, &mut self.origin.typed);
        SaveFile::write(&self.label, &self.origin, &self.loop_part, &self.state)
    }

    /// Replaces the `old` save of its name, by calling `write`. One that this game cannot load is first
    /// copied to another name, since a later update or a repair may yet make it load.
    pub fn replace(
        self,
        old: Option<&[u8]>,
        mut write: impl FnMut(&str, Vec<u8>) -> Result<(), Failure>,
    ) -> Result<(), SaveError> {
        let mut backup = None;
        if let Some(old) = old.filter(|old| !old.is_empty()) {
            let is_ours = match SaveFile::read(old) {
                Err(error @ SaveError::Newer) => return Err(error),
                Err(SaveError::TooLarge) if old.len() > super::save_file::MAX_SAVE_BYTES => {
                    return Err(SaveError::File(
                        "a file of that name is too large to be a save".into(),
                    ));
                }
                Ok(save) if save.label.game != self.label.game => false,
                Ok(save) if save.label.version > self.label.version => {
                    return Err(SaveError::Newer);
                }
                save => save.is_ok(),
            };
            let crc = crc32fast::hash(old);
            backup = (!is_ours || self.refused == Some(crc))
                .then(|| (format!("{}.{crc:08x}.bak", self.name), old.to_vec()));
        }
        let new = (self.name.clone(), self.into_bytes()?);
        let mut files = backup.into_iter().chain([new]);
        files.try_for_each(|(name, bytes)| write(&name, bytes)).map_err(SaveError::File)
    }
}

/// Refuses a name that would not be one file in one folder on every system.
pub(crate) fn check_name(name: &str) -> Result<(), SaveError> {
    let is_plain = |it: char| !it.is_control() && !r#"/\:*?"<>|"#.contains(it);
    let is_good = (1..=LONGEST_NAME).contains(&name.chars().count())
        && name.chars().all(is_plain)
        && name == name.trim_matches(['.', ' ']);
    if is_good { Ok(()) } else { Err(SaveError::BadName(name.into())) }
}
