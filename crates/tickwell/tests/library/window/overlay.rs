//! The overlay, its keys, and replays that are steered with real keys.

use std::path::Path;

use desktop::{Desktop, Program, WindowId, wait_for};

use super::{bounce, wait_for_motion};
use crate::programs::built;

const PANEL_EDGE: u32 = 0x59_65_7a;
const BANNER_EDGE: u32 = 0xff_c8_57;
const FIXED_SQUARE: u32 = 0xf2_b1_4b;
const VARIABLE_SQUARE: u32 = 0x6c_b6_ff;

fn wait_for_panel(desktop: &Desktop, window: WindowId, shown: bool) {
    let is_shown = || desktop.screenshot(window).at(0, 0) == PANEL_EDGE;
    wait_for("the panel to come or go", || (is_shown() == shown).then_some(()));
}

pub(super) fn wait_for_banner(desktop: &Desktop, window: WindowId, shown: bool) {
    let is_shown = || desktop.screenshot(window).at(320, 423) == BANNER_EDGE;
    wait_for("the banner to come or go", || (is_shown() == shown).then_some(()));
}

/// Presses a key, and waits until the picture is another.
pub(super) fn change(desktop: &Desktop, window: WindowId, key: &str) {
    let before = desktop.screenshot(window);
    desktop.xdotool(&format!("key {key}"));
    wait_for(key, || (desktop.screenshot(window) != before).then_some(()));
}

pub(super) fn start(desktop: &Desktop, option: &str, file: &Path, more: &str) -> Program {
    let mut command = desktop.command(built("bounce"));
    Program::start_with_report(command.arg(option).arg(file).args(more.split_whitespace()))
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn f3_hides_the_overlay_and_shows_it_also_while_paused() {
    let desktop = Desktop::start();
    let (_program, window) = bounce(&desktop, "--overlay");
    wait_for_panel(&desktop, window, true);
    for (keys, shown) in [("F3", false), ("F6 F3", true), ("F3", false)] {
        desktop.xdotool(&format!("key {keys}"));
        wait_for_panel(&desktop, window, shown);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn f6_pauses_and_f7_runs_one_tick() {
    let desktop = Desktop::start();
    // So slow that no tick comes by itself.
    let (mut program, window) = bounce(&desktop, "--overlay --tick-rate 0.001");
    desktop.xdotool("key F3 F6");
    program.wait_until_idle();
    (0..3).for_each(|_| change(&desktop, window, "F7"));
    desktop.xdotool("key Escape");
    assert_eq!(program.report()["ticks"], 3);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_run_with_real_keys_replays_in_a_window_and_headless_to_the_same_checksum() {
    let desktop = Desktop::start();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("keys.replay");
    let mut program = start(&desktop, "--record", &file, "--overlay --mode fixed");
    let window = desktop.find("Bounce");
    // Other tick rates, load, another frame rate, the game's own step, and the loop's keys.
    for keys in ["t", "t Up Up", "f F9", "s s p", "F7 F7 F6 t"] {
        wait_for_motion(&desktop, window);
        desktop.xdotool(&format!("key --delay 50 {keys}"));
    }
    wait_for_motion(&desktop, window);
    desktop.xdotool("key Escape");
    let live = program.report();
    for how in ["", "--headless"] {
        let again = start(&desktop, "--replay", &file, how).report();
        for key in ["checksum", "ticks", "frames"] {
            assert!(!live[key].is_null() && again[key] == live[key], "{key} {how}: {again}");
        }
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_right_arrow_steps_a_replay_and_space_plays_the_rest() {
    let desktop = Desktop::start();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("idle.replay");
    let live = start(&desktop, "--record", &file, "--headless --seconds 1").report();
    for (last_key, ticks) in [("Escape", 8.into()), ("space", live["ticks"].clone())] {
        let mut program = start(&desktop, "--replay", &file, "--run-to 5");
        let window = desktop.find("Bounce");
        wait_for_banner(&desktop, window, true);
        program.wait_until_idle();
        (0..3).for_each(|_| change(&desktop, window, "Right"));
        desktop.xdotool(&format!("key {last_key}"));
        assert_eq!(program.report()["ticks"], ticks);
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn space_pauses_a_replay_and_enter_takes_it_over() {
    let desktop = Desktop::start();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("idle.replay");
    start(&desktop, "--record", &file, "--headless --seconds 1").report();
    // At this speed it would last for over a minute.
    let mut program = start(&desktop, "--replay", &file, "--speed 0.015");
    let window = desktop.find("Bounce");
    wait_for_banner(&desktop, window, true);
    desktop.xdotool("key space");
    program.wait_until_idle();
    desktop.xdotool("key Return");
    wait_for_banner(&desktop, window, false);
    wait_for_motion(&desktop, window);
    // Only the game knows this key.
    desktop.xdotool("key p");
    program.wait_until_idle();
    desktop.xdotool("key Escape");
    assert!(program.wait().success());
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn f9_hurries_the_game() {
    let desktop = Desktop::start();
    // The first tick would come after 100 seconds.
    let (_program, window) = bounce(&desktop, "--overlay --tick-rate 0.01");
    let is_at_the_start = || desktop.screenshot(window).at(30, 50) == FIXED_SQUARE;
    desktop.xdotool("key F3");
    wait_for("the square", || is_at_the_start().then_some(()));
    desktop.xdotool("key --repeat 6 F9");
    wait_for("a tick", || (!is_at_the_start()).then_some(()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_replay_shows_the_recorded_mode_and_the_up_arrow_hurries_it() {
    let desktop = Desktop::start();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("variable.replay");
    start(&desktop, "--record", &file, "--headless --seconds 1 --mode variable").report();
    // At this speed it would last for over a minute.
    let mut program = start(&desktop, "--replay", &file, "--speed 0.015");
    let window = desktop.find("Bounce");
    wait_for_banner(&desktop, window, true);
    let pixels = desktop.screenshot(window).pixels;
    assert!(pixels.contains(&VARIABLE_SQUARE) && !pixels.contains(&FIXED_SQUARE));
    desktop.xdotool("key --repeat 6 Up");
    assert!(program.wait().success());
}
