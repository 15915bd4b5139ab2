//! Going back in a replay with real keys and a real drag.

use std::path::Path;

use desktop::{Desktop, Program, WindowId, wait_for};
use tickwell::{Harness, prelude::*};

use super::overlay::{change, start, wait_for_banner};

const HEAD: u32 = 0xe8_ec_f4;
const DIVERGENCE: u32 = 0xff_6b_6b;
const TIMELINE_ROW: usize = 432;

fn open(desktop: &Desktop, file: &Path, options: &str) -> (Program, WindowId) {
    let program = start(desktop, "--replay", file, options);
    let window = desktop.find("Bounce");
    wait_for_banner(desktop, window, true);
    program.wait_until_idle();
    (program, window)
}

/// Leaves the replay, checks its checksum against a straight run's, and returns its tick.
fn leave(desktop: &Desktop, mut program: Program, file: &Path) -> u64 {
    desktop.xdotool("key Escape");
    let report = program.report();
    let options = format!("--headless --run-to {}", report["ticks"]);
    assert_eq!(report["checksum"], start(desktop, "--replay", file, &options).report()["checksum"]);
    report["ticks"].as_u64().unwrap()
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_left_arrow_and_a_drag_take_a_replay_back() {
    let desktop = Desktop::start();
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("idle.replay");
    let live = start(&desktop, "--record", &file, "--headless --seconds 4 --tick-rate 60").report();

    let (program, window) = open(&desktop, &file, "--run-to 90");
    (0..3).for_each(|_| change(&desktop, window, "Left"));
    assert_eq!(leave(&desktop, program, &file), 87);

    let (program, window) = open(&desktop, &file, "--run-to 90");
    let point = |x| format!("mousemove --window {window} {x} {TIMELINE_ROW}");
    desktop.xdotool(&format!("{} mousedown 1 {} {} mouseup 1", point(600), point(400), point(160)));
    wait_for("the head to follow", || {
        let picture = desktop.screenshot(window);
        (150..170).any(|x| picture.at(x, TIMELINE_ROW) == HEAD).then_some(())
    });
    program.wait_until_idle();
    let share = leave(&desktop, program, &file) as f64 / live["ticks"].as_f64().unwrap();
    assert!((0.1..0.4).contains(&share), "{share}");
}

/// Passes for Bounce, but for its checksum.
struct Impostor;

impl Game for Impostor {
    fn start(&mut self, cx: &mut Context<Self>) -> Result<(), Failure> {
        Ok(cx.recorded(|| (true, true)).map(drop)?)
    }

    fn name(&self) -> &str {
        "Bounce"
    }

    fn checksum(&self) -> Option<u64> {
        Some(1)
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_divergence_pauses_and_can_be_taken_over_or_ignored() {
    let desktop = Desktop::start();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut play = Harness::new(Impostor);
    play.advance_ticks(30);
    std::fs::write(&file, play.finish().1).unwrap();

    let mut program = start(&desktop, "--replay", file.path(), "");
    let window = desktop.find("Bounce");
    let is_marked = || desktop.screenshot(window).pixels.contains(&DIVERGENCE);
    wait_for("the divergence to be marked", || is_marked().then_some(()));
    program.wait_until_idle();
    desktop.xdotool("key Return");
    wait_for("the take-over", || (!is_marked()).then_some(()));
    super::wait_for_motion(&desktop, window);
    desktop.xdotool("key Escape");
    assert!(program.report()["ticks"].as_u64() > Some(1));

    let mut ignoring = start(&desktop, "--replay", file.path(), "--ignore-checksums");
    assert_eq!(ignoring.report()["ticks"], 30);
}
