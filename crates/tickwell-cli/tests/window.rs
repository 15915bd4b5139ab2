//! Real keys and a real pointer, as ticks receive them.

use desktop::{Desktop, Program, WindowId, wait_for};
use serde_json::{Value, json};

struct Session {
    program: Program,
    window: WindowId,
    desktop: Desktop,
}

impl Session {
    fn start(arguments: &str) -> Self {
        let desktop = Desktop::start();
        let arguments: Vec<_> = ["input"].into_iter().chain(arguments.split_whitespace()).collect();
        let (program, window) =
            desktop.open(env!("CARGO_BIN_EXE_tickwell"), &arguments, "Tickwell input");
        let session = Self { program, window, desktop };
        session.wait_for("\"resize\"");
        session
    }

    fn wait_for(&self, text: &str) {
        wait_for(text, || self.program.output().contains(text).then_some(()));
    }

    /// Waits until all that was sent has reached a tick, and returns the lines without that marker.
    fn finish(mut self) -> Vec<Value> {
        self.desktop.xdotool("key Pause");
        self.wait_for(r#""release","button":"Pause""#);
        self.program.signal("TERM");
        assert!(self.program.wait().success());
        let output = self.program.output();
        let mut lines: Vec<Value> =
            output.lines().map(|l| serde_json::from_str(l).unwrap()).collect();
        lines.retain(|line| line["button"] != "Pause");
        for counts in ["presses", "releases"] {
            lines.last_mut().unwrap()[counts].as_object_mut().unwrap().remove("Pause");
        }
        lines
    }

    fn totals(self) -> Value {
        self.finish().pop().unwrap()
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn two_hundred_taps_four_milliseconds_apart_all_count_at_any_frame_rate() {
    for fps in [30, 60, 240] {
        let session = Session::start(&format!("--fps {fps}"));
        session.desktop.xdotool(&format!("key --delay 4 {}", "space ".repeat(200)));
        let totals = session.totals();
        assert_eq!(totals["kind"], "totals");
        assert_eq!(totals["presses"], json!({"Space": 200}), "at {fps}");
        assert_eq!(totals["releases"], json!({"Space": 200}), "at {fps}");
        assert_eq!(totals["held"], json!([]));
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_held_key_is_one_press_and_its_repeats_are_text() {
    let session = Session::start("");
    session.desktop.xdotool("keydown a");
    wait_for("repeats", || (session.program.output().matches("repeat").count() > 3).then_some(()));
    session.desktop.xdotool("keyup a");
    let totals = session.totals();
    assert_eq!(totals["presses"], json!({"KeyA": 1}));
    assert!(totals["text"].as_str().unwrap().starts_with("aaaa"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_key_held_across_a_change_of_focus_is_released_once_and_not_pressed_again() {
    let session = Session::start("");
    session.desktop.xdotool("keydown d");
    session.wait_for("KeyD");
    let other = session.desktop.other_window();
    session.wait_for(r#""release","button":"KeyD""#);
    session.desktop.focus(session.window);
    session.desktop.xdotool("sleep 1 keyup d");
    drop(other);
    let totals = session.totals();
    assert_eq!([&totals["presses"], &totals["releases"]], [&json!({"KeyD": 1}); 2]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_click_has_its_place_and_one_wheel_click_is_one_notch() {
    let session = Session::start("");
    let window = session.window;
    session.desktop.xdotool(&format!("mousemove --window {window} 120 80 click 1"));
    session.desktop.xdotool("click --repeat 10 --delay 5 5 click --repeat 3 --delay 5 4");
    let lines = session.finish();
    let click = lines.iter().find(|line| line["button"] == "MouseLeft").unwrap();
    assert_eq!(click["window"], json!([120.0, 80.0]));
    assert_eq!(lines.last().unwrap()["wheel_notches"], -7);
}
