//! Replaces a file on a disk, so that a failure leaves all of the old content or all of the new.
//!
//! The new content goes into a hidden draft beside the file, which is then renamed. A writer keeps
//! its draft locked, and the system releases the lock when a process dies. So a draft that is not
//! locked was left by a write that was killed, and the next write in that folder deletes it.

use std::fs::{self, DirEntry, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use crate::links::follow_links;
use crate::os::{exceeds_file_size_limit, rename_over, sync_file};

const DRAFT_PREFIX: &str = ".tickwell-";
const DRAFT_SUFFIX: &str = ".draft";

/// Creates or replaces a file, and waits for the disk. Its folder must exist.
///
/// A symbolic link stays a link, and the file keeps its permissions. A read-only file is refused,
/// and so is anything that is not an ordinary file, such as a pipe.
pub(crate) fn replace_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let permissions = match fs::metadata(path) {
        Ok(old) if !old.is_file() => return Err(io::Error::other("it is not an ordinary file")),
        Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
        old => old.ok().map(|old| old.permissions()),
    };
    // The write would not fail, but kill the process with SIGXFSZ.
    if exceeds_file_size_limit(bytes.len()) {
        return Err(ErrorKind::FileTooLarge.into());
    }
    let path = follow_links(path)?;
    let folder = path.parent().unwrap_or(&path);
    // This comes first, because old drafts may be what fills the disk.
    delete_abandoned_drafts(folder);

    let mut draft = new_draft(folder)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions)?;
    }
    draft.as_file_mut().write_all(bytes)?;
    sync_file(draft.as_file())?;
    rename_over(draft.path(), &path)?;
    // On Windows nobody can read the file until it is closed and its lock is gone.
    draft.disable_cleanup(true);
    drop(draft);
    // Syncing the folder makes the rename durable. Windows and some file systems cannot do it, but
    // the file is complete either way, so the error is ignored.
    let _ = File::open(folder).and_then(|folder| sync_file(&folder));
    Ok(())
}

/// Creates a locked draft, which is deleted when it is dropped.
fn new_draft(folder: &Path) -> io::Result<NamedTempFile> {
    // We open the file ourselves, because `tempfile` would make it readable by its owner only.
    tempfile::Builder::new().prefix(DRAFT_PREFIX).suffix(DRAFT_SUFFIX).make_in(folder, |path| {
        let file = File::create_new(path)?;
        // Until it is locked, another writer can take it for abandoned and delete it. This error
        // makes `tempfile` try another name. On a file system with no locks, no draft is deleted.
        if matches!(file.try_lock(), Err(TryLockError::WouldBlock)) || !path.try_exists()? {
            return Err(ErrorKind::AlreadyExists.into());
        }
        Ok(file)
    })
}

/// Errors are ignored, because a draft that stays does the new write no harm.
fn delete_abandoned_drafts(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten().filter(is_draft) {
        if let Ok(draft) = File::options().write(true).open(entry.path())
            && draft.try_lock().is_ok()
        {
            let _ = fs::remove_file(entry.path());
        }
    }
}

fn is_draft(entry: &DirEntry) -> bool {
    let name = entry.file_name();
    name.to_str().is_some_and(|it| it.starts_with(DRAFT_PREFIX) && it.ends_with(DRAFT_SUFFIX))
        && entry.file_type().is_ok_and(|it| it.is_file())
}

#[cfg(all(test, not(target_family = "wasm")))]
mod tests {
    use std::process::{Command, Stdio};
    use std::thread;
    use std::time::Duration;

    use super::*;

    #[test]
    fn a_write_deletes_the_draft_of_a_killed_write_and_nothing_else() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let under_way = new_draft(folder.path())?;
        let mut killed = new_draft(folder.path())?;
        let abandoned = killed.path().to_owned();
        // Closing the file releases its lock, unless another test has just forked with it open.
        // Only Unix forks, and under Wine `unlock` reports an error.
        #[cfg(unix)]
        killed.as_file().unlock()?;
        killed.disable_cleanup(true);
        drop(killed);
        let notes = folder.path().join("notes.draft");
        fs::write(&notes, "mine")?;
        assert!(abandoned.exists());

        replace_file(&folder.path().join("quick.save"), b"new")?;
        assert!(!abandoned.exists());
        assert!(under_way.path().exists() && notes.exists());
        Ok(())
    }

    #[test]
    fn a_process_that_is_killed_while_it_saves_leaves_a_whole_file_and_no_litter() -> io::Result<()>
    {
        const FILE: &str = "TICKWELL_TEST_SAVES_FOR_EVER";
        let content = vec![7; 1 << 20];
        while let Some(path) = std::env::var_os(FILE) {
            replace_file(Path::new(&path), &content)?;
        }
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("quick.save");
        replace_file(&path, &content)?;
        let has_draft = || folder.path().read_dir().unwrap().flatten().any(|it| is_draft(&it));
        // A kill may fall between two saves, so it is repeated until one leaves a draft.
        while !has_draft() {
            let mut game = Command::new(std::env::current_exe()?);
            game.args(["--exact", thread::current().name().unwrap()]).env(FILE, &path);
            let mut game = game.stdout(Stdio::null()).spawn()?;
            while !has_draft() {
                assert_eq!(game.try_wait()?, None);
                thread::sleep(Duration::from_millis(1));
            }
            game.kill()?;
            game.wait()?;
        }
        assert!(fs::read(&path)? == content);

        replace_file(&folder.path().join("another.save"), b"new")?;
        assert_eq!(folder.path().read_dir()?.count(), 2);
        Ok(())
    }

    #[test]
    #[cfg(windows)]
    fn a_file_that_a_scanner_has_open_is_replaced_when_it_lets_go() -> io::Result<()> {
        use std::os::windows::fs::OpenOptionsExt;
        const FILE_SHARE_READ: u32 = 1;
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("quick.save");
        fs::write(&path, "old")?;
        let scanner = File::options().read(true).share_mode(FILE_SHARE_READ).open(&path)?;
        let other = folder.path().join("other");
        fs::write(&other, "other")?;
        assert!(fs::rename(other, &path).is_err(), "a plain rename is refused");
        thread::spawn(move || {
            thread::sleep(Duration::from_millis(400));
            drop(scanner);
        });
        replace_file(&path, b"new")?;
        assert_eq!(fs::read(&path)?, b"new");
        Ok(())
    }

    #[test]
    fn writers_of_one_file_do_not_disturb_each_other() -> io::Result<()> {
        let folder = tempfile::tempdir()?;
        let path = &folder.path().join("quick.save");
        thread::scope(|scope| {
            for writer in 0..4 {
                scope.spawn(move || {
                    (0..25).for_each(|_| replace_file(path, &[writer; 1000]).unwrap());
                });
            }
        });
        let content = fs::read(path)?;
        assert_eq!(content, [content[0]; 1000]);
        assert_eq!(folder.path().read_dir()?.count(), 1);
        Ok(())
    }

    #[test]
    #[cfg(unix)]
    fn a_link_to_a_file_that_is_not_there_yet_stays_a_link_and_a_loop_is_refused() -> io::Result<()>
    {
        use std::os::unix::fs::symlink;
        let folder = tempfile::tempdir()?;
        let (link, circle) = (folder.path().join("link"), folder.path().join("circle"));
        symlink("real", &link)?;
        replace_file(&link, b"new")?;
        assert!(link.is_symlink());
        assert_eq!(fs::read(folder.path().join("real"))?, b"new");

        symlink("circle", &circle)?;
        assert!(replace_file(&circle, b"new").unwrap_err().to_string().contains("a loop"));
        Ok(())
    }
}
