//! A game that has been started under watch. The library's hosts do their side of this.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tickwell::Failure;

use super::cargo::Built;

/// A game that hangs is killed after this long. Its recording then lacks at most its last second.
const TIME_TO_STOP: Duration = Duration::from_secs(3);
/// Files in the folder: the order to end, and the game's wish to be started again.
const STOP: &str = "stop";
const AGAIN: &str = "again";

/// Dropping it ends the game.
pub struct Running {
    child: Child,
    folder: PathBuf,
}

pub enum Ended {
    Quit,
    ToStartAgain,
    Failed(ExitStatus),
}

impl Running {
    pub fn start(built: &Built, arguments: &[OsString], folder: PathBuf) -> Result<Self, Failure> {
        for name in [STOP, AGAIN] {
            fs::remove_file(folder.join(name)).unwrap_or(());
        }
        let mut program = built.program.clone();
        // Windows lets no build replace a program that is running.
        if cfg!(windows) {
            program.set_extension("watched.exe");
            fs::copy(&built.program, &program)?;
        }
        let mut command = Command::new(&program);
        command.args(arguments).env("TICKWELL_WATCH", &folder);
        let child = command.env("CARGO_MANIFEST_DIR", &built.package_folder).spawn();
        Ok(Self { child: child.map_err(|it| format!("cannot start {program:?}: {it}"))?, folder })
    }

    pub fn ended(&mut self) -> io::Result<Option<Ended>> {
        Ok(self.child.try_wait()?.map(|status| match status.success() {
            true if self.folder.join(AGAIN).exists() => Ended::ToStartAgain,
            true => Ended::Quit,
            false => Ended::Failed(status),
        }))
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let deadline = Instant::now() + TIME_TO_STOP;
        let is_asked = fs::write(self.folder.join(STOP), "").is_ok();
        while is_asked && Instant::now() < deadline && matches!(self.child.try_wait(), Ok(None)) {
            thread::sleep(Duration::from_millis(2));
        }
        // These do nothing to a game that has ended.
        self.child.kill().unwrap_or(());
        self.child.wait().map(drop).unwrap_or(());
    }
}
