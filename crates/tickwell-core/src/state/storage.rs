//! Where saves are kept, and the rule that only the player's live game writes there.

use alloc::collections::BTreeMap;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use super::error::SaveError;
use crate::failure::Failure;

const LONGEST_NAME: usize = 100;

/// A place for the player's saves. The hosts have one for files, so only a cloud or a console needs
/// its own.
///
/// A name is a plain file name. A replay does not use the storage, and a taken-over one only reads it.
pub trait Storage {
    /// The save of this name, or `None` if there is none. It need not read more than
    /// [`MAX_SAVE_BYTES`](crate::state::MAX_SAVE_BYTES).
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure>;

    /// Replaces the save of this name. If that fails, the old one should stay whole.
    fn write(&self, name: &str, save: &[u8]) -> Result<(), Failure>;
}

/// The saves as one run sees them.
#[derive(Clone, Default)]
pub(crate) struct Saves {
    pub storage: Option<Rc<dyn Storage>>,
    /// Whether this is the player's own live game.
    pub may_write: bool,
    /// What any other run has saved. It hides the stored saves of the same names.
    pub in_memory: BTreeMap<String, Rc<[u8]>>,
}

impl Saves {
    pub fn read(&self, name: &str) -> Result<Option<Rc<[u8]>>, Failure> {
        match (self.in_memory.get(name), &self.storage) {
            (None, Some(storage)) => Ok(storage.read(name)?.map(Rc::from)),
            (save, _) => Ok(save.cloned()),
        }
    }

    pub fn write(&mut self, name: &str, save: Vec<u8>) -> Result<(), Failure> {
        match self.storage.as_ref().filter(|_| self.may_write) {
            Some(storage) => storage.write(name, &save)?,
            None => _ = self.in_memory.insert(name.into(), save.into()),
        }
        Ok(())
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
