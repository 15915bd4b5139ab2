//! The application, in a real window.

use desktop::{Desktop, Program, WindowId, wait_for};

fn open(desktop: &Desktop) -> (Program, WindowId) {
    let (app, window) = desktop.open(env!("CARGO_BIN_EXE_winit-app"), &[], "A winit application");
    wait_for("the square", || square(desktop, window));
    (app, window)
}

fn square(desktop: &Desktop, window: WindowId) -> Option<usize> {
    let picture = desktop.screenshot(window);
    (0..picture.width).find(|&x| picture.at(x, 120) == 0xff_99_00)
}

fn quit(desktop: &Desktop, mut app: Program) -> String {
    // A key that is down when the game hears of the focus is no press, so this is sent again.
    desktop.xdotool("key --repeat 5 --delay 100 Escape");
    assert!(app.wait().success());
    app.output()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn every_tap_and_every_notch_counts_once() {
    let desktop = Desktop::start();
    let (app, window) = open(&desktop);
    desktop.xdotool("key --repeat 200 --delay 4 space");
    desktop.xdotool(&format!("mousemove --window {window} 300 300 click --repeat 10 --delay 20 4"));
    assert_eq!(quit(&desktop, app), "taps: 200, notches: 10, held: 0\n");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_key_that_is_let_go_in_another_window_does_not_stick() {
    let desktop = Desktop::start();
    let (app, window) = open(&desktop);
    desktop.xdotool("keydown Right");
    wait_for("the square to move", || square(&desktop, window).filter(|&x| x > 60));
    let _other = desktop.other_window();
    desktop.xdotool("keyup Right");
    desktop.focus(window);
    assert_eq!(quit(&desktop, app), "taps: 0, notches: 0, held: 0\n");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_paused_game_sleeps_and_can_be_closed() {
    let desktop = Desktop::start();
    let (mut app, _) = open(&desktop);
    desktop.xdotool("key p");
    app.wait_until_idle();
    desktop.xdotool("key alt+F4");
    assert!(app.wait().success());
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask integrations`"]
fn a_running_or_a_resting_game_is_finished_when_the_x_server_goes_away() {
    for is_paused in [false, true] {
        let mut desktop = Desktop::start();
        let (mut app, _) = open(&desktop);
        if is_paused {
            desktop.xdotool("key p");
            app.wait_until_idle();
        }
        desktop.end_server();
        assert!(!app.wait().success());
        // The last tick before the pause may have seen P down.
        let output = app.output();
        let held = u8::from(is_paused && output.ends_with("held: 1\n"));
        assert_eq!(output, format!("taps: 0, notches: 0, held: {held}\n"));
    }
}
