//! Real keys and a real pointer, as ticks receive them.

mod trial;

use std::time::Duration;

use desktop::{Desktop, Program, WindowId, wait_for};
use serde_json::{Value, json};

/// X11's codes for keys, which xdotool takes as they are, whatever the layout.
const W: u8 = 25;
const E: u8 = 26;
const Y: u8 = 29;
const TWO: u8 = 11;
const BRACKET_LEFT: u8 = 34;
const ALT_RIGHT: u8 = 108;

fn of_kind<'a>(lines: &'a [Value], kind: &'a str) -> impl Iterator<Item = &'a Value> {
    lines.iter().filter(move |line| line["kind"] == kind)
}

struct Session {
    program: Program,
    window: WindowId,
    desktop: Desktop,
}

impl Session {
    fn start(arguments: &str) -> Self {
        Self::with_layout("us", arguments)
    }

    fn with_layout(layout: &str, arguments: &str) -> Self {
        let desktop = Desktop::start();
        desktop.set_layout(layout);
        let arguments: Vec<_> = ["input"].into_iter().chain(arguments.split_whitespace()).collect();
        let (program, window) =
            desktop.open(env!("CARGO_BIN_EXE_tickwell"), &arguments, "Tickwell input");
        let session = Self { program, window, desktop };
        session.wait_for("\"resize\"");
        session
    }

