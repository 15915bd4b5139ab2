//! However it ends, the terminal is as it was.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use terminal_rig::{Command, Keys, Rig, Signal};

use crate::{PROBE, probe, probe_with_marker};

#[test]
fn an_exit_ctrl_c_and_signals_run_the_exit_hook_and_restore_the_terminal() {
    let endings: [fn(&mut Rig); 6] = [
        |rig| rig.send("q"),
        |rig| rig.send("\x03"),
        |rig| rig.send("\x1b[99;5u"),
        |rig| rig.signal(Signal::INT),
        |rig| rig.signal(Signal::TERM),
        |rig| rig.signal(Signal::HUP),
    ];
    for (number, end) in endings.into_iter().enumerate() {
        let folder = tempfile::tempdir().unwrap();
        let marker = folder.path().join("marker");
        let mut rig = probe_with_marker(&marker);
        end(&mut rig);
        assert_eq!(rig.wait_for_exit().code(), Some(0), "ending {number}");
        assert!(rig.is_restored() && marker.exists(), "ending {number}");
    }
}

#[test]
fn after_a_failure_a_panic_or_a_call_of_exit_the_message_can_be_read() {
    for (key, code, message) in [
        ("f", 1, "Error: the mast broke"),
        ("p", 101, "the hull broke"),
        ("e", 3, "the rudder broke"),
    ] {
        let mut rig = probe(Keys::Kitty);
        rig.send(key);
        assert_eq!(rig.wait_for_exit().code(), Some(code));
        assert!(rig.is_restored());
        assert_eq!(rig.wait_for(message).0, 0, "its line begins at the left edge");
    }
}

#[test]
fn the_game_outlives_another_threads_panic_and_what_was_printed_comes_afterwards() {
    let mut rig = probe(Keys::Plain);
    rig.send("t");
    rig.wait_for("focus=true");
    rig.send("l");
    rig.wait_for("-KeyL");
    assert_eq!(rig.find("for the log"), None);
    rig.send("q");
    assert!(rig.wait_for_exit().success() && rig.is_restored());
    assert!(rig.find("an oar broke").is_some() && rig.find("a line for the log").is_some());
}

#[test]
fn a_stuck_game_gives_the_terminal_back_at_ctrl_c_and_dies_at_the_next() {
    let mut rig = probe(Keys::Kitty);
    rig.send("s");
    rig.watch(Duration::from_secs(1));
    rig.send("\x03");
    rig.wait_until("restored terminal", |rig| rig.is_restored());
    rig.watch(Duration::from_millis(500));
    rig.send("\x03");
    assert_eq!(rig.wait_for_exit().signal(), Some(Signal::INT.as_raw()));
}

#[test]
fn a_hang_up_ends_it_cleanly() {
    let folder = tempfile::tempdir().unwrap();
    let marker = folder.path().join("marker");
    let mut rig = probe_with_marker(&marker);
    rig.hang_up();
    assert_eq!(rig.wait_for_exit().code(), Some(0));
    assert!(marker.exists());
}

#[test]
fn without_a_terminal_the_error_says_what_to_do() {
    let output = std::process::Command::new(PROBE).output().unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0));
    assert!(String::from_utf8_lossy(&output.stderr).contains("is not a terminal; run this in one"));

    let mut rig = Rig::start(Command::new("env").args(["TERM=dumb", PROBE]), Keys::Mute);
    assert_eq!(rig.wait_for_exit().code(), Some(1));
    rig.wait_for("cannot place its cursor");
}
