//! Writes a finished output, such as a report, to whatever the user has named.

use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{self, Path};

use super::overwriting::{create, names_descriptor};
use crate::replace::replace_file;
use crate::{Error, Result};

/// Writes a file that was named on a command line, as `--report` does. If that fails, a file that
/// was there is left as it was. Ask [`check_output`](super::check_output) first whether it may be replaced.
///
/// A pipe, a device and a name such as `/dev/stdout` are written directly. So is a file that can be
/// written but not replaced, as in a read-only folder. It needs the `clap` feature.
pub fn write_output(path: impl AsRef<Path>, content: impl AsRef<[u8]>) -> Result<()> {
    let path = path.as_ref();
    write(path, content.as_ref()).map_err(|cause| Error::Write { path: path.into(), cause })
}

fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    use ErrorKind::{PermissionDenied, ReadOnlyFilesystem, ResourceBusy};
    if is_special(path) || names_descriptor(path) {
        return create(path)?.write_all(bytes);
    }
    match replace_file(path, bytes) {
        // A file that is mounted into a container is busy, and one that is open on Windows is denied.
        Err(error)
            if matches!(error.kind(), PermissionDenied | ReadOnlyFilesystem | ResourceBusy) =>
        {
            fs::write(path, bytes)
        }
        replaced => replaced,
    }
}

fn is_special(path: &Path) -> bool {
    // Windows makes `NUL`, `CON` and pipes into such paths, and gives no metadata for some of them.
    path::absolute(path).is_ok_and(|it| it.as_os_str().as_encoded_bytes().starts_with(br"\\.\"))
        || fs::metadata(path).is_ok_and(|it| !it.is_file())
}
