//! Where `--report` is written, and what is left if it cannot be.

use std::fs;
use std::path::Path;
use std::process::Command;

/// Runs a shell script in which `bounce` is a short headless run. Returns the exit status, standard
/// output and standard error.
fn shell(folder: &Path, script: &str) -> (Option<i32>, String, String) {
    let script = format!(r#"bounce() {{ "$0" --headless --seconds 0.05 "$@"; }}; {script}"#);
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_bounce")]).current_dir(folder);
    let output = shell.output().unwrap();
    let [out, error] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    (output.status.code(), out, error)
}

#[test]
fn a_report_that_does_not_fit_leaves_the_old_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(shell(folder.path(), "bounce --report r.json").0, Some(0));
    let old = fs::read_to_string(folder.path().join("r.json")).unwrap();
    let (status, _, error) = shell(folder.path(), "ulimit -f 1; bounce --report r.json");
    assert_eq!(fs::read_to_string(folder.path().join("r.json")).unwrap(), old);
    assert!(status == Some(1) && error.contains("r.json") && error.contains("ulimit"), "{error}");
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_full_disk_is_named_as_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    let (status, _, error) = shell(folder.path(), "bounce --report /dev/full");
    assert!(status == Some(1) && error.contains("make room"), "{error}");
}

#[test]
fn a_report_goes_through_a_link_a_pipe_or_an_open_file_and_replaces_none_of_them() {
    for script in [
        "ln -s real link; bounce --report link >/dev/null; test -L link && cat real",
        "mkfifo pipe; cat pipe & bounce --report pipe >/dev/null; wait; test -p pipe",
        "bounce --report /dev/stdout",
        "exec 3>kept 4<kept; bounce --report /dev/fd/3 >/dev/null; cat <&4",
    ] {
        let folder = tempfile::tempdir().unwrap();
        let (status, out, error) = shell(folder.path(), script);
        assert!(status == Some(0) && out.contains(r#""ticks":"#), "{script}: {error}");
    }
}

#[test]
fn a_link_to_a_file_that_is_yet_to_be_made_is_that_file() {
    let folder = tempfile::tempdir().unwrap();
    let (status, _, error) =
        shell(folder.path(), "ln -s new link; bounce --record new --report link");
    assert!(status == Some(1) && error.contains("named twice"), "{error}");
}
