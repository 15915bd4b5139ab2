//! Sizes, traffic, slow terminals and job control.

use std::time::{Duration, Instant};

use terminal_rig::{Command, Keys, Signal};

use crate::{PROBE, probe, probe_with_marker, started};

#[test]
fn the_grid_follows_the_size_and_too_little_room_is_said() {
    let mut rig = probe(Keys::Plain);
    rig.resize(30, 8);
    rig.wait_for("Make it 40x10.");
    rig.resize(100, 30);
    rig.wait_for("probe 100x30");
    assert_eq!(rig.find("Make it"), None);
}

#[test]
fn a_still_picture_sends_nothing() {
    let mut rig = probe(Keys::Plain);
    rig.wait_for("dropped 0 s");
    let before = rig.received;
    rig.watch(Duration::from_millis(300));
    assert_eq!(rig.received, before);
}

#[test]
fn the_game_goes_on_while_the_terminal_takes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let marker = folder.path().join("marker");
    let mut rig = probe_with_marker(&marker);
    let began = Instant::now();
    rig.send("n");
    while !marker.exists() {
        assert!(began.elapsed().as_secs() < 30, "the ticks have stopped");
        std::thread::sleep(Duration::from_millis(20));
    }
    rig.wait_for("noise=Some(60)");
    // A picture of noise is some 20,000 bytes, so nearly all sixty were left out.
    assert!(rig.received < 300_000, "{}", rig.received);
}

#[test]
fn ctrl_z_hands_the_terminal_to_the_shell_and_fg_takes_it_back() {
    let script = r#"set -m; "$0"; echo "the shell is back"; read line; fg >/dev/null"#;
    let mut rig = started(Command::new("sh").args(["-c", script, PROBE]), Keys::Kitty);
    rig.send("\x1b[A\x1b[122;5u");
    rig.wait_for("the shell is back");
    assert!(rig.is_restored());
    rig.watch(Duration::from_millis(1500));
    rig.send("\n");
    rig.wait_for("+ArrowUp -ArrowUp focus=false focus=true;");
    rig.send("a");
    rig.wait_for("+KeyA;");
    assert!(rig.find("dropped 0 s").is_some(), "the time away is a pause, and not a stall");
    rig.send("q");
    assert!(rig.wait_for_exit().success() && rig.is_restored());
}

#[test]
fn with_no_shell_to_wake_it_ctrl_z_is_only_a_key() {
    let mut rig = probe(Keys::Plain);
    rig.send("\x1a");
    rig.wait_for("+ControlLeft +KeyZ -KeyZ -ControlLeft;");
}

#[test]
fn after_a_stop_that_it_could_not_see_it_takes_the_terminal_afresh() {
    let mut rig = probe(Keys::Kitty);
    rig.signal(Signal::STOP);
    rig.signal(Signal::CONT);
    rig.wait_for("focus=false focus=true;");
    rig.send("q");
    assert!(rig.wait_for_exit().success() && rig.is_restored());
}
