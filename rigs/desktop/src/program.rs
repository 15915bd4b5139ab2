//! A program that a test started, and what can be seen of it from outside.

use std::fs;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::Duration;

use serde_json::Value;
use tempfile::NamedTempFile;

use crate::wait_for;

/// A running program. It is ended when this is dropped.
pub struct Program {
    child: Child,
    output: Option<NamedTempFile>,
    report: Option<NamedTempFile>,
}

impl Program {
    /// Starts a program, and keeps its standard output.
    pub fn start(command: &mut Command) -> Self {
        let output = NamedTempFile::new().expect("a temporary file");
        let mut program = Self::spawn(command.stdout(output.reopen().expect("the same file")));
        program.output = Some(output);
        program
    }

    /// Starts a game with `--report`, for [`report`](Self::report) to read.
    pub fn start_with_report(command: &mut Command) -> Self {
        let report = NamedTempFile::new().expect("a temporary file");
        let mut program = Self::start(command.arg("--report").arg(report.path()));
        program.report = Some(report);
        program
    }

    pub(crate) fn spawn(command: &mut Command) -> Self {
        let child = command.stdin(Stdio::null()).spawn();
        let child = child.unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        Self { child, output: None, report: None }
    }

    /// What it has printed so far.
    pub fn output(&self) -> String {
        read(&self.output)
    }

    /// Waits until it ends.
    pub fn wait(&mut self) -> ExitStatus {
        wait_for("the program to end", || self.child.try_wait().expect("its status"))
    }

    /// Waits until it ends well, and reads its report.
    pub fn report(&mut self) -> Value {
        assert!(self.wait().success(), "the program failed");
        serde_json::from_str(&read(&self.report)).expect("a report in JSON")
    }

    /// Sends it a signal, such as `TERM`.
    pub fn signal(&self, name: &str) {
        let script = format!("kill -{name} {}", self.child.id());
        assert!(Command::new("sh").args(["-c", &script]).status().expect("a shell").success());
    }

    /// How often its threads have given up the processor. It stands still while they all block.
    pub fn wake_ups(&self) -> u64 {
        let status = self.of_each_thread("status");
        let switches = |line: &str| line.split_once("ctxt_switches:")?.1.trim().parse::<u64>().ok();
        status.map(|status| status.lines().filter_map(switches).sum::<u64>()).sum()
    }

    /// How long its threads have run, of those that are still there.
    pub fn processor_time(&self) -> Duration {
        let nanos = |figures: String| figures.split(' ').next()?.parse().ok();
        self.of_each_thread("schedstat").filter_map(nanos).map(Duration::from_nanos).sum()
    }

    fn of_each_thread(&self, file: &'static str) -> impl Iterator<Item = String> {
        let threads = fs::read_dir(format!("/proc/{}/task", self.child.id())).expect("its threads");
        threads.filter_map(move |thread| fs::read_to_string(thread.ok()?.path().join(file)).ok())
    }

    /// The memory that it has in use, without mapped files, which the system drops and reloads at will.
    pub fn resident_kib(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.child.id()));
        let size =
            |line: &str| line.strip_prefix("RssAnon:")?.replace("kB", "").trim().parse().ok();
        status.expect("its status").lines().find_map(size).expect("its resident size")
    }

    /// Waits until it has gone a whole second without waking up.
    pub fn wait_until_idle(&self) {
        wait_for("a second without a wake-up", || {
            let before = self.wake_ups();
            std::thread::sleep(Duration::from_secs(1));
            (self.wake_ups() == before).then_some(())
        });
    }
}

fn read(file: &Option<NamedTempFile>) -> String {
    let bytes = fs::read(file.as_ref().expect("it to have been kept")).expect("the file");
    String::from_utf8_lossy(&bytes).into_owned()
}

impl Drop for Program {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            // A polite signal first, so that an X server takes its socket away.
            self.signal("TERM");
            std::thread::sleep(Duration::from_millis(100));
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}
