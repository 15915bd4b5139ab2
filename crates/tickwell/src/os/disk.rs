//! Syncing and renaming a file, on systems where the standard library's calls can fail needlessly.

use std::fs::{self, File};
use std::path::Path;
use std::time::Duration;
use std::{io, thread};

/// Waits until the file's content is on the disk.
#[cfg(not(target_vendor = "apple"))]
pub fn sync_file(file: &File) -> io::Result<()> {
    file.sync_all()
}

/// Waits until the file's content is on the disk. Here `sync_all` uses `F_FULLFSYNC`, which network
/// shares do not support, so a plain `fsync` follows if it fails. SQLite does the same.
#[cfg(target_vendor = "apple")]
pub fn sync_file(file: &File) -> io::Result<()> {
    use std::os::fd::AsRawFd;
    // SAFETY: the call takes no pointer, and `file` keeps the descriptor open.
    file.sync_all().or_else(|_| match unsafe { libc::fsync(file.as_raw_fd()) } {
        0 => Ok(()),
        _ => Err(io::Error::last_os_error()),
    })
}

/// Renames a file over another. Windows refuses while a virus scanner or a sync client has either
/// of them open, so there it tries again for two seconds.
pub fn rename_over(from: &Path, to: &Path) -> io::Result<()> {
    const ERROR_ACCESS_DENIED: i32 = 5;
    const ERROR_SHARING_VIOLATION: i32 = 32;
    let is_in_use = |error: &io::Error| {
        cfg!(windows)
            && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
    };
    for milliseconds in [2, 8, 32, 64, 144, 250, 500, 1000] {
        match fs::rename(from, to) {
            Err(error) if is_in_use(&error) => thread::sleep(Duration::from_millis(milliseconds)),
            renamed => return renamed,
        }
    }
    fs::rename(from, to)
}
