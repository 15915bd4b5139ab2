use std::path::Path;
use std::process::Command;

use desktop::{Desktop, Program, WindowId, wait_for};

/// `cargo test` builds the examples too, unless it is told to build only some tests.
fn example(name: &str) -> String {
    let tests = std::env::current_exe().unwrap();
    tests.parent().unwrap().with_file_name("examples").join(name).to_str().unwrap().into()
}

/// It does not wait for the window, which a short run may have closed by then.
fn run(name: &str, desktop: &Desktop, folder: &Path, arguments: &[&str]) -> Program {
    let mut command = desktop.command(&example(name));
    Program::start_with_report(command.current_dir(folder).args(arguments))
}

fn run_catch(desktop: &Desktop, folder: &Path, arguments: &[&str]) -> Program {
    run("catch", desktop, folder, arguments)
}

fn start_witness(desktop: &Desktop, folder: &Path, arguments: &[&str]) -> (Program, WindowId) {
    (run("witness", desktop, folder, arguments), desktop.find("Witness.*"))
}

/// Ends the witness, and returns the numbers that it has printed.
fn numbers_of(desktop: &Desktop, mut witness: Program) -> Vec<i64> {
    desktop.xdotool("key Escape");
    assert!(witness.wait().success());
    witness.output().lines().map(|line| line.parse().unwrap()).collect()
}

