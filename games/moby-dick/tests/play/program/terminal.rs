//! The program in a real pseudo-terminal, played by the bytes that a keyboard and a mouse send.

use std::path::Path;
use std::time::Duration;

use terminal_rig::{Command, Keys, Rig};

const HULL: &str = r"\__/";

fn start(config: &Path, keys: Keys, arguments: &[&str]) -> Rig {
    let command = Command::new(env!("CARGO_BIN_EXE_moby-dick")).args(arguments);
    let command = ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"]
        .into_iter()
        .fold(command.env("XDG_CONFIG_HOME", config), Command::env_remove);
    Rig::start(command, keys)
}

fn at_title(config: &Path, keys: Keys) -> Rig {
    let mut rig = start(config, keys, &["--seed", "1"]);
    rig.wait_for("CALL ME ISHMAEL");
    rig
}

/// The ship's column and row on the chart.
fn ship(rig: &Rig) -> Option<(usize, usize)> {
    rig.find(HULL).map(|(x, y)| ((x - 4) / 4, (y - 2) / 2))
}

fn click(rig: &mut Rig, (x, y): (usize, usize)) {
    rig.send(&format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + 1, y + 1));
}

#[test]
fn with_no_display_it_plays_in_the_terminal_and_a_tap_sails_one_cell() {
    let config = tempfile::tempdir().unwrap();
    let mut rig = at_title(config.path(), Keys::Plain);
    for (bytes, cell) in [("\x1b[A", (2, 4)), ("\x1b[B\x1b[D", (1, 5)), ("\x1b[B\x1b[B", (1, 7))] {
        rig.send(bytes);
        rig.wait_until("ship in the next cell", |rig| ship(rig) == Some(cell));
        rig.watch(Duration::from_millis(450));
        assert_eq!(ship(&rig), Some(cell));
    }
    click(&mut rig, (4, 2));
    rig.wait_until("ship where the click was", |rig| ship(rig) == Some((0, 0)));
    rig.send("\x1b[O");
    rig.wait_for("PAUSED");
    rig.send("\x1b");
    assert!(rig.wait_for_exit().success() && rig.is_restored());
}

#[test]
fn where_releases_are_reported_the_ship_sails_until_the_key_comes_up() {
    let config = tempfile::tempdir().unwrap();
    let mut rig = at_title(config.path(), Keys::Kitty);
    rig.send("\x1b[A");
    rig.wait_until("ship at the northern edge", |rig| ship(rig) == Some((2, 0)));
    // With the first still down, this would be a diagonal.
    rig.send("\x1b[1;1:3A\x1b[B\x1b[1;1:3B");
    rig.wait_until("ship one cell south", |rig| ship(rig) == Some((2, 1)));
    rig.watch(Duration::from_millis(450));
    assert_eq!(ship(&rig), Some((2, 1)));
}

#[test]
fn where_they_are_not_the_ship_sails_while_the_keyboard_repeats() {
    let config = tempfile::tempdir().unwrap();
    let mut rig = at_title(config.path(), Keys::Plain);
    rig.send("\x1b[C");
    rig.watch(Duration::from_millis(400));
    rig.wait_until("ship well to the east", |rig| {
        rig.send("\x1b[C");
        rig.watch(Duration::from_millis(30));
        ship(rig).is_some_and(|(column, _)| column >= 7)
    });
    // Taken for taps, the strokes would queue up and carry it five cells further.
    rig.watch(Duration::from_millis(1500));
    assert!(ship(&rig).is_some_and(|(column, _)| column < 12), "{:?}", ship(&rig));
}

#[test]
fn a_key_that_is_bound_in_the_settings_steers() {
    let config = tempfile::tempdir().unwrap();
    let mut rig = at_title(config.path(), Keys::Plain);
    let settings = rig.wait_for("Settings");
    click(&mut rig, settings);
    let north_east = rig.wait_for("North-east");
    click(&mut rig, north_east);
    rig.wait_for("STEER NORTH-EAST");
    rig.send("e");
    rig.wait_for("Arrows and Enter choose");
    rig.send("\x1b");
    rig.wait_for("CALL ME ISHMAEL");
    rig.send("e");
    rig.wait_until("ship to the north-east", |rig| ship(rig) == Some((3, 4)));
}

#[test]
fn a_terminal_that_is_too_small_is_told_so() {
    let config = tempfile::tempdir().unwrap();
    let mut rig = start(config.path(), Keys::Plain, &["--terminal"]);
    rig.wait_for("CALL ME ISHMAEL");
    rig.resize(79, 24);
    rig.wait_for("Make it 80x24.");
    rig.resize(100, 30);
    assert_eq!(rig.wait_for("MOBY DICK"), (14, 3));
}

#[test]
fn headless_leaves_the_terminal_alone() {
    let config = tempfile::tempdir().unwrap();
    let mut rig =
        start(config.path(), Keys::Plain, &["--terminal", "--headless", "--seconds", "0"]);
    assert!(rig.wait_for_exit().success());
    rig.wait_for("frames");
}
