//! The program as a script sees it: what it prints, and its exit status.

use std::process::{Command, Output};

use moby_dick::MobyDick;
use moby_dick::rules::Voyage;
use tickwell::{GameInstant, Harness, Random};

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

#[test]
fn a_check_passes_on_its_script_and_on_a_kept_recording() {
    let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/voyage.replay");
    for arguments in [&["--check"][..], &["--check", kept]] {
        let (status, printed) = run(arguments);
        assert!(status == Some(0) && printed.starts_with("Deterministic"), "{printed}");
    }
    assert_eq!(run(&["--check", "--fps", "30"]).0, Some(2));
}

#[test]
fn a_check_exits_with_one_if_the_game_differs_or_the_file_is_missing() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("other.replay");
    assert_eq!(run(&["--check", file.to_str().unwrap()]).0, Some(1));
    // The program begins at the title, and this run did not.
    let voyage = Voyage::new(GameInstant::ZERO, &mut Random::new(1));
    let mut play = Harness::new(MobyDick::for_player().starting_with(voyage));
    play.advance_ticks(10);
    std::fs::write(&file, play.finish().1).unwrap();
    assert_eq!(run(&["--check", file.to_str().unwrap()]).0, Some(1));
}

#[test]
fn no_option_overwrites_the_players_files_or_takes_their_names() {
    let config = tempfile::tempdir().unwrap();
    let folder = config.path().join("moby-dick");
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("settings.toml"), "version = 1").unwrap();
    for (option, name) in [
        ("--record", "settings.toml"),
        ("--trace", "bindings.toml"),
        ("--report", "best-times.toml"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_moby-dick"));
        command.args(["--headless", "--seconds=0.05", option]).arg(folder.join(name));
        let output = command.env("XDG_CONFIG_HOME", config.path()).output().unwrap();
        assert_eq!(output.status.code(), Some(1), "{name}");
    }
    assert_eq!(std::fs::read_to_string(folder.join("settings.toml")).unwrap(), "version = 1");
    assert_eq!(folder.read_dir().unwrap().count(), 1);
}

#[test]
fn exploring_finds_nothing_and_touches_no_file_of_the_players() {
    assert_eq!(run(&["--explore", "1"]).0, Some(0));
    for wrong in [&["--explore", "-1"][..], &["--explore", "soon"], &["--explore", "1", "--check"]]
    {
        assert_eq!(run(wrong).0, Some(2), "{wrong:?}");
    }
}

#[test]
fn the_state_at_a_tick_of_a_replay_is_written_by_name() {
    let kept = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/samples/voyage.replay");
    let file = tempfile::NamedTempFile::new().unwrap();
    let path = file.path().to_str().unwrap();
    let arguments = ["--headless", "--replay", kept, "--run-to", "100", "--dump-state", path];
    assert_eq!(run(&arguments).0, Some(0));
    let state = std::fs::read_to_string(path).unwrap();
    assert!(state.starts_with("# tick 100\n") && state.contains("ship"), "{state}");
}
