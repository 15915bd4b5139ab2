//! A real window on a headless Wayland compositor.

use std::process::{Command, Stdio};

use desktop::{Program, wait_for};
use serde_json::Value;

#[test]
#[ignore = "needs weston: run `cargo xtask wayland`"]
fn presentation_times_reach_the_loop_and_frames_keep_the_displays_rate() {
    let folder = tempfile::tempdir().unwrap();
    let mut weston = Command::new("weston");
    weston.args(["--backend=headless-backend.so", "--use-pixman", "--no-config", "--socket=test"]);
    let _weston =
        Program::start(weston.env("XDG_RUNTIME_DIR", folder.path()).stderr(Stdio::null()));
    wait_for("weston", || folder.path().join("test").exists().then_some(()));

    let mut doctor = Command::new(env!("CARGO_BIN_EXE_tickwell"));
    doctor.args(["doctor", "--json"]).env("XDG_RUNTIME_DIR", folder.path());
    let mut doctor = Program::start(doctor.env("WAYLAND_DISPLAY", "test").env_remove("DISPLAY"));
    assert!(doctor.wait().success());
    let display = &serde_json::from_str::<Value>(&doctor.output()).unwrap()["display"];
    assert!(display["vblanks"].as_u64().unwrap() > 5, "{display}");
    assert!((display["paced_hz"].as_f64().unwrap() - 60.0).abs() < 0.01, "{display}");
}
