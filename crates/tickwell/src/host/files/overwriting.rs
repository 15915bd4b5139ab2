//! Decides whether an output may take the place of the file that has its name.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::links::link_chain;
use crate::{Error, Result};

/// Every kind of output can be recognised by this many of its first bytes.
const START_BYTES: u64 = 8 << 10;

/// Refuses to let an output replace a file of another kind, so that a slip such as `--record
/// quick.save` destroys nothing. Call it before the work whose result is to be written.
///
/// `is_of_kind` is given the file's first 8 KiB, and `kind` names the output in the error. A missing
/// or empty file, a pipe, a device and a name such as `/dev/stdout` are always allowed.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("quick.save");
/// std::fs::write(&path, "9999 gold")?;
/// assert!(tickwell::host::check_output(&path, "plot", |start| start.starts_with(b"<svg")).is_err());
/// # Ok::<(), tickwell::Failure>(())
/// ```
pub fn check_output(
    path: impl AsRef<Path>,
    kind: &'static str,
    is_of_kind: impl FnOnce(&[u8]) -> bool,
) -> Result<()> {
    let path = path.as_ref();
    if !fs::metadata(path).is_ok_and(|it| it.is_file() && it.len() > 0) || names_descriptor(path) {
        return Ok(());
    }
    let mut start = Vec::new();
    match File::open(path).and_then(|file| file.take(START_BYTES).read_to_end(&mut start)) {
        Ok(_) if is_of_kind(&start) => Ok(()),
        Ok(_) => Err(Error::OtherKindOfFile { path: path.into(), kind }),
        Err(cause) => Err(Error::Write { path: path.into(), cause }),
    }
}

/// Opens a file to be written from its start. What a descriptor such as `/dev/stdout` has been given
/// already is kept, since that may be a log.
pub(super) fn create(path: &Path) -> io::Result<File> {
    if !names_descriptor(path) {
        return File::create(path);
    }
    let mut file = File::options().append(true).open(path)?;
    // A pipe has no end to seek to.
    let _ = file.seek(SeekFrom::End(0));
    Ok(file)
}

/// Whether the path leads to one of Unix's names for a file descriptor, such as `/dev/fd/1`. If the
/// file behind it were replaced, whoever has it open would never see the output.
pub(super) fn names_descriptor(path: &Path) -> bool {
    let mut folders = link_chain(path).filter_map(|link| link.parent()?.canonicalize().ok());
    folders.any(|it| it.ends_with("fd") && (it.starts_with("/proc") || it == Path::new("/dev/fd")))
}

/// Whether text has all of these keys of JSON.
pub(super) fn has_keys(start: &[u8], keys: &[&str]) -> bool {
    let text = String::from_utf8_lossy(start);
    keys.iter().all(|key| text.contains(&format!("\"{key}\":")))
}
