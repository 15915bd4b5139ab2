//! The last moments of a run are written on a panic.

use std::fs;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use tickwell::host::{Runner, Setup, open_replay};
use tickwell::prelude::*;
use tickwell::{CrashRecording, Ending};

/// Sums random numbers, and panics with the sum or exits after so many ticks.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Fuse {
    left: u32,
    sum: u32,
    blows: bool,
}

impl Fuse {
    fn new(blows: bool) -> Self {
        Self { left: 400, sum: 0, blows }
    }
}

impl Game for Fuse {
    const STATE: State<Self> = State::whole().history(Duration::ZERO);

    fn tick(&mut self, tick: &mut Tick<Self>) {
        self.left = self.left.saturating_sub(1);
        self.sum = self.sum.wrapping_add(tick.random().next_u32());
        if self.left == 0 {
            assert!(!self.blows, "blown at {}", self.sum);
            tick.exit();
        }
    }
}

fn host(folder: &Path) -> Headless {
    let recording = CrashRecording::in_folder(folder).length(Duration::from_millis(50));
    Headless::new().settings(Settings::new().tick_rate(Rate::hz(500))).crash_recording(recording)
}

fn panic_of(host: Headless) -> String {
    let run = AssertUnwindSafe(|| host.run(Fuse::new(true)).is_ok());
    *catch_unwind(run).unwrap_err().downcast::<String>().unwrap()
}

#[test]
fn each_panic_leaves_a_short_recording_of_its_own_which_meets_it_again() {
    let folder = tempfile::tempdir().unwrap();
    let crashes = folder.path().join("crashes");
    host(&crashes).run(Fuse::new(false)).unwrap();
    assert!(!crashes.exists());

    let panics = [(); 2].map(|()| panic_of(host(&crashes)));
    for (live, name) in panics.iter().zip(["crash-1.replay", "crash-2.replay"]) {
        let file = crashes.join(name);
        assert_eq!(&panic_of(host(&crashes).replay(&file)), live);
        assert!(open_replay(&file).unwrap().summarize().unwrap().frames < 300);
    }
    assert_eq!(crashes.read_dir().unwrap().count(), 2, "a replay writes none");
}

/// The test starts itself again, to be the process that ends as under `panic = "abort"`.
#[test]
fn a_panic_that_aborts_leaves_one_too() {
    struct Abort;
    impl Drop for Abort {
        fn drop(&mut self) {
            std::process::exit(134);
        }
    }
    struct Doomed;
    impl Game for Doomed {
        fn tick(&mut self, _: &mut Tick<Self>) {
            let _first_to_be_dropped = Abort;
            panic!("sunk");
        }
    }
    if let Some(folder) = std::env::var_os("DOOMED_FOLDER") {
        host(folder.as_ref()).run(Doomed).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let mut doomed = Command::new(std::env::current_exe().unwrap());
    doomed.args(crate::only_this_test()).env("DOOMED_FOLDER", folder.path());
    assert_eq!(doomed.output().unwrap().status.code(), Some(134));
    let summary = open_replay(folder.path().join("crash-1.replay")).unwrap().summarize().unwrap();
    assert!(summary.frames > 0);
}

#[test]
fn a_moment_that_is_kept_with_the_key_is_not_taken_for_a_crash() {
    if let Some(file) = std::env::var_os("KEPT_MOMENT") {
        return Headless::new().replay(file).run(Fuse::new(false)).map(drop).unwrap();
    }
    let folder = tempfile::tempdir().unwrap();
    let recording = CrashRecording::in_folder(folder.path()).key(Key::F12);
    let setup = Setup::default().leave_signals().crash_recording(recording);
    let mut runner = Runner::start(Fuse::new(false), setup, || {}).unwrap();
    runner.game.event(Event::press(Key::F12));
    runner.game.frame(|_, _| {});
    std::thread::sleep(Duration::from_millis(40));
    runner.game.frame(|_, _| {});
    runner.poll();

    let file = folder.path().join("moment-1.replay");
    let mut replay = Command::new(std::env::current_exe().unwrap());
    let output = replay.args(crate::only_this_test()).env("KEPT_MOMENT", &file).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    assert_eq!(open_replay(file).unwrap().summarize().unwrap().ending, Ending::Excerpt);
}

#[test]
fn a_folder_that_cannot_be_made_changes_nothing_about_the_panic() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert!(panic_of(host(file.path())).starts_with("blown"));
    assert_eq!(fs::read(&file).unwrap(), b"");
}
