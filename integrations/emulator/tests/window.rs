//! The emulator and its debugger, in real windows.

use std::process::Command;

use desktop::{Desktop, Picture, Program, wait_for};

const EMULATOR: &str = env!("CARGO_BIN_EXE_emulator");

/// The lit pixels in the bat's row. The screen is shown ten times as large, from 10, 12.
fn bat(picture: &Picture) -> Vec<usize> {
    (0..picture.width).filter(|&x| picture.at(x, 12 + 305) == 0xb0_f0_a0).collect()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn it_is_played_from_both_windows_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start();
    let mut command = desktop.command(EMULATOR);
    command.current_dir(&folder).args(["--debugger", "--record=run", "--unfocused=pause"]);
    let mut game = Program::start_with_report(&mut command);
    let (debugger, window) = (desktop.find("Debugger"), desktop.find("Emulator"));
    let is_at_start = || bat(&desktop.screenshot(window)) == (290..370).collect::<Vec<_>>();
    let wait_for_bat =
        |what, at_start| wait_for(what, || (is_at_start() == at_start).then_some(()));

    wait_for_bat("the bat", true);
    desktop.xdotool("key --repeat 3 --delay 100 F2 keydown q sleep 0.3 keyup q");
    wait_for_bat("the bat to move", false);
    desktop.xdotool("key F4");
    wait_for_bat("the save state", true);
    desktop.xdotool("keydown Tab keydown e sleep 0.1 keyup e keyup Tab keydown BackSpace");
    wait_for_bat("the rewind", true);
    desktop.xdotool("keyup BackSpace");

    desktop.focus(debugger);
    // A key that is down when the game hears of the focus is no press, so these are sent again.
    let paused = wait_for("the pause", || {
        desktop.xdotool("key n sleep 0.1");
        let before = desktop.screenshot(debugger);
        desktop.xdotool("sleep 0.3");
        (desktop.screenshot(debugger) == before).then_some(before)
    });
    desktop.xdotool("key n");
    wait_for("the next frame", || (desktop.screenshot(debugger) != paused).then_some(()));
    desktop.xdotool("key alt+F4");
    desktop.focus(window);
    desktop.xdotool("key --repeat 10 --delay 100 Escape");
    let played = game.report();

    let mut replay = Command::new(EMULATOR);
    replay.current_dir(&folder).args(["--replay=run", "--headless"]);
    let replayed = Program::start_with_report(&mut replay).report();
    assert!(played["checksum"].is_string());
    assert_eq!(replayed["checksum"], played["checksum"]);
}
