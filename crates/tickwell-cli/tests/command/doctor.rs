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
