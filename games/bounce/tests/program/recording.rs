//! Recording and replaying through the real program, and through what can befall it.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use desktop::{Program, wait_for};
use tempfile::TempDir;
use tickwell::host::open_replay;

const BOUNCE: &str = env!("CARGO_BIN_EXE_bounce");

fn bounce(option: &str, file: &Path) -> Command {
    let mut bounce = Command::new(BOUNCE);
    bounce.args(["--headless", option]).arg(file);
    bounce
}

fn outcome(command: &mut Command) -> (Option<i32>, String) {
    let output = command.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

fn new_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a run.replay");
    (folder, file)
}

/// Six hundred ticks or so.
fn recorded() -> (TempDir, PathBuf) {
    let (folder, file) = new_file();
    let run = outcome(bounce("--record", &file).args(["--seconds=0.5", "--speed=20"]));
    assert_eq!(run, (Some(0), String::new()));
    (folder, file)
}

#[test]
fn a_replay_ends_as_the_run_did_whatever_the_options_say() {
    let (_folder, file) = new_file();
    let options = ["--seconds=0.6", "--fps=47", "--tick-rate=250", "--mode=fixed"];
    let live = Program::start_with_report(bounce("--record", &file).args(options)).report();
    let options = ["--fps=5", "--tick-rate=3", "--seed=1"];
    let again = Program::start_with_report(bounce("--replay", &file).args(options)).report();
    for key in ["checksum", "ticks", "frames"] {
        assert_eq!(again[key], live[key], "{key}");
    }
}

#[test]
fn a_headless_replay_ends_at_the_very_tick_that_it_is_to_run_to() {
    let (_folder, file) = recorded();
    let report = Program::start_with_report(bounce("--replay", &file).arg("--run-to=33")).report();
    assert_eq!(report["ticks"], 33);
}

#[test]
fn no_option_leaves_a_headless_replay_waiting_or_wrong_in_silence() {
    let (_folder, file) = recorded();
    let with = |options: &[&str]| outcome(bounce("--replay", &file).args(options));
    assert_eq!(with(&["--run-to=10", "--seconds=100000"]), (Some(0), String::new()));
    let (status, errors) = with(&["--run-to=100000"]);
    assert!(status == Some(0) && errors.contains("before 100000"), "{errors}");
    let (status, errors) = with(&["--speed=0"]);
    assert!(status == Some(1) && errors.contains("never ends"), "{errors}");
}

#[test]
fn a_run_that_cannot_start_overwrites_nothing() {
    let (folder, file) = recorded();
    let before = fs::read(&file).unwrap();
    let link = folder.path().join("link");
    fs::hard_link(&file, &link).unwrap();
    for option in ["--record", "--trace", "--report"] {
        assert_eq!(outcome(bounce("--replay", &file).arg(option).arg(&link)).0, Some(1));
    }
    for (good, bad) in [("--record", "--trace"), ("--record", "--report"), ("--trace", "--record")]
    {
        let nowhere = folder.path().join("no/such/folder");
        assert_eq!(outcome(bounce(good, &file).arg(bad).arg(nowhere)).0, Some(1));
    }
    assert_eq!(fs::read(&file).unwrap(), before);
}

#[test]
fn after_kill_9_what_was_written_replays_with_a_warning() {
    let (_folder, file) = new_file();
    let mut run = bounce("--record", &file).spawn().unwrap();
    let frames = || Some(open_replay(&file).ok()?.summarize().unwrap().frames);
    let written = wait_for("a second of frames", || frames().filter(|frames| *frames > 60));
    run.kill().unwrap();
    run.wait().unwrap();
    assert!(frames().unwrap() >= written);
    let (status, warning) = outcome(&mut bounce("--replay", &file));
    assert!(status == Some(0) && warning.contains("cut short"), "{warning}");
}

#[test]
fn a_full_disk_ends_the_recording_and_not_the_game() {
    let (status, warning) = outcome(bounce("--record", "/dev/full".as_ref()).arg("--seconds=1"));
    assert!(status == Some(0) && warning.contains("recording has ended"), "{warning}");

    let (_folder, file) = new_file();
    let mut limited = Command::new("sh");
    limited.args(["-c", r#"ulimit -f 8; exec "$@""#, "sh", BOUNCE, "--headless", "--record"]);
    limited.arg(&file).args(["--seconds=2", "--fps=uncapped"]);
    let output = limited.output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stdout).contains(" in 2."));
    assert!(String::from_utf8_lossy(&output.stderr).contains("recording has ended"));
}

#[test]
fn a_bad_file_is_an_error_that_names_it_and_the_cause() {
    let (folder, file) = recorded();
    let good = fs::read(&file).unwrap();
    let changed = |place: usize| [&good[..place], &[good[place] ^ 64], &good[place + 1..]].concat();
    for (bytes, cause) in [
        (b"[actions]\njump = []\n".to_vec(), "not a Tickwell recording"),
        (Vec::new(), "ends before"),
        (changed(8), "which is newer"),
        (changed(good.len() - 20), "damaged"),
    ] {
        fs::write(&file, bytes).unwrap();
        let (status, error) = outcome(&mut bounce("--replay", &file));
        assert!(
            status == Some(1) && error.contains("a run.replay") && error.contains(cause),
            "{error}"
        );
    }
    for (path, cause) in [
        (folder.path().join("missing"), "No such file"),
        (folder.path().into(), "directory"),
        ("/dev/zero".into(), "not a Tickwell recording"),
    ] {
        let (status, error) = outcome(&mut bounce("--replay", &path));
        assert!(status == Some(1) && error.contains(cause), "{error}");
    }
}

#[test]
fn no_option_overwrites_the_replay_and_a_bad_replay_overwrites_nothing() {
    let (folder, file) = recorded();
    let good = fs::read(&file).unwrap();
    let same = folder.path().join("link");
    std::os::unix::fs::symlink(&file, &same).unwrap();
    for option in ["--record", "--trace", "--report"] {
        let (status, error) = outcome(bounce("--replay", &file).arg(option).arg(&same));
        assert!(status == Some(1) && error.contains("named twice"), "{error}");
        let (status, _) = outcome(bounce("--replay", "/dev/null".as_ref()).arg(option).arg(&file));
        assert_eq!(status, Some(1));
        assert_eq!(fs::read(&file).unwrap(), good);
    }
}
