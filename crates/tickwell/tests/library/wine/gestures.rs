//! A game goes on while its window is held, and each gesture still does its job. Under Wine.

use std::thread::sleep;
use std::time::Duration;

use desktop::wait_for;

use super::{Area, Probe};

/// The aim is 50 ms. This leaves room for a busy machine, and is still far from a frozen 3,000.
const LONGEST_GAP_MS: u64 = 250;
/// How far the middle of each button is from the client area's right edge.
const CLOSE: usize = 10;
const MAXIMISE: usize = 29;
const MINIMISE: usize = 47;

impl Probe {
    /// Each frame's gap and dropped time in microseconds, and the ticks so far.
    fn frames(&self) -> Vec<[u64; 3]> {
        let frame = |line: &str| {
            let numbers = line.strip_suffix('\n')?.strip_prefix("frame ")?.split(' ');
            numbers.flat_map(str::parse).collect::<Vec<_>>().try_into().ok()
        };
        self.program.output().split_inclusive('\n').filter_map(frame).collect()
    }

    /// Begins a gesture, and holds it for 3 s in which the pointer moves six times by `step`.
    fn runs_during(&self, gesture: &str, step: u8, begin: impl FnOnce()) {
        let before = self.frames().len();
        begin();
        let pictures = [(); 6].map(|()| {
            if step > 0 {
                self.desktop.xdotool(&format!("mousemove_relative {step} {step}"));
            }
            sleep(Duration::from_millis(500));
            // Only the square's place within the window counts, not the window's own.
            let (Area { left, top, .. }, screen) = (self.area(), self.desktop.screen());
            (left..left + 320).map(|x| screen.at(x, top + 210)).collect::<Vec<_>>()
        });
        let frames = &self.frames()[before..];
        let total = |column: usize| frames.iter().map(|frame| frame[column]).sum::<u64>();
        let longest = frames.iter().map(|frame| frame[0]).max().expect("frames");
        let millis = total(0) / 1000;
        let dropped = total(1);
        let ticks = frames[frames.len() - 1][2] - frames[0][2];
        println!(
            "{gesture}: longest gap {:.1} ms; {} frames and {ticks} ticks in {millis} ms; {dropped} µs dropped",
            longest as f64 / 1e3,
            frames.len()
        );
        assert!(millis >= 2900 && ticks >= 170, "the game stood still");
        assert!(longest < LONGEST_GAP_MS * 1000 && dropped == 0);
        assert!(pictures.windows(2).all(|pair| pair[0] != pair[1]), "the picture stood still");
    }
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn the_game_goes_on_while_the_window_is_held_dragged_and_resized() {
    let probe = Probe::open(&[]);
    let start = probe.area();
    probe.runs_during("hold the title bar", 0, || probe.press_bar(150, 1));
    probe.act("mouseup 1");
    assert_eq!(probe.area(), start);

    probe.runs_during("drag the title bar", 10, || probe.press_bar(200, 1));
    probe.act("mouseup 1");
    let moved = probe.area();
    assert!(moved.left >= start.left + 50 && moved.top >= start.top + 50, "{moved:?}");

    probe.act(&format!("mousemove {} {}", moved.right + 2, moved.bottom + 2));
    probe.runs_during("resize", 10, || probe.act("mousedown 1"));
    probe.act("mouseup 1");
    let sized = probe.area();
    assert!(sized.left == moved.left && sized.right >= moved.right + 50, "{sized:?}");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn the_game_goes_on_under_the_right_button_and_the_system_menu_that_it_opens() {
    let mut probe = Probe::open(&[]);
    probe.runs_during("hold the right button", 0, || probe.press_bar(200, 3));
    probe.runs_during("system menu", 0, || probe.act("mouseup 3"));
    // The menu's letter for Close.
    probe.act("key c");
    assert!(probe.program.wait().success());
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn the_game_goes_on_under_each_caption_button_which_acts_only_if_released_on() {
    let mut probe = Probe::open(&[]);
    let start = probe.area();
    probe.press_bar(CLOSE, 1);
    probe.act("mousemove_relative 0 100 mouseup 1");

    probe.runs_during("hold maximise", 0, || probe.press_bar(MAXIMISE, 1));
    assert_eq!(probe.area(), start);
    probe.act("mouseup 1");
    wait_for("a maximised window", || (probe.area().right > 780).then_some(()));
    probe.press_bar(MAXIMISE, 1);
    probe.act("mouseup 1");
    wait_for("a restored window", || (probe.area() == start).then_some(()));

    probe.runs_during("hold close", 0, || probe.press_bar(CLOSE, 1));
    probe.act("mouseup 1");
    assert!(probe.program.wait().success());
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn a_minimised_window_is_hidden_not_resized_to_nothing_and_ticks_if_told_to() {
    let probe = Probe::open(&["--hidden", "run", "--unfocused", "run"]);
    probe.runs_during("hold minimise", 0, || probe.press_bar(MINIMISE, 1));
    probe.act("mouseup 1");
    probe.hears("Visible(false)");
    let before = probe.frames().len();
    wait_for("frames", || (probe.frames().len() > before + 10).then_some(()));
    assert!(!probe.program.output().contains("width: 0"));
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn a_key_let_go_in_the_menu_is_released_and_one_still_held_is_not() {
    let probe = Probe::open(&[]);
    probe.act("keydown Shift_L keydown w");
    probe.hears("Pressed(Key(KeyW))");
    probe.open_menu();
    probe.act("keyup w");
    probe.hears("Released(Key(KeyW))");
    assert!(!probe.program.output().contains("Released(Key(ShiftLeft))"));
    probe.act("keyup Shift_L");
    probe.hears("Released(Key(ShiftLeft))");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn an_uncapped_game_goes_on_through_a_move_begun_from_the_menu_and_lets_it_end() {
    let probe = Probe::open(&["--fps", "uncapped"]);
    let start = probe.area();
    probe.open_menu();
    probe.runs_during("move from the menu", 10, || probe.act("key m sleep 0.3 key Right"));
    probe.act("key Return");
    wait_for("a moved window", || (probe.area().top > start.top).then_some(()));
    probe.act("key q");
    probe.hears("Pressed(Key(KeyQ))");
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn a_resting_game_hears_of_a_resize_while_it_goes_on_and_then_rests_again() {
    let probe = Probe::open(&["--fps", "on-demand"]);
    let Area { right, bottom, .. } = probe.area();
    probe.act(&format!("mousemove {} {} sleep 0.2 mousedown 1 sleep 0.5", right + 2, bottom + 2));
    let before = probe.program.output().len();
    probe.act("mousemove_relative 20 20 sleep 0.2 mousemove_relative 20 20");
    wait_for("a new size", || probe.program.output()[before..].contains("Resized").then_some(()));
    wait_for("half a second without a frame", || {
        let before = probe.frames().len();
        sleep(Duration::from_millis(500));
        (probe.frames().len() == before).then_some(())
    });
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn an_exit_or_a_panic_does_not_wait_for_the_gesture_to_end() {
    for (key, code) in [("F1", 0), ("F2", 101)] {
        for in_menu in [false, true] {
            let mut probe = Probe::open(&[]);
            probe.act(&format!("key {key}"));
            if in_menu {
                probe.open_menu();
            } else {
                probe.press_bar(200, 1);
                probe.act("mousemove_relative 20 20");
            }
            assert_eq!(probe.program.wait().code(), Some(code));
        }
    }
}

#[test]
#[ignore = "needs Wine: run `cargo xtask wine`"]
fn logging_off_runs_the_exit_hook() {
    let mut probe = Probe::open(&[]);
    let mut log_off = probe.desktop.command("wine");
    assert!(log_off.args(["wineboot", "--end-session", "--shutdown"]).status().unwrap().success());
    probe.program.wait();
    assert!(probe.program.output().contains("exit hook"));
}
