//! A game that has been started under watch. The library's hosts do their side of this.

use std::path::PathBuf;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};
use std::{fs, io, thread};

use tickwell::Failure;

use super::launch::Launch;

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
    pub fn start(built: &Launch, arguments: &[String], folder: PathBuf) -> Result<Self, Failure> {
        for name in [STOP, AGAIN] {
            fs::remove_file(folder.join(name)).unwrap_or(());
        }
        let mut command = built.command()?;
        let child = command.args(arguments).env("TICKWELL_WATCH", &folder).spawn();
        let program = command.get_program();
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
