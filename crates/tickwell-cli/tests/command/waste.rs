//! `tickwell waste` as a script sees it: what it uses, what it refuses, and how it ends.

use std::process::Command;

const TICKWELL: &str = env!("CARGO_BIN_EXE_tickwell");

/// The exit status, standard output and standard error.
fn finish(command: &mut Command) -> (Option<i32>, String, String) {
    let output = command.output().unwrap();
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

fn waste(options: &str) -> (Option<i32>, String, String) {
    finish(Command::new(TICKWELL).arg("waste").args(options.split(' ')))
}

fn number_after(label: &str, text: &str) -> f64 {
    text.split_once(label).unwrap().1.split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn it_ends_on_time_and_a_low_duty_uses_little_of_a_core() {
    let (status, summary, progress) = waste("--threads 1 --duty 20 --seconds 0.5");
    assert_eq!(status, Some(0));
    assert!((0.4..3.0).contains(&number_after("Wasted ", &summary)), "{summary}");
    assert!(number_after("processor: ", &summary) < 0.25, "{summary}");
    assert!(progress.starts_with("Wasting") && !progress.contains('\x1b'), "{progress}");
}

#[test]
fn memory_is_written_again_and_again_within_its_cap() {
    let (_, summary, _) = waste("--threads 2 --memory 5 --seconds 0.3");
    assert!(number_after("memory: 5 MiB (", &summary) > 5.0, "{summary}");
}

#[test]
fn a_bad_option_exits_with_two_and_says_what_would_do() {
    for (options, remedy) in [
        ("--threads 1025", "1..=1024"),
        ("--duty 0", "1..=100"),
        ("--memory 16385", "0 to 16384"),
        ("--seconds nan", "above 0"),
        ("--seconds 1 --forever", "cannot be used with"),
    ] {
        let (status, _, error) = waste(options);
        assert!(status == Some(2) && error.contains(remedy), "{options}: {error}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn refused_memory_is_an_error_and_no_panic() {
    let script = "ulimit -v 60000; exec \"$0\" waste --threads 1 --memory 100 --seconds 2";
    let (status, _, error) = finish(Command::new("sh").args(["-c", script, TICKWELL]));
    assert!(status == Some(1) && error.contains("lower --memory"), "{error}");
}

#[test]
#[cfg(unix)]
fn a_signal_ends_an_endless_run_with_its_summary() {
    use std::io::Read;
    use std::process::Stdio;

    for signal in ["INT", "TERM"] {
        let mut command = Command::new(TICKWELL);
        command.args(["waste", "--threads", "1", "--duty", "1", "--forever"]);
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stderr.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        finish(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]));
        let output = child.wait_with_output().unwrap();
        assert!(output.status.success() && output.stdout.starts_with(b"Wasted"), "{output:?}");
    }
}
