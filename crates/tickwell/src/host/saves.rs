//! Where a host keeps the player's saves.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use tickwell_core::Failure;
use tickwell_core::state::{MAX_SAVE_BYTES, Storage};

use crate::store;

/// What the program has said about the place of its saves.
#[derive(Default)]
pub(super) enum SavePlace {
    #[default]
    DataFolder,
    Folder(PathBuf),
    Storage(Box<dyn Storage>),
}

impl SavePlace {
    /// The storage for the game `G`, which has this name.
    pub fn open<G>(self, name: &str) -> Box<dyn Storage> {
        match self {
            Self::Storage(storage) => storage,
            Self::Folder(folder) => Box::new(SaveFolder(Some(folder))),
            Self::DataFolder => {
                let mut folder = store::data_folder();
                // Many types are called `Game` or `App`. If the game has no name of its own, that of
                // its crate tells it from the others.
                let path = std::any::type_name::<G>().split('<').next().unwrap_or_default();
                let package =
                    path.split("::").next().filter(|_| path.ends_with(&format!("::{name}")));
                folder
                    .iter_mut()
                    .for_each(|it| it.extend(package.into_iter().chain([name]).map(plain)));
                Box::new(SaveFolder(folder))
            }
        }
    }
}

/// A name as one folder's, on any system.
fn plain(name: &str) -> String {
    name.trim().replace(|it: char| !(it.is_alphanumeric() || " -_".contains(it)), "_")
}

/// It is `None` if the player has no folder for data.
struct SaveFolder(Option<PathBuf>);

impl SaveFolder {
    fn path_of(&self, name: &str) -> Result<PathBuf, Failure> {
        let folder = self.0.as_ref().ok_or("there is no folder for saves: set XDG_DATA_HOME")?;
        Ok(folder.join(if name.contains('.') { name.into() } else { format!("{name}.save") }))
    }
}

impl Storage for SaveFolder {
    fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Failure> {
        let (path, mut save) = (self.path_of(name)?, Vec::new());
        let file = store::open_bytes(&path);
        match file.and_then(|file| file.take(MAX_SAVE_BYTES as u64 + 1).read_to_end(&mut save)) {
            Ok(_) => Ok(Some(save)),
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            Err(error) => Err(describe("read", &path, &error, store::READ_REMEDY)),
        }
    }

    fn write(&self, name: &str, save: &[u8]) -> Result<(), Failure> {
        let path = self.path_of(name)?;
        store::write_bytes(&path, save)
            .map_err(|it| describe("write", &path, &it, store::WRITE_REMEDY))
    }
}

fn describe(verb: &str, path: &Path, error: &io::Error, remedy: &str) -> Failure {
    format!("cannot {verb} {path:?}: {error}; {remedy}").into()
}
