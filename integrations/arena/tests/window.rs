//! The game, played in a real window.

use std::process::Command;

use desktop::{Desktop, Program, wait_for};

const ARENA: &str = env!("CARGO_BIN_EXE_arena");

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_game_with_a_save_a_death_and_a_load_is_played_and_replays() {
    let folder = tempfile::tempdir().unwrap();
    let desktop = Desktop::start();
    let mut command = desktop.command(ARENA);
    let mut game = Program::start_with_report(command.current_dir(&folder).arg("--record=run"));
    let window = desktop.find("Arena");
    let wait_for_pixel = |what, x, y, color, is_there: bool| {
        wait_for(what, || {
            ((desktop.screenshot(window).at(x, y) == color) == is_there).then_some(())
        });
    };

    desktop.xdotool(&format!("mousemove --window {window} 700 250 mousedown 1"));
    wait_for_pixel("the crosshair", 700, 250, 0x66_ff_99, true);
    assert!(!desktop.is_cursor_visible());
    wait_for("shots on their way to it", || {
        let picture = desktop.screenshot(window);
        (450..680).any(|x| picture.at(x, 250) == 0xff_ff_ff).then_some(())
    });
    desktop.xdotool("key F2 keydown d sleep 1 keyup d");
    wait_for("the save", || folder.path().join("arena.save").exists().then_some(()));
    wait_for_pixel("the kill-cam", 5, 5, 0x60_10_10, true);
    desktop.xdotool("key F4");
    wait_for_pixel("the load", 5, 5, 0x60_10_10, false);
    desktop.xdotool("sleep 0.5 mouseup 1 key Escape");
    let played = game.report();

    std::fs::remove_file(folder.path().join("arena.save")).unwrap();
    let mut replay = Command::new(ARENA);
    replay.current_dir(&folder).args(["--replay=run", "--headless"]);
    let replayed = Program::start_with_report(&mut replay).report();
    assert!(played["checksum"].is_string());
    assert_eq!(replayed["checksum"], played["checksum"]);
}
