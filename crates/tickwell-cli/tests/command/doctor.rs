//! `tickwell doctor` on a machine with no display.

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_doctor_says_so_and_still_measures_the_rest() {
    let mut doctor = std::process::Command::new(env!("CARGO_BIN_EXE_tickwell"));
    let output = doctor.args(["doctor", "--json"]).env("DISPLAY", "").env("WAYLAND_DISPLAY", "");
    let output = output.output().unwrap();
    let findings: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert!(output.status.success());
    assert_eq!(findings["display"]["state"], "unavailable");
    assert_eq!(findings["clock"]["name"], "CLOCK_MONOTONIC");
    assert!(findings["sleep"]["plain"]["p50_us"].as_f64().unwrap() > 0.0);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_trial_fails_with_the_reason_and_writes_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut doctor = std::process::Command::new(env!("CARGO_BIN_EXE_tickwell"));
    doctor.args(["doctor", "--trial"]).env("DISPLAY", "").env("WAYLAND_DISPLAY", "");
    let output = doctor.current_dir(&folder).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("display"));
    assert_eq!(std::fs::read_dir(&folder).unwrap().count(), 0);
}