fn start_catch(desktop: &Desktop, folder: &Path, arguments: &[&str]) -> (Program, WindowId) {
    (run_catch(desktop, folder, arguments), desktop.find("Catch.*"))
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn every_tap_is_counted_in_fixed_update_at_any_frame_rate() {
    let desktop = Desktop::start();
    for fps in ["30", "60", "240"] {
        let (mut taps, _) = desktop.open(&example("taps"), &["--fps", fps], "Bevy taps");
        desktop.xdotool("sleep 1 key --repeat 200 --delay 4 space sleep 1 key Escape");
        assert!(taps.wait().success());
        assert_eq!(taps.output().lines().last(), Some(r#"{"fixed_presses":200}"#), "{fps}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_run_with_a_pause_replays_headless_and_in_a_window_that_is_typed_into() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (mut game, window) = start_catch(&desktop, folder.path(), &["--record=run", "--fps=144"]);
    desktop.xdotool("keydown Right");
    let title = || desktop.xdotool(&format!("getwindowname {window}"));
    wait_for("the basket to move", || title().contains("at 400").then_some(()));
    desktop.xdotool("key p keyup Right sleep 0.3 keydown Left key p sleep 0.2 key space sleep 0.2");
    desktop.xdotool("keyup Left sleep 1 key Escape");
    let played = game.report();
    assert!(played["checksum"].is_string());

    let mut headless = Command::new(example("catch"));
    headless.current_dir(&folder).args(["--replay=run", "--headless"]);
    assert_eq!(Program::start_with_report(&mut headless).report()["checksum"], played["checksum"]);
    let (mut replay, _) = start_catch(&desktop, folder.path(), &["--replay=run"]);
    desktop.xdotool("key p x mousemove 30 30 click 1");
    let replayed = replay.report();
    assert_eq!(
        (&replayed["checksum"], &replayed["ticks"]),
        (&played["checksum"], &played["ticks"])
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_game_that_is_told_to_pause_while_hidden_or_unfocused_sleeps_and_comes_back() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    for policy in ["--hidden=pause", "--unfocused=pause"] {
        let (mut game, window) = start_catch(&desktop, folder.path(), &[policy]);
        let _other = desktop.other_window();
        if policy.starts_with("--hidden") {
            desktop.xdotool(&format!("windowminimize {window}"));
        }
        game.wait_until_idle();
        desktop.focus(window);
        desktop.xdotool("keydown Left");
        let title = || desktop.xdotool(&format!("getwindowname {window}"));
        wait_for("the basket to move", || title().contains("at -400").then_some(()));
        desktop.xdotool("keyup Left key alt+F4");
        let report = game.report();
        let number = |key: &str| report[key].as_f64().unwrap();
        assert!(number("seconds") - number("ticks") / 64.0 - number("dropped_ms") / 1e3 > 0.9);
    }
}

#[test]
fn a_missing_recording_is_an_error_that_names_it() {
    let output =
        Command::new(example("catch")).args(["--headless", "--replay=nowhere"]).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8(output.stderr).unwrap().contains("nowhere"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_long_wait_of_any_kind_is_slept_through() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    for (rate, most) in [("--fps=3", 12), ("--fps=0.5", 12), ("--fps=on-demand", 40)] {
        let mut game = run_catch(&desktop, folder.path(), &[rate, "--seconds=3"]);
        let frames = game.report()["frames"].as_u64().unwrap();
        assert!(frames <= most, "{frames} frames with {rate}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_replay_leaves_the_real_pointer_where_it_is() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (mut game, window) = start_catch(&desktop, folder.path(), &["--record=run"]);
    desktop.xdotool(&format!("mousemove --window {window} 200 200 keydown Left sleep 0.5"));
    desktop.xdotool("keyup Left key Escape");
    game.report();
    let parked = desktop.xdotool("mousemove 5 500 getmouselocation");
    run_catch(&desktop, folder.path(), &["--replay=run"]).report();
    assert_eq!(
        desktop.xdotool("getmouselocation").split(" screen").next(),
        parked.split(" screen").next()
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn presses_have_their_own_times_however_slow_the_frames_are() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (witness, _) = start_witness(&desktop, folder.path(), &["--fps=5"]);
    desktop.xdotool("sleep 1 key --repeat 41 --delay 0 --repeat-delay 47 space sleep 0.5");
    let moments = numbers_of(&desktop, witness);
    let gaps = moments.windows(2).map(|it| it[1] - it[0]);
    // Most presses would share a moment if they had the times of their frames.
    assert!(
        moments.len() == 41 && gaps.filter(|it| (40_000..70_000).contains(it)).count() > 24,
        "{moments:?}"
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_minimised_game_runs_on_and_winit_settings_hold_whenever_they_are_set() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (witness, window) = start_witness(&desktop, folder.path(), &[]);
    desktop.xdotool(&format!("sleep 0.5 key f sleep 0.1 windowminimize {window} sleep 2"));
    desktop.focus(window);
    desktop.xdotool("sleep 0.2 key f key d sleep 0.2 key f sleep 2 key f");
    let frames = numbers_of(&desktop, witness);
    assert!(frames[1] - frames[0] > 70 && frames[3] - frames[2] < 12, "{frames:?}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_replay_has_the_recorded_window_whatever_the_viewer_does_and_seeks_with_the_keys() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (mut witness, window) = start_witness(&desktop, folder.path(), &["--record=run"]);
    desktop.xdotool(&format!(
        "sleep 0.3 mousemove --window {window} 90 70 click 1 key space keydown w"
    ));
    desktop.xdotool(&format!(
        "windowsize {window} 640 480 sleep 0.3 mousemove --window {window} 50 60"
    ));
    let other = desktop.other_window();
    desktop.xdotool("sleep 0.2 keyup w");
    drop(other);
    desktop.focus(window);
    desktop.xdotool("sleep 3 key space sleep 0.1 key Escape");
    let played = witness.report();

    let (mut replay, window) =
        start_witness(&desktop, folder.path(), &["--replay=run", "--run-to=100"]);
    let title = || desktop.xdotool(&format!("getwindowname {window}"));
    let order = |keys: &str, shown: &str| {
        desktop.xdotool(keys);
        wait_for(shown, || title().contains(shown).then_some(()));
    };
    order("sleep 0", "step 100, paused");
    desktop
        .xdotool(&format!("windowsize {window} 900 300 mousemove --window {window} 10 10 click 1"));
    drop(desktop.other_window());
    desktop.focus(window);
    order("sleep 0.2 key Left Left", "step 98, paused");
    order("key Right", "step 99, paused");
    order("key End", &format!("[####################] step {}, paused", played["ticks"]));
    order("key Home", "step 0, paused");
    order("key Up", "speed 2");
    desktop.xdotool(&format!("key space windowsize {window} 500 500"));
    assert_eq!(replay.report()["checksum"], played["checksum"]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn the_player_can_take_a_replay_over_and_that_run_replays_too() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let (mut game, _) = start_catch(&desktop, folder.path(), &["--record=run"]);
    desktop.xdotool("keydown Left sleep 1.5 keyup Left key Escape");
    game.report();
    let arguments = ["--replay=run", "--run-to=60", "--record=both"];
    let (mut game, window) = start_catch(&desktop, folder.path(), &arguments);
    let title = || desktop.xdotool(&format!("getwindowname {window}"));
    wait_for("the pause", || title().contains("step 60, paused").then_some(()));
    desktop.xdotool("key Return");
    wait_for("the take-over", || (!title().contains("replay")).then_some(()));
    desktop.xdotool("keydown Right");
    wait_for("the basket to move", || title().contains("at 400").then_some(()));
    desktop.xdotool("keyup Right key Escape");
    let played = game.report();
    let mut replay = run_catch(&desktop, folder.path(), &["--replay=both", "--headless"]);
    assert_eq!(replay.report()["checksum"], played["checksum"]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_panic_leaves_a_recording_that_meets_it_again_and_an_ignored_option_is_told_of() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    let errors = folder.path().join("errors");
    let mut command = desktop.command(&example("witness"));
    command.current_dir(&folder).args(["--plain", "--record=run"]);
    let mut witness = Program::start(command.stderr(std::fs::File::create(&errors).unwrap()));
    desktop.find("Witness");
    desktop.xdotool("sleep 0.5 key space sleep 0.2 key x");
    assert!(!witness.wait().success());
    let told = std::fs::read_to_string(errors).unwrap();
    assert!(told.contains("ignores --record") && told.contains("crash-1.replay"), "{told}");
    let mut replay = Command::new(example("witness"));
    let output = replay
        .current_dir(&folder)
        .args(["--replay=crash-1.replay", "--headless"])
        .output()
        .unwrap();
    assert!(String::from_utf8(output.stderr).unwrap().contains("asked to"));
    assert_eq!(String::from_utf8(output.stdout).unwrap(), witness.output());
}
