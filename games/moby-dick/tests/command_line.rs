//! The program as a script sees it: what it prints, and its exit status.

use std::process::{Command, Output};

fn run(arguments: &[&str]) -> (Option<i32>, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_moby-dick"));
    command.args(arguments).env_remove("DISPLAY");
    command.env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    let config = tempfile::tempdir().unwrap();
    let settings = config.path().join("moby-dick/settings.toml");
    std::fs::create_dir(settings.parent().unwrap()).unwrap();
    std::fs::write(&settings, "damaged").unwrap();
    let Output { status, stdout, stderr } =
        command.env("XDG_CONFIG_HOME", config.path()).output().unwrap();
    assert!(
        !String::from_utf8_lossy(&stderr).contains("settings.toml"),
        "the autopilot reads nothing"
    );
    assert_eq!(settings.parent().unwrap().read_dir().unwrap().count(), 1, "and writes nothing");
    (status.code(), String::from_utf8(stdout).unwrap())
}

#[test]
fn headless_it_sails_one_voyage_and_prints_the_outcome_and_the_timing() {
    let (status, printed) = run(&["--headless", "--seed", "1"]);
    assert_eq!(status, Some(0));
    assert!(printed.starts_with("Won") && printed.contains("frames"), "{printed}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_first_and_sails_on_autopilot() {
    let (status, printed) = run(&["--seconds", "0.2", "--seed", "1"]);
    assert_eq!(status, Some(0));
    assert!(printed.lines().next().unwrap().contains("display"), "{printed}");
    assert!(printed.contains("autopilot") && printed.contains("Still at sea"), "{printed}");
}

#[test]
fn wrong_usage_exits_with_two() {
    assert_eq!(run(&["--tick-rate", "0"]).0, Some(2));
}
