//! The loop options and the report, through the real program with no window.

use std::process::Command;

const BOUNCE: &str = env!("CARGO_BIN_EXE_bounce");

fn refusal(arguments: &str) -> (Option<i32>, String) {
    let mut bounce = Command::new(BOUNCE);
    let output = bounce.args(arguments.split(' ')).env("DISPLAY", "").env("WAYLAND_DISPLAY", "");
    let output = output.output().unwrap();
    (output.status.code(), String::from_utf8(output.stderr).unwrap())
}

#[test]
fn ticks_account_for_all_real_time_at_any_frame_rate() {
    let runs = ["1", "30", "59.94", "240", "display", "uncapped"].map(|fps| {
        let arguments = ["--headless", "--seconds", "1.5", "--fps", fps];
        desktop::Program::start_with_report(Command::new(BOUNCE).args(arguments))
    });
    for mut run in runs {
        let report = run.report();
        let number = |key: &str| report[key].as_f64().unwrap();
        let owed = (number("seconds") - number("dropped_ms") / 1000.0) * 60.0;
        assert!(number("seconds") >= 1.5 && (number("ticks") - owed).abs() < 2.0, "{report}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn ctrl_c_and_sigterm_end_a_run_cleanly_with_its_report() {
    for signal in ["INT", "TERM"] {
        let mut run = desktop::Program::start_with_report(Command::new(BOUNCE).arg("--headless"));
        desktop::wait_for("some frames", || (run.wake_ups() > 200).then_some(()));
        run.signal(signal);
        assert!(run.report()["ticks"].as_u64().unwrap() > 0);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_hang_up_ends_a_run_cleanly_unless_it_is_ignored_as_under_nohup() {
    let start = |disposition: &str| {
        let mut bounce = Command::new("env");
        let run =
            desktop::Program::start_with_report(bounce.args([disposition, BOUNCE, "--headless"]));
        desktop::wait_for("some frames", || (run.wake_ups() > 100).then_some(()));
        run.signal("HUP");
        run
    };
    assert!(start("--default-signal=HUP").report()["ticks"].as_u64().unwrap() > 0);

    let mut run = start("--ignore-signal=HUP");
    let before = run.wake_ups();
    desktop::wait_for("more frames", || (run.wake_ups() > before + 100).then_some(()));
    run.signal("TERM");
    assert!(run.wait().success());
}

#[test]
fn a_bad_option_is_wrong_usage_and_is_named() {
    for bad in [
        "--fps 0",
        "--fps -1",
        "--fps NaN",
        "--fps 1e99",
        "--tick-rate 0",
        "--tick-rate 9999999999",
        "--seconds -1",
        "--seconds inf",
        "--unfocused sleep",
        "--seed x",
    ] {
        let (status, message) = refusal(bad);
        assert_eq!(status, Some(2), "{bad}");
        assert!(message.contains(bad.split(' ').next().unwrap()), "{message}");
    }
}

#[test]
fn a_report_that_cannot_be_written_is_refused_before_the_run() {
    let (status, message) = refusal("--headless --report no/such/folder.json");
    assert!(status == Some(1) && message.contains("no/such/folder.json"), "{message}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_display_is_an_error_with_a_remedy() {
    let (status, message) = refusal("--seconds 1");
    assert!(status == Some(1) && message.contains("DISPLAY") && message.contains("headless"));
}