    fn point_at(&self, x: i16, y: i16) {
        self.desktop.xdotool(&format!("mousemove --window {} {x} {y}", self.window));
        self.wait_for(&format!("[{x}.0,{y}.0]"));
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
fn a_key_held_across_a_change_of_focus_is_released_and_held_again_but_not_pressed_again() {
    let session = Session::start("");
    session.desktop.xdotool("keydown d");
    session.wait_for("KeyD");
    let other = session.desktop.other_window();
    session.wait_for(r#""release","button":"KeyD""#);
    session.desktop.focus(session.window);
    session.wait_for(r#""held","button":"KeyD""#);
    session.desktop.xdotool("sleep 1 keyup d");
    drop(other);
    let totals = session.totals();
    assert_eq!(
        [&totals["presses"], &totals["releases"]],
        [&json!({"KeyD": 1}), &json!({"KeyD": 2})]
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn keys_pressed_after_focus_came_to_a_busy_game_are_pressed_and_those_before_are_only_held() {
    let session = Session::start("");
    session.desktop.xdotool("keydown d");
    session.wait_for("KeyD");
    let _other = session.desktop.other_window();
    session.wait_for(r#""release","button":"KeyD""#);
    session.program.signal("STOP");
    session.desktop.focus(session.window);
    session.desktop.xdotool("sleep 1 keydown w key e keydown e keydown Return");
    session.program.signal("CONT");
    session.wait_for(r#""held","button":"KeyD""#);
    session.desktop.xdotool("keyup d keyup w keyup e keyup Return");
    let totals = session.totals();
    assert_eq!(totals["presses"], json!({"KeyD": 1, "KeyW": 1, "KeyE": 2, "Enter": 1}));
    assert_eq!(totals["held"], json!([]));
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

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn amid_a_fast_mouses_reports_no_click_or_notch_is_lost_or_misplaced() {
    let session = Session::start("");
    let Session { desktop, window, .. } = &session;
    session.point_at(100, 80);
    let mut places = Vec::new();
    for round in 1..=20 {
        desktop.shake_pointer(8000, Duration::from_millis(40 + round));
        let [x, y] = desktop.pointer(*window);
        places.push(json!([f64::from(x), f64::from(y)]));
        desktop.click(1);
        desktop.shake_pointer(8000, Duration::from_millis(2));
        desktop.click(4);
        desktop.shake_pointer(8000, Duration::from_millis(2));
        // The shakes would carry it out of the window in the end.
        desktop.xdotool(&format!("mousemove --window {window} 100 {}", 80 + round));
    }
    let lines = session.finish();
    let clicks = of_kind(&lines, "press").map(|line| line["window"].clone());
    assert_eq!(clicks.collect::<Vec<_>>(), places);
    assert_eq!(of_kind(&lines, "move").last().unwrap()["window"], json!([100.0, 100.0]));
    assert_eq!(lines.last().unwrap()["wheel_notches"], 20);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn on_a_french_layout_the_key_in_ws_place_is_key_w_and_types_z() {
    let session = Session::with_layout("fr", "");
    session.desktop.xdotool(&format!("key {W}"));
    let lines = session.finish();
    let press = of_kind(&lines, "press").next().unwrap();
    assert_eq!([&press["button"], &press["label"]], ["KeyW", "z"]);
    assert_eq!(lines.last().unwrap()["text"], "z");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_shortcut_by_letter_follows_a_german_layout_and_keeps_its_place_on_a_russian_one() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "[actions]\nundo = 'Ctrl+LetterZ'\nredo = 'Ctrl+LetterY'").unwrap();
    for (layout, undo, redo) in [("de", 1, 0), ("ru", 0, 1)] {
        let session =
            Session::with_layout(layout, &format!("--bindings {}", file.path().display()));
        session.desktop.xdotool(&format!("keydown Control_L key {Y} keyup Control_L"));
        assert_eq!(session.totals()["actions"], json!({"undo": undo, "redo": redo}), "{layout}");
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_hang_up_closes_the_window_and_runs_the_exit_hook() {
    let desktop = Desktop::start();
    let arguments = ["--default-signal=HUP", env!("CARGO_BIN_EXE_tickwell"), "input"];
    let (mut program, _) = desktop.open("env", &arguments, "Tickwell input");
    wait_for("the first tick", || program.output().contains("resize").then_some(()));
    program.signal("HUP");
    assert!(program.wait().success());
    assert!(program.output().lines().last().unwrap().contains("presses"));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_change_of_layout_while_running_changes_labels_and_text() {
    let session = Session::start("");
    session.desktop.xdotool(&format!("key {W}"));
    session.wait_for(r#""release","button":"KeyW""#);
    session.desktop.set_layout("fr");
    session.desktop.xdotool(&format!("sleep 0.3 key {W}"));
    let lines = session.finish();
    let presses = of_kind(&lines, "press").filter(|line| line["button"] == "KeyW");
    assert_eq!(presses.map(|line| &line["label"]).collect::<Vec<_>>(), ["w", "z"]);
    assert_eq!(lines.last().unwrap()["text"], "wz");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_dead_key_composes_with_the_next_and_leaves_nothing_held() {
    let session = Session::with_layout("fr", "");
    // winit composes with a dead key that is down when it handles the gain of focus, and so does
    // Xlib. A key that has arrived shows that this moment is past.
    session.desktop.xdotool("key Shift_L");
    session.wait_for(r#""release","button":"ShiftLeft""#);
    session.desktop.xdotool(&format!("key {BRACKET_LEFT} {E} {E}"));
    let totals = session.totals();
    assert_eq!([&totals["text"], &totals["held"]], [&json!("êe"), &json!([])]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn alt_gr_types_an_at_sign_and_fires_no_shortcut() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let bindings = "[actions]\nalt = 'Alt+2'\nctrl = 'Ctrl+2'\nsave = 'Ctrl+E'";
    std::fs::write(&file, bindings).unwrap();
    let session = Session::with_layout("es", &format!("--bindings {}", file.path().display()));
    session.desktop.xdotool(&format!("keydown {ALT_RIGHT} key {TWO} keyup {ALT_RIGHT} key ctrl+e"));
    let totals = session.totals();
    assert_eq!([&totals["text"], &totals["held"]], [&json!("@"), &json!([])]);
    assert_eq!(totals["actions"], json!({"alt": 0, "ctrl": 0, "save": 1}));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn alt_and_f10_are_ordinary_keys_and_shift_sticks_nothing() {
    let session = Session::start("");
    session.desktop.xdotool("key Alt_L F10 keydown w keydown Shift_L keyup w keyup Shift_L");
    let totals = session.totals();
    let once_each = json!({"AltLeft": 1, "F10": 1, "KeyW": 1, "ShiftLeft": 1});
    assert_eq!([&totals["presses"], &totals["releases"]], [&once_each; 2]);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_drag_goes_on_outside_the_window_and_ends_there() {
    let session = Session::start("");
    session.desktop.xdotool(&format!("windowmove {} 200 200 sleep 0.3", session.window));
    session.point_at(50, 60);
    session.desktop.xdotool("mousedown 1 mousemove_relative -- -150 0 sleep 0.1 mouseup 1");
    let lines = session.finish();
    let kinds = ["press", "leave", "release"];
    let story: Vec<_> =
        lines.iter().filter(|line| kinds.iter().any(|it| line["kind"] == *it)).collect();
    let [press, release, leave] = story[story.len() - 3..] else { unreachable!() };
    assert_eq!([&press["kind"], &release["kind"], &leave["kind"]], ["press", "release", "leave"]);
    assert_eq!(release["window"], json!([-100.0, 60.0]));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn five_buttons_a_double_click_and_a_sideways_wheel_all_arrive() {
    let session = Session::start("");
    session.point_at(50, 60);
    session
        .desktop
        .xdotool("click --repeat 2 --delay 10 1 click 2 click 3 click 8 click 9 click 7");
    let lines = session.finish();
    let presses = json!({"MouseLeft": 2, "MouseMiddle": 1, "MouseRight": 1, "MouseBack": 1, "MouseForward": 1});
    assert_eq!(lines.last().unwrap()["presses"], presses);
    assert_eq!(of_kind(&lines, "multi_click").map(|line| &line["clicks"]).collect::<Vec<_>>(), [2]);
    assert_eq!(
        of_kind(&lines, "wheel").map(|it| &it["notches"]).collect::<Vec<_>>(),
        [&json!([1.0, 0.0])]
    );
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn relative_mode_gives_endless_motion_and_puts_the_cursor_back() {
    for mode in ["raw", "accelerated"] {
        let session = Session::start(&format!("--relative {mode}"));
        session.desktop.wait_for_grab(true);
        session.desktop.xdotool("key F8");
        session.desktop.wait_for_grab(false);
        session.point_at(120, 80);
        session.desktop.xdotool("key F8");
        session.desktop.wait_for_grab(true);
        session.desktop.xdotool(&"mousemove_relative 10 0 sleep 0.01 ".repeat(150));
        session.desktop.xdotool("key F8");
        wait_for("the cursor", || {
            (session.desktop.pointer(session.window) == [120, 80]).then_some(())
        });
        let lines = session.finish();
        let after: Vec<_> =
            lines.iter().skip_while(|it| it["window"] != json!([120.0, 80.0])).cloned().collect();
        let moved: f64 =
            of_kind(&after, "motion").map(|line| line["by"][0].as_f64().unwrap()).sum();
        assert_eq!(moved, 1500.0, "{mode}");
        assert!(
            of_kind(&after, "move").all(|line| line["window"] == json!([120.0, 80.0])),
            "{mode}"
        );
    }
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn relative_mode_lets_go_without_focus_and_takes_hold_again() {
    let session = Session::start("--relative raw");
    session.desktop.wait_for_grab(true);
    let other = session.desktop.other_window();
    session.desktop.wait_for_grab(false);
    session.desktop.xdotool("mousemove_relative 7 7");
    session.desktop.focus(session.window);
    session.desktop.wait_for_grab(true);
    drop(other);
    assert_eq!(of_kind(&session.finish(), "motion").count(), 0);
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn the_x_servers_vblanks_reach_the_loop() {
    let desktop = Desktop::start();
    let mut doctor = desktop.command(env!("CARGO_BIN_EXE_tickwell"));
    let mut doctor = Program::start(doctor.args(["doctor", "--json"]));
    assert!(doctor.wait().success());
    let display = &serde_json::from_str::<Value>(&doctor.output()).unwrap()["display"];
    assert!(display["vblanks"].as_u64().unwrap() > 20, "{display}");
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn one_wheel_click_is_one_notch_without_focus_too() {
    let session = Session::start("");
    session.point_at(50, 60);
    let other = session.desktop.other_window();
    session.wait_for(r#""focused":false"#);
    session.desktop.xdotool("click --repeat 5 --delay 60 5");
    session.desktop.focus(session.window);
    drop(other);
    // Without focus a notch is told from its echo by time, and a busy machine may part one pair.
    assert!((-6..=-5).contains(&session.totals()["wheel_notches"].as_i64().unwrap()));
}

#[test]
#[ignore = "needs Xvfb, openbox and xdotool: run `cargo xtask x11`"]
fn a_recording_replays_its_actions_without_the_bindings_file() {
    let folder = tempfile::tempdir().unwrap();
    let [keys, file] = ["keys.toml", "run.replay"].map(|name| folder.path().join(name));
    std::fs::write(&keys, "[actions]\njump = 'Space'").unwrap();
    let session =
        Session::start(&format!("--bindings {} --record {}", keys.display(), file.display()));
    session.desktop.xdotool("key space space space");
    assert_eq!(session.totals()["actions"], json!({"jump": 3}));

    std::fs::remove_file(&keys).unwrap();
    let mut replay = std::process::Command::new(env!("CARGO_BIN_EXE_tickwell"));
    let output = replay.args(["input", "--headless", "--replay"]).arg(file).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && text.contains(r#""actions":{"jump":3}"#), "{text}");
}
