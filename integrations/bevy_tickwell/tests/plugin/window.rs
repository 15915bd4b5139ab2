use std::path::Path;
use std::process::Command;

use desktop::{Desktop, Program, WindowId, wait_for};

/// `cargo test` builds the examples too, unless it is told to build only some tests.
fn example(name: &str) -> String {
    let tests = std::env::current_exe().unwrap();
    tests.parent().unwrap().with_file_name("examples").join(name).to_str().unwrap().into()
}

/// It does not wait for the window, which a short run may have closed by then.
fn run_catch(desktop: &Desktop, folder: &Path, arguments: &[&str]) -> Program {
    let mut command = desktop.command(&example("catch"));
    Program::start_with_report(command.current_dir(folder).args(arguments))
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
    desktop.xdotool("key p Left Escape");
    let replayed = replay.report();
    assert_eq!(
        (&replayed["checksum"], &replayed["ticks"]),
        (&played["checksum"], &played["ticks"])
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_game_that_is_minimised_or_told_to_pause_without_focus_sleeps_and_comes_back() {
    let (desktop, folder) = (Desktop::start(), tempfile::tempdir().unwrap());
    for policy in ["--unfocused=run", "--unfocused=pause"] {
        let (mut game, window) = start_catch(&desktop, folder.path(), &[policy]);
        let _other = desktop.other_window();
        if policy.ends_with("run") {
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
