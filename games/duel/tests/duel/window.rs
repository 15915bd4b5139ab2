//! A match between a window with real keys and a machine with none.

use desktop::{Desktop, wait_for};

use crate::program::{DUEL, Run, over_udp, ports};

#[test]
#[ignore = "needs an X server: run `cargo xtask x11`"]
fn a_real_key_reaches_the_other_machine_and_a_hidden_window_plays_on() {
    let (desktop, ports) = (Desktop::start(), ports());
    let options = |player| format!("{} --ticks 600 --wait 60", over_udp(player, ports));
    let mut seen = Run::of(desktop.command(DUEL), &options(0));
    let window = desktop.find("Duel");
    desktop.focus(window);
    // A banner shades this part of the floor until the round begins.
    let is_shaded = || desktop.screenshot(window).at(30, 130) != 0x1b_21_36;
    wait_for("the picture of the wait", || {
        (desktop.screenshot(window).at(30, 400) == 0x1b_21_36).then_some(())
    });
    assert!(is_shaded());
    let mut unseen = Run::start(&format!("--headless {}", options(1)));
    wait_for("the round to begin", || (!is_shaded()).then_some(()));
    desktop.xdotool("key k");
    desktop.xdotool(&format!("sleep 0.3 windowminimize {window}"));
    assert_eq!(seen.report()["checksum"], unseen.report()["checksum"]);
    assert!(unseen.read("state").contains("throws.0\t1\n"));
}
