//! Matches through a real matchbox server on this machine. No STUN server is named.

use std::env;
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use browser_rig::Tab;
use desktop::{Program, wait_for};

use crate::program::Run;

fn free_address() -> String {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().to_string()
}

/// The server, and the address of a room on it.
fn server() -> (Program, String) {
    let address = free_address();
    let program = env::var_os("TICKWELL_MATCHBOX").expect("run `cargo xtask room`");
    let server = Program::start(Command::new(program).arg(&address));
    wait_for("the server", || TcpStream::connect(&address).ok());
    (server, format!("ws://{address}/duel"))
}

#[test]
#[ignore = "needs a matchbox server: run `cargo xtask room`"]
fn two_desktops_and_a_spectator_end_with_the_same_checksum() {
    let (_server, room) = server();
    let mut runs = ["--spectate", "--autopilot --spectators 1", "--autopilot --spectators 1"]
        .map(|role| Run::start(&format!("--headless --room {room} {role} --ticks 200 --wait 60")));
    let reports = runs.each_mut().map(Run::report);
    assert!(
        reports.iter().all(|it| it["ticks"] == 200 && it["checksum"] == reports[0]["checksum"])
    );
}

#[test]
#[ignore = "needs a matchbox server and Chromium: run `cargo xtask room`"]
fn a_key_in_a_browser_reaches_a_desktop_and_every_checksum_agrees() {
    let (_server, room) = server();
    let mut tab = Tab::open(&format!("duel/?room={room}&player=1"), "");
    let mut desktop = Run::start(&format!("--headless --room {room} --ticks 600 --wait 60"));
    // A banner shades this part of the floor until the round begins.
    tab.wait_until("the round to begin", |tab| tab.look("duel").at(36, 170) == 0x1b_21_36);
    tab.tap("KeyF");
    // The desktop ends in silence only if the browser has confirmed all its ticks, and has not timed out.
    assert_eq!(desktop.report()["ticks"], 600);
    let state = desktop.read("state");
    assert!(
        state.contains("throws.1\t1\n") && state.contains("players.list[1].has_left\tfalse"),
        "{state}"
    );
    assert_eq!(tab.errors(), [""; 0]);
}

#[test]
#[ignore = "needs the feature `room`: run `cargo xtask room`"]
fn a_room_whose_server_is_not_running_is_named() {
    let room = format!("ws://{}/duel", free_address());
    let (status, errors) = Run::start(&format!("--headless --room {room} --wait 60")).wait();
    assert!(
        status == Some(1) && errors.contains(&format!("cannot use the room {room:?}")),
        "{errors}"
    );
}
